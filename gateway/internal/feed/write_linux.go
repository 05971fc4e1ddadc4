package feed

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const writesAtOnce = true

// writeAtOnce returns how many bytes the socket took. The call never blocks, so
// the scheduler need not hear of it, and does not wake its monitor thread.
func writeAtOnce(fd uintptr, data []byte) int {
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)),
		unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(n)
}

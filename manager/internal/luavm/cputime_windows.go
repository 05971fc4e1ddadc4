package luavm

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getThreadTimes = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetThreadTimes")

// threadCPU returns the processor time that the calling thread has used, or 0.
func threadCPU() time.Duration {
	var created, exited, kernel, user int64 // in units of 100 ns
	ok, _, _ := syscall.SyscallN(getThreadTimes.Addr(), uintptr(windows.CurrentThread()),
		uintptr(unsafe.Pointer(&created)), uintptr(unsafe.Pointer(&exited)),
		uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user)))
	if ok == 0 {
		return 0
	}
	return time.Duration(kernel+user) * 100
}

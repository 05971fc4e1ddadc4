//go:build unix && !linux

package feed

import "syscall"

const writesAtOnce = true

// writeAtOnce returns how many bytes the socket took. Package net made it non-blocking.
func writeAtOnce(fd uintptr, data []byte) int {
	n, _ := syscall.Write(int(fd), data)
	return max(n, 0)
}

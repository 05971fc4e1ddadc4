//go:build !unix

package feed

// Windows sockets are overlapped, not non-blocking, so a goroutine does each write.
const writesAtOnce = false

func writeAtOnce(uintptr, []byte) int { return 0 }

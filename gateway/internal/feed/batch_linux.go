package feed

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// batch makes many sockets' writes with one call of io_submit. The sockets never block,
// so every write has its result when the call returns.
type batch struct {
	context uintptr
	refused bool // the system has no such calls, or no room for another context

	count    int
	requests [maxBatch]writeRequest
	pointers [maxBatch]*writeRequest
	results  [maxBatch]writeResult
}

// writeRequest and writeResult are the kernel's iocb and io_event.
type writeRequest struct {
	index          uint64
	_              [2]uint32
	opcode, _      uint16
	fd             uint32
	buffer, length uint64
	_              [3]uint64
}

type writeResult struct {
	index, _   uint64
	written, _ int64
}

// ready reports whether add may be called.
func (b *batch) ready() bool {
	if b.context == 0 && !b.refused {
		_, _, errno := unix.Syscall(unix.SYS_IO_SETUP, maxBatch, uintptr(unsafe.Pointer(&b.context)), 0)
		if errno == 0 { // a filter of system calls might allow the one and not the other
			_, _, errno = unix.Syscall6(unix.SYS_IO_GETEVENTS, b.context, 0, 1, uintptr(unsafe.Pointer(&b.results)), 0, 0)
		}
		b.refused = errno != 0
	}
	return !b.refused && b.count < maxBatch
}

// add keeps only data's address, so data must be on the heap and stay in use until submit returns.
func (b *batch) add(fd int, data []byte) {
	const write = 1
	b.requests[b.count] = writeRequest{
		index: uint64(b.count), opcode: write, fd: uint32(fd),
		buffer: uint64(uintptr(unsafe.Pointer(unsafe.SliceData(data)))), length: uint64(len(data)),
	}
	b.pointers[b.count] = &b.requests[b.count]
	b.count++
}

// submit returns how many bytes each socket took, in the order of add.
func (b *batch) submit() (written [maxBatch]int) {
	count := uintptr(b.count)
	if b.count = 0; count == 0 {
		return written
	}
	left, _, errno := unix.RawSyscall(unix.SYS_IO_SUBMIT, b.context, count, uintptr(unsafe.Pointer(&b.pointers)))
	for errno == 0 && left > 0 {
		n, _, failed := unix.RawSyscall6(unix.SYS_IO_GETEVENTS, b.context, left, left, uintptr(unsafe.Pointer(&b.results)), 0, 0)
		if failed != 0 {
			continue // a signal came first
		}
		for _, result := range b.results[:n] {
			written[result.index] = int(max(result.written, 0))
		}
		left -= n
	}
	return written
}

func (b *batch) close() {
	if b.context != 0 {
		_, _, _ = unix.Syscall(unix.SYS_IO_DESTROY, b.context, 0, 0) // it fails only for a context that is not one
	}
	b.context, b.refused = 0, true
}

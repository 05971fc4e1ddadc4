//go:build amd64 || arm64

package prefetch

import "unsafe"

// lines asks for each cache line of size bytes at p. That is safe at any address.
//
//go:noescape
func lines(p unsafe.Pointer, size uintptr)

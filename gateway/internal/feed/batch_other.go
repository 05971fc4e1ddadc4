//go:build !linux

package feed

// batch is never ready: only Linux can write to many sockets with one call.
type batch struct{}

func (*batch) ready() bool                     { return false }
func (*batch) add(int, []byte)                 {}
func (*batch) submit() (written [maxBatch]int) { return written }
func (*batch) close()                          {}

package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed is returned for bytes that end early or hold a number out of range.
var ErrMalformed = errors.New("wire: malformed encoding")

// reader takes fields off the front of its data. After the first failure it
// gives zeros, so a decoder checks once, at its end.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) fail() {
	r.data, r.failed = nil, true
}

func (r *reader) err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

func (r *reader) byte() byte {
	if len(r.data) == 0 {
		r.fail()
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return b
}

func (r *reader) uint64() uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 {
		r.fail()
		return 0
	}
	r.data = r.data[n:]
	return v
}

func (r *reader) uint32() uint32 {
	v := r.uint64()
	if v > math.MaxUint32 {
		r.fail()
		return 0
	}
	return uint32(v)
}

// int32 reads a zigzag number.
func (r *reader) int32() int32 {
	v := r.uint32()
	return int32(v>>1) ^ -int32(v&1)
}

// bytes reads a length and that many bytes, without copying them.
func (r *reader) bytes() []byte {
	n := r.uint64()
	if n > uint64(len(r.data)) {
		r.fail()
		return nil
	}
	b := r.data[:n]
	r.data = r.data[n:]
	return b
}

func (r *reader) string() string { return string(r.bytes()) }

func appendUint[T ~uint32 | ~uint64](dst []byte, v T) []byte {
	return binary.AppendUvarint(dst, uint64(v))
}

func appendInt(dst []byte, v int32) []byte { return binary.AppendVarint(dst, int64(v)) }

func appendString(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

package wire

import (
	"encoding/binary"
	"errors"
)

// Command tells what a frame of the feed is.
type Command uint8

// The commands of the feed.
const (
	FrameHello    Command = 1 // from the server, first: its random bytes
	FrameAttach   Command = 2 // from the client: the session, and proof of its key
	FrameRefused  Command = 3 // from the server: the session is unknown
	FrameWorld    Command = 4 // from the server, sealed: records, or none as a heartbeat
	FrameDatagram Command = 5 // from either, sealed: one datagram
)

const (
	feedVersion = 1
	headerSize  = 4
	randomSize  = 16
	tagSize     = 16
	sessionSize = 8
	attachSize  = sessionSize + randomSize + 4 + tagSize

	// MaxFrame is the most bytes in a frame, its header included.
	MaxFrame = headerSize + 0xffff
	// MaxSealed is the most bytes that one frame can seal.
	MaxSealed = 0xffff - tagSize
)

// ErrVersion is returned for a stream that is not a feed of this version.
var ErrVersion = errors.New("wire: not a version 1 feed")

// Frame is one whole frame, its header included, as SplitFrame returns it.
type Frame []byte

// SplitFrame takes the first frame off the bytes read so far, without copying.
// While that frame is incomplete, it returns nil and the whole stream.
func SplitFrame(stream []byte) (frame Frame, rest []byte, err error) {
	if len(stream) > 0 && stream[0] != feedVersion {
		return nil, stream, ErrVersion
	}
	if len(stream) < headerSize {
		return nil, stream, nil
	}
	size := headerSize + int(binary.BigEndian.Uint16(stream[2:]))
	if len(stream) < size {
		return nil, stream, nil
	}
	return Frame(stream[:size:size]), stream[size:], nil
}

// Command returns the frame's command, or 0 for a nil frame.
func (f Frame) Command() Command {
	if len(f) < headerSize {
		return 0
	}
	return Command(f[1])
}

// Session returns the session that an ATTACH names, so that a server can find
// its key. It is false for any other frame.
func (f Frame) Session() (session uint64, ok bool) {
	if f.Command() != FrameAttach || len(f) != headerSize+attachSize {
		return 0, false
	}
	return binary.BigEndian.Uint64(f[headerSize:]), true
}

// AppendHello encodes a HELLO. Its random bytes must be fresh for each connection.
func AppendHello(dst []byte, random [16]byte) []byte {
	return append(appendHeader(dst, FrameHello, randomSize), random[:]...)
}

// AppendRefused encodes a REFUSED.
func AppendRefused(dst []byte) []byte { return appendHeader(dst, FrameRefused, 0) }

func appendHeader(dst []byte, command Command, size int) []byte {
	return append(dst, feedVersion, byte(command), byte(size>>8), byte(size))
}

package feed

import (
	"net"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// firstBuffer holds an ATTACH, which is all that most clients ever send.
const firstBuffer = 64

// reader splits a client's bytes into frames.
type reader struct {
	socket net.Conn
	buffer []byte
	unread []byte // part of buffer
}

// next returns a frame that is valid until the next call. Its error is the
// socket's, or wire.ErrMalformed for bytes that no client sends.
func (r *reader) next() (wire.Frame, error) {
	for {
		frame, rest, err := wire.SplitFrame(r.unread)
		if frame != nil {
			r.unread = rest
			return frame, nil
		}
		if err != nil || len(rest) == maxClientFrame {
			return nil, wire.ErrMalformed
		}
		if len(rest) == len(r.buffer) {
			r.buffer = make([]byte, min(max(4*len(rest), firstBuffer), maxClientFrame))
		}
		kept := copy(r.buffer, rest)
		n, err := r.socket.Read(r.buffer[kept:])
		if r.unread = r.buffer[:kept+n]; n == 0 && err != nil {
			return nil, err
		}
	}
}

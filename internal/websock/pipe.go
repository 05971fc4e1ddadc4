package websock

import (
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"slices"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// Pipe lets code in this process be the client of a binary session, on behalf of
// the player at remote. The far end is for a Host.
func Pipe(remote netip.AddrPort) (near *PipeEnd, far Carrier) {
	a, b := net.Pipe()
	return &PipeEnd{socket: socket{Conn: a}}, &farEnd{PipeEnd{socket: socket{Conn: b}}, remote}
}

// PipeEnd carries messages, each prefixed by its length. One goroutine at a time may read it.
type PipeEnd struct {
	socket socket
	buffer []byte
}

// Read returns the next message, which is valid until the next call.
func (p *PipeEnd) Read() ([]byte, error) {
	var length [2]byte
	if _, err := io.ReadFull(&p.socket, length[:]); err != nil {
		return nil, err
	}
	if cap(p.buffer) > writeBuffer {
		p.buffer = nil
	}
	n := int(binary.BigEndian.Uint16(length[:]))
	p.buffer = slices.Grow(p.buffer[:0], n)[:n]
	_, err := io.ReadFull(&p.socket, p.buffer)
	return p.buffer, err
}

// Write sends a message.
func (p *PipeEnd) Write(message []byte) error {
	if len(message) > wire.MaxMessage {
		return ErrTooLarge
	}
	framed := binary.BigEndian.AppendUint16(make([]byte, 0, 2+len(message)), uint16(len(message)))
	_, err := p.socket.Write(append(framed, message...))
	return err
}

// Close cuts the pipe.
func (p *PipeEnd) Close() error { return p.socket.Close() }

type farEnd struct {
	PipeEnd
	remote netip.AddrPort
}

func (f *farEnd) Socket() net.Conn               { return f.socket.Conn }
func (f *farEnd) Divert(out Outlet)              { f.socket.divert(out) }
func (f *farEnd) Remote() netip.AddrPort         { return f.remote }
func (f *farEnd) WriteText(message []byte) error { return f.Write(message) }

// Close has no frame to send. The Host closes the socket, once all is written.
func (f *farEnd) Close(int, string) {}

func (f *farEnd) Read() ([]byte, bool, error) {
	message, err := f.PipeEnd.Read()
	return message, false, err
}

// Package udp reads and writes the events socket, and keeps for each datagram
// the local address that it was written to. One goroutine serves a Socket; each
// goroutine that sends owns a Writer.
package udp

import (
	"context"
	"net"
	"net/netip"
)

const (
	// maxDatagram is above the protocol's limit, so that a longer datagram is
	// not cut down to a length that passes.
	maxDatagram = 1280

	// socketBuffer holds a few thousand datagrams while the process is held up.
	// The system may grant less: on Linux, up to net.core.rmem_max.
	socketBuffer = 8 << 20
)

// Route is the two ends of a datagram. IPv4 addresses are never in IPv6 form.
type Route struct {
	Remote netip.AddrPort
	Local  netip.Addr // zero where the system's choice is right, or the only one to be had
}

// Datagram is one that was read. Its Data is valid until the receiver returns.
type Datagram struct {
	Data []byte
	Route
}

// Receiver takes what a Socket reads, one call at a time.
type Receiver interface {
	Receive(batch []Datagram)
	// ReadFailed reports an error that the socket outlives, such as the one
	// that an ICMP message causes.
	ReadFailed(err error)
}

// Socket is the events socket.
type Socket interface {
	// Serve reads until ctx ends, when it returns nil, or the socket is lost.
	Serve(ctx context.Context) error
	// Poll reads what has arrived, without waiting. It is for a goroutine that
	// keeps its core so busy that the runtime would not notice the socket.
	Poll()
	NewWriter() Writer
	// Close may be called once Serve has returned and no Writer is in use.
	Close()
}

// Writer sends datagrams.
type Writer interface {
	// Write sends a datagram, or keeps a copy to send with others.
	Write(data []byte, route Route)
	// Flush sends what was kept, and returns how many datagrams the system has
	// refused since the last Flush.
	Flush() (failed int)
}

// Open takes conn over, and may close it in favour of a duplicate.
func Open(conn net.PacketConn, receiver Receiver) Socket {
	if system, ok := conn.(*net.UDPConn); ok {
		// Some systems refuse a size over their limit instead of lowering it.
		for size := socketBuffer; size >= 1<<18; size /= 2 {
			if system.SetReadBuffer(size) == nil && system.SetWriteBuffer(size) == nil {
				break
			}
		}
		if socket := openBatched(system, receiver); socket != nil {
			return socket
		}
	}
	return openPortable(conn, receiver)
}

func unmapped(address netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(address.Addr().Unmap(), address.Port())
}

func boundAddress(conn *net.UDPConn) netip.Addr {
	return conn.LocalAddr().(*net.UDPAddr).AddrPort().Addr()
}

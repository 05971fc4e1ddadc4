package testnet

import (
	"bytes"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

// maxDatagrams is how many a socket holds, in flight or unread. More are dropped.
const maxDatagrams = 8192

type datagram struct {
	data    []byte
	from    netip.AddrPort
	at      time.Time
	refused bool // an ICMP error: nobody listens at from
}

// socket is a UDP socket, connected if it has a remote address.
type socket struct {
	endpoint
	local, public, remote netip.AddrPort
	broken                error
	queue                 []datagram // in order of arrival
}

// ListenPacket opens a UDP socket, such as ":9731" or ":0". Its addresses are
// *net.UDPAddr, and it has ReadFromUDPAddrPort and WriteToUDPAddrPort too.
func (h *Host) ListenPacket(address string) (net.PacketConn, error) {
	s, err := h.openSocket(address, netip.AddrPort{})
	if err != nil {
		return nil, failure("listen", "udp", err)
	}
	return s, nil
}

func (h *Host) openSocket(address string, remote netip.AddrPort) (*socket, error) {
	defer h.lock()()
	local, err := claim(h, address, h.network.sockets)
	if err != nil {
		return nil, err
	}
	s := &socket{endpoint: endpoint{host: h}, local: local, public: local, remote: remote}
	h.network.sockets[local], h.sockets[s] = s, struct{}{}
	return s, nil
}

func (s *socket) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	h := s.host
	defer h.lock()()
	if err := s.usable(s.writeBy); err != nil {
		return 0, failure("write", "udp", err)
	}
	if s.broken != nil {
		return 0, failure("write", "udp", s.broken)
	}
	h.traffic.DatagramsSent++
	h.traffic.DatagramBytesSent += len(b)
	if !s.route(b, netip.AddrPortFrom(to.Addr().Unmap(), to.Port())) {
		h.traffic.DatagramsDropped++
	}
	return len(b), nil
}

func (s *socket) route(b []byte, to netip.AddrPort) (arrives bool) {
	h := s.host
	if h.down || h.blockOut || exceeds(b, h.maxOut) {
		return false
	}
	target := h.network.sockets[to]
	if target == nil {
		if s.remote.IsValid() {
			s.deliver(datagram{from: to, at: time.Now().Add(2 * h.conditions.Delay), refused: true})
		}
		return false
	}
	far := target.host
	if far.down || far.blockIn || exceeds(b, far.maxIn) || target.remote.IsValid() && target.remote != s.public {
		return false
	}
	for range h.conditions.Copies(h.luck) * far.conditions.Copies(far.luck) {
		trip := h.conditions.Trip(h.luck) + far.conditions.Trip(far.luck)
		if target.deliver(datagram{data: bytes.Clone(b), from: s.public, at: time.Now().Add(trip)}) {
			arrives = true
		}
	}
	return arrives
}

func exceeds(b []byte, limit int) bool { return limit > 0 && len(b) > limit }

func (s *socket) deliver(d datagram) bool {
	if len(s.queue) >= maxDatagrams {
		return false
	}
	i := len(s.queue)
	for i > 0 && s.queue[i-1].at.After(d.at) {
		i--
	}
	s.queue = slices.Insert(s.queue, i, d)
	if i == 0 {
		s.wake()
	}
	return true
}

func (s *socket) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	defer s.host.lock()()
	for {
		if err := s.usable(s.readBy); err != nil {
			return 0, netip.AddrPort{}, failure("read", "udp", err)
		}
		if len(s.queue) == 0 {
			s.wait(time.Time{}, s.readBy)
			continue
		}
		d := s.queue[0]
		if d.at.After(time.Now()) {
			s.wait(d.at, s.readBy)
			continue
		}
		s.queue = s.queue[1:]
		if d.refused {
			return 0, netip.AddrPort{}, failure("read", "udp", syscall.ECONNREFUSED)
		}
		s.host.traffic.DatagramsReceived++
		s.host.traffic.DatagramBytesReceived += len(d.data)
		return copy(b, d.data), d.from, nil
	}
}

func (s *socket) ReadFrom(b []byte) (int, net.Addr, error) {
	n, from, err := s.ReadFromUDPAddrPort(b)
	if err != nil {
		return 0, nil, err
	}
	return n, net.UDPAddrFromAddrPort(from), nil
}

func (s *socket) WriteTo(b []byte, to net.Addr) (int, error) {
	udp, ok := to.(*net.UDPAddr)
	if !ok {
		return 0, failure("write", "udp", syscall.EINVAL)
	}
	return s.WriteToUDPAddrPort(b, udp.AddrPort())
}

func (s *socket) Read(b []byte) (int, error) {
	n, _, err := s.ReadFromUDPAddrPort(b)
	return n, err
}

func (s *socket) Write(b []byte) (int, error) { return s.WriteToUDPAddrPort(b, s.remote) }
func (s *socket) LocalAddr() net.Addr         { return net.UDPAddrFromAddrPort(s.local) }
func (s *socket) RemoteAddr() net.Addr        { return net.UDPAddrFromAddrPort(s.remote) }

func (s *socket) Close() error {
	defer s.host.lock()()
	if s.closed {
		return failure("close", "udp", net.ErrClosed)
	}
	s.closed = true
	s.unbind(net.ErrClosed)
	s.wake()
	return nil
}

func (s *socket) unbind(cause error) {
	if s.broken == nil {
		delete(s.host.network.sockets, s.public)
		delete(s.host.sockets, s)
		s.broken, s.queue = cause, nil
	}
}

package client

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/pause"
)

// keepSocket reads from a UDP socket, and replaces it whenever it fails or
// stays unanswered: the address that it is bound to may be gone.
func (s *session) keepSocket(ctx context.Context) {
	var lastLocal netip.Addr
	for {
		began := time.Now()
		if conn, err := s.dial(ctx, "udp", s.eventsAddress()); err == nil {
			local := addressOf(conn.LocalAddr()).Addr()
			s.setSocket(conn, lastLocal.IsValid() && local != lastLocal)
			lastLocal = local
			stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
			s.readSocket(conn)
			stop()
			_ = conn.Close()
		}
		s.setSocket(nil, false)
		if !pause.For(ctx, redialPause-time.Since(began)) {
			return
		}
	}
}

func (s *session) dial(ctx context.Context, network, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	return s.client.dial(ctx, network, address)
}

// eventsAddress prefers the IP address at which TCP reached the same host. A
// name may have several, and only TCP can tell on which one a server listens.
func (s *session) eventsAddress() string {
	s.client.mu.Lock()
	defer s.client.mu.Unlock()
	host, port, _ := net.SplitHostPort(s.grant.events)
	if ip := s.reached[host]; ip.IsValid() && !isIP(host) {
		return net.JoinHostPort(ip.String(), port)
	}
	return s.grant.events
}

func isIP(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

func (s *session) setSocket(conn net.Conn, moved bool) {
	s.client.mu.Lock()
	defer s.client.mu.Unlock()
	if s.socket, s.freshPort = conn, true; conn != nil {
		s.remote = addressOf(conn.RemoteAddr())
	}
	if moved {
		s.suspectFeed()
	}
	s.kick()
}

func (s *session) readSocket(conn net.Conn) {
	buffer := make([]byte, cryptoudp.MaxDatagram+1)
	for failures, heard := 0, true; failures < maxReadErrors; {
		if heard {
			_ = conn.SetReadDeadline(time.Now().Add(socketSilence))
		}
		n, err := conn.Read(buffer)
		switch {
		case errors.Is(err, net.ErrClosed), errors.Is(err, os.ErrDeadlineExceeded):
			return
		case err != nil: // likely an ICMP message, which anyone can forge
			failures, heard = failures+1, false
		default:
			failures, heard = 0, s.receive(cryptoudp.Path{Remote: nominalRemote()}, buffer[:n])
		}
	}
}

// write closes a socket that fails, which makes keepSocket dial another.
func (s *session) write(socket net.Conn, datagrams [][]byte) {
	for _, datagram := range datagrams {
		if _, err := socket.Write(datagram); err != nil {
			s.client.mu.Lock()
			s.client.stats.DatagramsUnsent++
			s.client.mu.Unlock()
			if !errors.Is(err, syscall.ECONNREFUSED) {
				_ = socket.Close()
			}
		}
	}
}

// nominalRemote stands for the server in the peer, which only hands it back.
// The real address is the socket's, and may change with each dial.
func nominalRemote() netip.AddrPort { return netip.AddrPortFrom(netip.IPv4Unspecified(), 1) }

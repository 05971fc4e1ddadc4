package udp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// After this many read errors in a row the reader pauses before each try, so
// that an error which never clears does not take a core.
const (
	errorsBeforePause = 100
	errorPause        = 10 * time.Millisecond
)

// portable serves any net.PacketConn, a datagram at a time.
type portable struct {
	conn     net.PacketConn
	system   *net.UDPConn // conn, if it is a real socket
	receiver Receiver
	control  []byte // room for the local address; nil where it is not needed or not given
	is4      bool
}

func openPortable(conn net.PacketConn, receiver Receiver) *portable {
	p := &portable{conn: conn, receiver: receiver}
	p.system, _ = conn.(*net.UDPConn)
	if p.system == nil || !boundAddress(p.system).IsUnspecified() {
		return p
	}
	if p.is4 = boundAddress(p.system).Is4(); p.is4 {
		if ipv4.NewPacketConn(conn).SetControlMessage(ipv4.FlagDst, true) == nil {
			p.control = ipv4.NewControlMessage(ipv4.FlagDst)
		}
	} else if ipv6.NewPacketConn(conn).SetControlMessage(ipv6.FlagDst, true) == nil {
		p.control = ipv6.NewControlMessage(ipv6.FlagDst)
	}
	return p
}

func (p *portable) Serve(ctx context.Context) error {
	defer context.AfterFunc(ctx, p.Close)()
	buffer, batch := make([]byte, maxDatagram), make([]Datagram, 1)
	for failures := 0; ; {
		n, route, err := p.read(buffer)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		case err != nil:
			p.receiver.ReadFailed(err)
			if failures++; failures > errorsBeforePause {
				time.Sleep(errorPause)
			}
		default:
			failures, batch[0] = 0, Datagram{buffer[:n], route}
			p.receiver.Receive(batch)
		}
	}
}

func (p *portable) read(buffer []byte) (int, Route, error) {
	if p.system != nil {
		n, controlSize, _, from, err := p.system.ReadMsgUDPAddrPort(buffer, p.control)
		if err != nil {
			return 0, Route{}, err
		}
		return n, Route{unmapped(from), p.destination(p.control[:controlSize])}, nil
	}
	n, from, err := p.conn.ReadFrom(buffer)
	if err != nil {
		return 0, Route{}, err
	}
	if address, ok := from.(*net.UDPAddr); ok {
		return n, Route{Remote: unmapped(address.AddrPort())}, nil
	}
	remote, err := netip.ParseAddrPort(from.String())
	return n, Route{Remote: unmapped(remote)}, err
}

func (p *portable) destination(control []byte) netip.Addr {
	if len(control) == 0 {
		return netip.Addr{}
	}
	var (
		four ipv4.ControlMessage
		six  ipv6.ControlMessage
		ip   net.IP
	)
	if p.is4 && four.Parse(control) == nil {
		ip = four.Dst
	} else if !p.is4 && six.Parse(control) == nil {
		ip = six.Dst
	}
	address, _ := netip.AddrFromSlice(ip)
	return address.Unmap()
}

func (p *portable) Poll() {}

func (p *portable) Close() { p.conn.Close() }

func (p *portable) NewWriter() Writer { return &portableWriter{socket: p} }

type portableWriter struct {
	socket  *portable
	failed  int
	local   netip.Addr // the last one used, which is nearly always the next
	control []byte     // what selects it
}

func (w *portableWriter) Write(data []byte, route Route) {
	if w.write(data, route) != nil {
		w.failed++
	}
}

func (w *portableWriter) write(data []byte, route Route) error {
	system := w.socket.system
	if system == nil {
		_, err := w.socket.conn.WriteTo(data, net.UDPAddrFromAddrPort(route.Remote))
		return err
	}
	if route.Local.IsValid() {
		if route.Local != w.local {
			w.local, w.control = route.Local, sourceControl(route.Local)
		}
		// A system may report the address and yet refuse to send from it.
		if _, _, err := system.WriteMsgUDPAddrPort(data, w.control, route.Remote); err == nil {
			return nil
		}
	}
	_, err := system.WriteToUDPAddrPort(data, route.Remote)
	return err
}

func sourceControl(local netip.Addr) []byte {
	if local.Is4() {
		return (&ipv4.ControlMessage{Src: local.AsSlice()}).Marshal()
	}
	return (&ipv6.ControlMessage{Src: local.AsSlice()}).Marshal()
}

func (w *portableWriter) Flush() (failed int) {
	failed, w.failed = w.failed, 0
	return failed
}

package server

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
)

// open opens the role's sockets that are not open yet.
func (l *Listeners) open(cfg *Config) (err error) {
	players := cfg.Role != RoleManager
	if !players && (l.Login != nil || l.Feed != nil || l.Events != nil || l.Web != nil) {
		return errors.New("a manager was given sockets for players, and takes only one named admin: start it without superserver.socket")
	}
	for _, tcp := range []struct {
		listener      *net.Listener
		flag, address string
		needed        bool
	}{
		{&l.Login, "login", cfg.Login, players}, {&l.Feed, "feed", cfg.Feed, players}, {&l.Admin, "admin", cfg.Admin, true},
		{&l.Web, "web", cfg.Web, players && cfg.Web != ""},
	} {
		if *tcp.listener == nil && tcp.needed {
			if *tcp.listener, err = net.Listen("tcp", tcp.address); err != nil {
				return explainListen(tcp.flag, tcp.address, err)
			}
		}
	}
	if l.Events == nil && players {
		if l.Events, err = net.ListenPacket("udp", cfg.Events); err != nil {
			return explainListen("events", cfg.Events, err)
		}
	}
	return nil
}

func (l *Listeners) close() {
	for _, socket := range []io.Closer{l.Login, l.Feed, l.Admin, l.Events, l.Web} {
		if socket != nil {
			socket.Close()
		}
	}
}

// windowsAddressInUse is WSAEADDRINUSE, which syscall.EADDRINUSE does not match.
const windowsAddressInUse = syscall.Errno(10048)

func explainListen(flag, address string, err error) error {
	advice := "give --" + flag + " as host:port, with an address of this machine"
	switch {
	case errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse):
		return fmt.Errorf("the %s port %s is already in use: stop the program that has it, or choose another with --%s host:port", flag, address, flag)
	case errors.Is(err, os.ErrPermission):
		advice = "choose a port above 1023 with --" + flag + " host:port"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return fmt.Errorf("cannot listen on %s (%w): %s", address, err, advice)
}

// Addrs are the addresses on which a server listens. A manager has only Admin.
type Addrs struct {
	Login, Events, Feed, Admin net.Addr
	Web                        net.Addr // nil unless the page is served
}

func (l *Listeners) addrs() Addrs {
	if l.Login == nil {
		return Addrs{Admin: l.Admin.Addr()}
	}
	addrs := Addrs{Login: l.Login.Addr(), Events: l.Events.LocalAddr(), Feed: l.Feed.Addr(), Admin: l.Admin.Addr()}
	if l.Web != nil {
		addrs.Web = l.Web.Addr()
	}
	return addrs
}

func addrPort(a net.Addr) netip.AddrPort {
	parsed, _ := netip.ParseAddrPort(a.String()) // zero for a socket that is not IP
	return parsed
}

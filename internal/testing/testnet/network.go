// Package testnet gives tests a bad network. A Network lives in memory, draws
// its losses and delays from a seed, and works in a testing/synctest bubble, so that real
// servers and clients can run in fake time. Package relay does the like for
// real loopback sockets.
//
// A Network starts no goroutine. One lock guards it with all of its hosts and
// sockets, so every method may be called at any time.
package testnet

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"syscall"

	"github.com/superserver/superserver/internal/bench/relay"
)

// Conditions describe a host's link.
type Conditions = relay.Conditions

// firstFreePort is where ports that nobody asked for begin.
const firstFreePort = 20000

// Network joins hosts. Make it inside the bubble that uses it.
type Network struct {
	mu        sync.Mutex
	seed      uint64
	hosts     []*Host
	names     map[string]*Host
	listeners map[netip.AddrPort]*listener
	sockets   map[netip.AddrPort]*socket // by the address that others see
	lastPort  uint16
}

// New returns a network without hosts.
func New(seed uint64) *Network {
	return &Network{
		seed: seed, names: map[string]*Host{}, lastPort: firstFreePort,
		listeners: map[netip.AddrPort]*listener{}, sockets: map[netip.AddrPort]*socket{},
	}
}

// Host adds a machine with an IP address, which must be valid, and any names
// by which others can dial it. Hosts may share an address, as behind a NAT.
func (n *Network) Host(ip string, names ...string) *Host {
	n.mu.Lock()
	defer n.mu.Unlock()
	h := &Host{
		network: n, ip: netip.MustParseAddr(ip),
		luck:    rand.New(rand.NewPCG(n.seed, uint64(len(n.hosts)))), //nolint:gosec // Seeded on purpose.
		streams: map[*stream]struct{}{}, sockets: map[*socket]struct{}{},
	}
	n.hosts = append(n.hosts, h)
	for _, name := range names {
		n.names[name] = h
	}
	return h
}

// Dial connects by "tcp" or "udp". It fits net.Dialer.DialContext.
func (h *Host) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	h.network.mu.Lock()
	remote, err := h.resolve(address)
	h.network.mu.Unlock()
	var conn net.Conn
	if err == nil {
		switch network {
		case "tcp", "tcp4", "tcp6":
			conn, err = h.dialStream(ctx, remote)
		case "udp", "udp4", "udp6":
			conn, err = h.openSocket(":0", remote)
		default:
			err = net.UnknownNetworkError(network)
		}
	}
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: network, Err: err}
	}
	return conn, nil
}

// resolve reads "host:port". No host, or the unspecified address, means h.
func (h *Host) resolve(address string) (netip.AddrPort, error) {
	name, digits, err := net.SplitHostPort(address)
	if err != nil {
		return netip.AddrPort{}, err
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return netip.AddrPort{}, fmt.Errorf("the port of %q: %w", address, err)
	}
	ip, err := netip.ParseAddr(name)
	switch named := h.network.names[name]; {
	case named != nil:
		ip = named.ip
	case name == "" || ip.IsUnspecified():
		ip = h.ip
	case err != nil:
		return netip.AddrPort{}, &net.DNSError{Err: "no such host", Name: name, IsNotFound: true}
	}
	return netip.AddrPortFrom(ip.Unmap(), uint16(port)), nil
}

// claim returns the address that a new socket or listener of h gets.
func claim[T any](h *Host, address string, taken map[netip.AddrPort]*T) (netip.AddrPort, error) {
	local, err := h.resolve(address)
	switch {
	case err != nil:
		return local, err
	case local.Addr() != h.ip:
		return local, syscall.EADDRNOTAVAIL
	case local.Port() == 0:
		return h.freeAddress(), nil
	case taken[local] != nil:
		return local, syscall.EADDRINUSE
	}
	return local, nil
}

func (h *Host) freeAddress() netip.AddrPort {
	for n := h.network; ; {
		n.lastPort = max(n.lastPort+1, firstFreePort)
		address := netip.AddrPortFrom(h.ip, n.lastPort)
		if n.sockets[address] == nil && n.listeners[address] == nil {
			return address
		}
	}
}

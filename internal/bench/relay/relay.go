// Package relay puts a slow, lossy or broken link between real loopback sockets, for the
// benchmark and for tests. Every method may be called from any goroutine.
package relay

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"time"
)

// heldChunks is how many reads of one direction of a stream a relay holds.
const heldChunks = 64

// chunk is one read of a stream, and when it arrives.
type chunk struct {
	data []byte
	at   time.Time
}

// Relay forwards between real loopback sockets under some Conditions.
type Relay struct {
	conditions Conditions
	done       chan struct{}
	running    sync.WaitGroup

	mu      sync.Mutex
	luck    *rand.Rand
	dropped int
	refused int

	fault        Fault
	faultChanged chan struct{}   // closed and replaced by SetFault
	untilCut     context.Context // of the connections that are open; ended and replaced by Cut
	cutAll       context.CancelFunc
}

// New returns a relay that forwards nothing yet. Close it.
func New(seed uint64, conditions Conditions) *Relay {
	luck := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // Seeded on purpose.
	r := &Relay{conditions: conditions, done: make(chan struct{}), luck: luck, faultChanged: make(chan struct{})}
	r.untilCut, r.cutAll = context.WithCancel(context.Background())
	return r
}

// Close ends all forwarding and waits for it.
func (r *Relay) Close() {
	close(r.done)
	r.running.Wait()
}

// Dropped counts the datagrams that the relay lost on purpose.
func (r *Relay) Dropped() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dropped
}

// UDP forwards datagrams to a loopback "ip:port" and back. It returns the
// address to use in its place.
func (r *Relay) UDP(target string) (string, error) {
	to, err := loopback(target)
	if err != nil {
		return "", err
	}
	front, err := net.ListenUDP("udp", &net.UDPAddr{IP: to.Addr().AsSlice()})
	if err != nil {
		return "", err
	}
	r.closeAtEnd(front.Close)
	backs := map[netip.AddrPort]*net.UDPConn{}
	r.readDatagrams(front, func(data []byte, sender netip.AddrPort) {
		if backs[sender] == nil {
			back, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(to))
			if err != nil {
				return
			}
			backs[sender] = back
			r.closeAtEnd(back.Close)
			r.readDatagrams(back, func(data []byte, _ netip.AddrPort) {
				r.carry(down, func() { _, _ = front.WriteToUDPAddrPort(data, sender) })
			})
		}
		back := backs[sender]
		r.carry(up, func() { _, _ = back.Write(data) })
	})
	return front.LocalAddr().String(), nil
}

func (r *Relay) readDatagrams(conn *net.UDPConn, handle func([]byte, netip.AddrPort)) {
	r.running.Go(func() {
		buffer := make([]byte, 64<<10)
		for {
			n, from, err := conn.ReadFromUDPAddrPort(buffer)
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err == nil {
				handle(bytes.Clone(buffer[:n]), from)
			}
		}
	})
}

// carry calls write for each copy of a datagram that arrives, when it does.
func (r *Relay) carry(d direction, write func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	copies := r.conditions.Copies(r.luck)
	if copies == 0 || r.fault.stops(d) {
		r.dropped++
		return
	}
	for range copies {
		at := time.Now().Add(r.conditions.Trip(r.luck))
		r.running.Go(func() {
			if r.sleepUntil(at) {
				write()
			}
		})
	}
}

// TCP forwards connections to a loopback "ip:port". It returns the address to
// use in its place.
func (r *Relay) TCP(target string) (string, error) {
	to, err := loopback(target)
	if err != nil {
		return "", err
	}
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: to.Addr().AsSlice()})
	if err != nil {
		return "", err
	}
	r.closeAtEnd(l.Close)
	r.running.Go(func() {
		for {
			front, err := l.Accept()
			if err != nil {
				return
			}
			if !r.connect(front, to) {
				_ = front.Close()
			}
		}
	})
	return l.Addr().String(), nil
}

// connect joins a new connection to the target, unless either the relay or the target refuses.
func (r *Relay) connect(front net.Conn, target netip.AddrPort) bool {
	untilCut, admitted := r.admit()
	if !admitted {
		return false
	}
	back, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(target))
	if err != nil {
		return false
	}
	r.running.Go(func() {
		select {
		case <-r.done:
		case <-untilCut.Done():
		}
		_, _ = front.Close(), back.Close()
	})
	r.pipe(untilCut, up, front, back)
	r.pipe(untilCut, down, back, front)
	return true
}

func (r *Relay) pipe(untilCut context.Context, d direction, from, to net.Conn) {
	chunks := make(chan chunk, heldChunks)
	r.running.Go(func() {
		defer close(chunks)
		buffer := make([]byte, 16<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			r.mu.Lock()
			trip := r.conditions.StreamTrip(r.luck)
			r.mu.Unlock()
			chunks <- chunk{data: bytes.Clone(buffer[:n]), at: time.Now().Add(trip)}
		}
	})
	r.running.Go(func() {
		// A failed write needs no handling: the opposite pipe's read fails too, and closes from.
		for s := range chunks {
			if r.sleepUntil(s.at) && r.awaitPassage(untilCut, d) {
				_, _ = to.Write(s.data)
			}
		}
		r.awaitPassage(untilCut, d)
		_ = to.Close()
	})
}

func (r *Relay) sleepUntil(t time.Time) (open bool) {
	select {
	case <-r.done:
		return false
	case <-time.After(time.Until(t)):
		return true
	}
}

func (r *Relay) closeAtEnd(closer func() error) {
	r.running.Go(func() {
		<-r.done
		_ = closer()
	})
}

func loopback(target string) (netip.AddrPort, error) {
	address, err := netip.ParseAddrPort(target)
	if err != nil || !address.Addr().IsLoopback() {
		return address, errors.New("a relay forwards to a loopback ip:port only, not to " + target)
	}
	return address, nil
}

package cryptoudp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net/netip"
	"slices"
	"sort"
	"time"
)

const ms = time.Millisecond

var (
	testEpoch  = time.Unix(1_700_000_000, 0)
	serverAddr = netip.MustParseAddrPort("192.0.2.1:9731")
	clientAddr = netip.MustParseAddrPort("198.51.100.7:4000")
	otherAddr  = netip.MustParseAddrPort("203.0.113.9:5000")
)

// tester is what *testing.T, *testing.B and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func newTestPeer(t tester, role Role) *Peer {
	p, err := NewPeer(Config{Session: 7, Key: Key{1, 2, 3}, Role: role, Remote: serverAddr}, testEpoch)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return p
}

// network joins a client and a server in fake time. It flushes a Peer only when its Deadline
// says so, and checks the rules that hold for every datagram and every delivery.
type network struct {
	t              tester
	random         *rand.Rand
	now            time.Duration
	client, server *end
	address        netip.AddrPort // the client's; datagrams to any other vanish

	delay, jitter   time.Duration // one way
	loss, duplicate float64
	tunnelDelay     time.Duration
	tunnelDead      bool
	drop            func(*flight) bool
	up, down        *bottleneck // of UDP; nil for none, and the same if both ways share it

	flying   []*flight
	log      []*flight
	received map[netip.AddrPort]int // by the server from each address
	unproven map[netip.AddrPort]int // sent by the server to each while it was not proven
}

type end struct {
	*Peer
	blocked   bool // its UDP does not leave
	sent, got [4][][]byte
	onMessage func(channel uint8, message []byte)
	opener    sealer
	number    uint32
	switches  int // between UDP and the tunnel
	tunnel    bool
}

type flight struct {
	from, to        *end
	path            Path // as its sender named it
	source          netip.AddrPort
	sentAt, arrival time.Duration
	datagram        []byte
	ack             ack
	parts           []part
}

func (f *flight) has(typ partType) bool {
	return slices.ContainsFunc(f.parts, func(p part) bool { return p.typ == typ })
}

func newNetwork(t tester, seed uint64) *network {
	n := &network{
		t: t, random: rand.New(rand.NewPCG(seed, 0)), address: clientAddr, delay: 20 * ms, tunnelDelay: 20 * ms,
		client: &end{Peer: newTestPeer(t, Client)}, server: &end{Peer: newTestPeer(t, Server)},
		received: map[netip.AddrPort]int{}, unproven: map[netip.AddrPort]int{},
	}
	n.client.opener, n.server.opener = n.server.in, n.client.in
	return n
}

// connected returns a network whose session is established and quiet.
func connected(t tester) *network {
	n := newNetwork(t, 1)
	n.run(500 * ms)
	n.log = nil
	return n
}

func (n *network) time() time.Time { return testEpoch.Add(n.now) }
func (n *network) ends() []*end    { return []*end{n.client, n.server} }

func (n *network) other(e *end) *end {
	if e == n.client {
		return n.server
	}
	return n.client
}

// setTunnel replaces or removes the tunnel, losing what was in it.
func (n *network) setTunnel(attached bool) {
	n.flying = slices.DeleteFunc(n.flying, func(f *flight) bool { return f.path.Tunnel })
	n.client.SetTunnel(n.time(), attached)
	n.server.SetTunnel(n.time(), attached)
}

// send queues a message that starts with its id, and reports whether there was room.
func (n *network) send(e *end, channel uint8, size int) bool {
	message := make([]byte, max(size, 4))
	for i := range message {
		message[i] = byte(i%251 + len(e.sent[channel]))
	}
	binary.BigEndian.PutUint32(message, uint32(len(e.sent[channel])))
	err := e.Send(channel, message)
	if err == nil {
		e.sent[channel] = append(e.sent[channel], message)
	} else if !errors.Is(err, ErrQueueFull) {
		n.t.Helper()
		n.t.Fatalf("at %v: Send: %v (%v)", n.now, err, e.Stats().Reason)
	}
	return err == nil
}

func (n *network) run(d time.Duration) { n.runUntil(d, func() bool { return false }) }

func (n *network) runUntil(limit time.Duration, done func() bool) bool {
	stop := n.now + limit
	for spins := 0; !done(); spins++ {
		next, due := never, (*end)(nil)
		for _, e := range n.ends() {
			if at := max(e.Deadline().Sub(testEpoch), n.now); at < next && !e.Finished(testEpoch.Add(at)) {
				next, due = at, e
			}
		}
		if len(n.flying) > 0 && n.flying[0].arrival <= next {
			next, due = n.flying[0].arrival, nil
		}
		if next > stop {
			n.now = stop
			return false
		}
		if next > n.now {
			n.now, spins = next, 0
		} else if spins > 5000 {
			n.t.Fatalf("at %v: Deadline does not advance", n.now)
		}
		if due != nil {
			n.flush(due)
			continue
		}
		f := n.flying[0]
		n.flying = n.flying[1:]
		n.arrive(f)
	}
	return true
}

func (n *network) within(limit time.Duration, what string, done func() bool) {
	n.t.Helper()
	if !n.runUntil(limit, done) {
		n.t.Fatalf("not within %v: %s\nclient %+v\nserver %+v", limit, what, n.client.Stats(), n.server.Stats())
	}
}

// delivered reports whether every reliable message has arrived and been acked.
func (n *network) delivered() bool {
	for _, e := range n.ends() {
		for c := range 3 {
			if len(n.other(e).got[c]) != len(e.sent[c]) || e.Unacked() > 0 {
				return false
			}
		}
	}
	return true
}

func (n *network) flush(e *end) {
	count := 0
	e.Flush(n.time(), func(to Path, datagram []byte) {
		if count++; count > 16 || len(datagram) > 1200 {
			n.t.Fatalf("datagram %d of a flush has %d bytes", count, len(datagram))
		}
		if packetNumber(datagram) <= e.number {
			n.t.Fatalf("packet %d follows %d", packetNumber(datagram), e.number)
		}
		e.number = packetNumber(datagram)
		f := &flight{from: e, to: n.other(e), path: to, source: serverAddr, sentAt: n.now, datagram: slices.Clone(datagram)}
		f.ack, f.parts = openDatagram(n.t, &e.opener, datagram)
		if e == n.client {
			f.source = n.address
		} else if !to.Tunnel && to != e.paths.udp {
			n.unproven[to.Remote] += len(datagram)
			if n.unproven[to.Remote] > 3*n.received[to.Remote] || f.has(partMessage) || f.has(partFragment) {
				n.t.Fatalf("unproven %v was sent %d bytes for %d: %v", to, n.unproven[to.Remote], n.received[to.Remote], f.parts)
			}
		}
		n.log = append(n.log, f)
		n.launch(f)
	})
	if tunnel := e.Stats().Path.Tunnel; tunnel != e.tunnel {
		e.tunnel = tunnel
		e.switches++
	}
}

func openDatagram(t tester, s *sealer, datagram []byte) (ack, []part) {
	body, err := s.open(slices.Clone(datagram))
	if err != nil {
		t.Fatalf("%v", err)
	}
	var parts []part
	for rest := body[ackSize:]; len(rest) > 0; {
		var p part
		var ok bool
		if rest, ok = p.parse(rest); !ok {
			t.Fatalf("sent a malformed body: %x", body)
		}
		parts = append(parts, p)
	}
	return parseAck(body), parts
}

func (n *network) launch(f *flight) {
	switch {
	case n.drop != nil && n.drop(f):
	case f.path.Tunnel:
		if !f.from.paths.attached {
			n.t.Fatalf("sent to a tunnel that is not there")
		}
		if !n.tunnelDead {
			n.schedule(*f, n.tunnelDelay)
		}
	case f.from.blocked || n.random.Float64() < n.loss:
	default:
		neck := n.up
		if f.from == n.server {
			neck = n.down
		}
		queued, fits := neck.pass(n.now, len(f.datagram))
		for again := fits; again; again = n.random.Float64() < n.duplicate {
			n.schedule(*f, queued+n.delay+time.Duration(n.random.Int64N(int64(n.jitter)+1)))
		}
	}
}

func (n *network) schedule(f flight, delay time.Duration) {
	f.arrival = n.now + delay
	i := sort.Search(len(n.flying), func(i int) bool { return n.flying[i].arrival > f.arrival })
	n.flying = slices.Insert(n.flying, i, &f)
}

func (n *network) arrive(f *flight) {
	if !f.path.Tunnel {
		if f.to == n.server {
			n.received[f.source] += len(f.datagram)
		} else if f.path.Remote != n.address {
			return
		}
	}
	from := Path{Remote: f.source, Tunnel: f.path.Tunnel}
	err := f.to.Receive(n.time(), from, slices.Clone(f.datagram), func(c uint8, message []byte) {
		n.checkDelivery(f.from.sent[c], f.to.got[c], c, message)
		f.to.got[c] = append(f.to.got[c], slices.Clone(message))
		if f.to.onMessage != nil {
			f.to.onMessage(c, message)
		}
	})
	if err != nil && !errors.Is(err, ErrReplay) && !errors.Is(err, ErrClosed) {
		n.t.Fatalf("at %v: an honest datagram was refused: %v", n.now, err)
	}
}

func (n *network) checkDelivery(sent, got [][]byte, channel uint8, message []byte) {
	id := int(binary.BigEndian.Uint32(message))
	if id >= len(sent) || !bytes.Equal(message, sent[id]) {
		n.t.Fatalf("channel %d delivered %d bytes that were never sent", channel, len(message))
	}
	ok := id == len(got)
	switch channel {
	case 2:
		ok = !slices.ContainsFunc(got, func(m []byte) bool { return bytes.Equal(m[:4], message[:4]) })
	case 3:
		ok = len(got) == 0 || id > int(binary.BigEndian.Uint32(got[len(got)-1]))
	}
	if !ok {
		n.t.Fatalf("channel %d delivered message %d twice or out of order, after %d others", channel, id, len(got))
	}
}

// sentBy returns the logged datagrams of e that hold a part of a type, or all of them for 0.
func (n *network) sentBy(e *end, typ partType) (flights []*flight) {
	for _, f := range n.log {
		if f.from == e && (typ == 0 || f.has(typ)) {
			flights = append(flights, f)
		}
	}
	return flights
}

// walk takes ten steps a second, each of which the server answers at once.
func (n *network) walk(steps int) {
	n.server.onMessage = func(c uint8, _ []byte) { n.send(n.server, c, 10) }
	for range steps {
		n.send(n.client, 0, 30)
		n.run(100 * ms)
	}
}

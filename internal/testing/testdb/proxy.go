package testdb

import (
	"bytes"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands between a client and a MySQL or MariaDB server, without TLS,
// and breaks their connections on demand. It is safe for concurrent use.
type Proxy struct {
	url      string
	listener net.Listener
	wg       sync.WaitGroup

	mu      sync.Mutex
	target  string
	resumed *sync.Cond
	conns   map[net.Conn]bool
	stalled bool
	down    bool
	faults  []*fault
	queries int
}

// fault waits for one statement.
type fault struct {
	prefix string
	action action
	fired  chan struct{}
}

type action int

const (
	forward action = iota
	loseRequest
	loseReply
	stall
)

// NewProxy starts a proxy to the database at url, until the test ends.
func NewProxy(t testing.TB, url string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	at := strings.LastIndexByte(url, '@') + 1
	target, rest, _ := strings.Cut(url[at:], "/")
	p := &Proxy{url: url[:at] + listener.Addr().String() + "/" + rest, target: target, listener: listener, conns: map[net.Conn]bool{}}
	p.resumed = sync.NewCond(&p.mu)
	p.wg.Go(p.accept)
	t.Cleanup(func() {
		_ = listener.Close()
		p.Down()
		p.set(func() { p.stalled = false })
		p.wg.Wait()
	})
	return p
}

// URL returns the database's URL by way of the proxy.
func (p *Proxy) URL() string { return p.url }

// LoseCommitReply lets the next COMMIT happen, then closes its connection
// without the reply. The channel is closed when that has happened.
func (p *Proxy) LoseCommitReply() <-chan struct{} { return p.LoseReplyTo("COMMIT") }

// LoseCommit closes the connection of the next COMMIT without passing it on.
func (p *Proxy) LoseCommit() <-chan struct{} { return p.Lose("COMMIT") }

// LoseReplyTo is LoseCommitReply for the next statement that starts with prefix.
func (p *Proxy) LoseReplyTo(prefix string) <-chan struct{} { return p.arm(prefix, loseReply) }

// Lose is LoseCommit for the next statement that starts with prefix.
func (p *Proxy) Lose(prefix string) <-chan struct{} { return p.arm(prefix, loseRequest) }

// StallAt calls Stall just before the next statement that starts with prefix.
func (p *Proxy) StallAt(prefix string) <-chan struct{} { return p.arm(prefix, stall) }

// Stall holds back all bytes, and all news of closed connections, until Resume.
func (p *Proxy) Stall() { p.set(func() { p.stalled = true }) }

// Resume ends a Stall or a Down.
func (p *Proxy) Resume() { p.set(func() { p.stalled, p.down = false, false }) }

// Cut closes every connection. New ones work.
func (p *Proxy) Cut() {
	p.set(func() {
		for c := range p.conns {
			_ = c.Close()
		}
	})
}

// Down closes every connection, and new ones too until Resume.
func (p *Proxy) Down() {
	p.set(func() { p.down = true })
	p.Cut()
}

// Queries counts the statements sent so far as text.
func (p *Proxy) Queries() (n int) {
	p.set(func() { n = p.queries })
	return n
}

func (p *Proxy) set(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.resumed.Broadcast()
}

func (p *Proxy) arm(prefix string, a action) <-chan struct{} {
	f := &fault{prefix, a, make(chan struct{})}
	p.set(func() { p.faults = append(p.faults, f) })
	return f.fired
}

func (p *Proxy) waitForResume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.stalled {
		p.resumed.Wait()
	}
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.wg.Go(func() { p.serve(client) })
	}
}

func (p *Proxy) serve(client net.Conn) {
	defer client.Close()
	var target string
	p.set(func() { target = p.target })
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer server.Close()
	var down bool
	p.set(func() { p.conns[client], p.conns[server], down = true, true, p.down })
	defer p.set(func() { delete(p.conns, client); delete(p.conns, server) })
	if down {
		return
	}
	var losing atomic.Pointer[fault]
	p.wg.Go(func() {
		defer client.Close()
		defer server.Close()
		p.relayReplies(client, server, &losing)
	})
	p.relayRequests(client, server, &losing)
}

func (p *Proxy) relayReplies(client, server net.Conn, losing *atomic.Pointer[fault]) {
	buf := make([]byte, 32<<10)
	for {
		n, err := server.Read(buf)
		p.waitForResume()
		if f := losing.Load(); f != nil {
			close(f.fired)
			return
		}
		if _, failed := client.Write(buf[:n]); failed != nil || err != nil {
			return
		}
	}
}

func (p *Proxy) relayRequests(client, server net.Conn, losing *atomic.Pointer[fault]) {
	for {
		packet, err := readPacket(client)
		if err == nil {
			switch f := p.match(packet); f.action {
			case loseRequest:
				close(f.fired)
				return
			case loseReply:
				losing.Store(f)
			case stall:
				p.Stall()
				close(f.fired)
			}
		}
		p.waitForResume()
		if err != nil {
			return
		}
		if _, err := server.Write(packet); err != nil {
			return
		}
	}
}

// readPacket returns one packet with its header: three bytes of length and a
// sequence number.
func readPacket(r io.Reader) ([]byte, error) {
	packet := make([]byte, 4)
	if _, err := io.ReadFull(r, packet); err != nil {
		return nil, err
	}
	packet = append(packet, make([]byte, int(packet[0])|int(packet[1])<<8|int(packet[2])<<16)...)
	_, err := io.ReadFull(r, packet[4:])
	return packet, err
}

// match takes the first fault that waits for this packet, if it is a query.
func (p *Proxy) match(packet []byte) *fault {
	const comQuery = 3
	if len(packet) < 5 || packet[3] != 0 || packet[4] != comQuery {
		return &fault{action: forward}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queries++
	for i, f := range p.faults {
		if bytes.HasPrefix(packet[5:], []byte(f.prefix)) {
			p.faults = append(p.faults[:i], p.faults[i+1:]...)
			return f
		}
	}
	return &fault{action: forward}
}

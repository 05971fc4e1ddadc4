package gateway_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/testing/testnet"
)

// client is a Peer and the feed's codec, and does nothing by itself but keep the Peer running.
type client struct {
	rig       *rig
	character uint64
	session   gateway.Session
	host      *testnet.Host // nil on real sockets
	udp       net.Conn      // connected, so it hears only the address that it writes to
	wake      chan struct{}
	running   sync.WaitGroup
	reading   sync.Mutex // hold it to stop reading the feed

	mu       sync.Mutex
	peer     *cryptoudp.Peer
	feed     *feed // the newest
	refs     uint32
	verdicts []verdict
	last     []byte // the last datagram sent by UDP
}

type verdict struct {
	wire.Verdict
	channel uint8
}

type feed struct {
	owner  *client
	conn   net.Conn
	cipher *wire.FeedCipher
	// Under the owner's lock.
	frames  [][]byte // of WORLD
	records []string // without ticks
	ended   bool
}

func (r *rig) dial(host *testnet.Host, network, address string) net.Conn {
	dial := (&net.Dialer{}).DialContext
	if host != nil {
		dial = host.Dial
	}
	conn := must(dial(context.Background(), network, address))
	r.Cleanup(func() { conn.Close() })
	return conn
}

// newHost returns a host behind the address that all clients share, or nil on real sockets.
func (r *rig) newHost() *testnet.Host {
	if r.network == nil {
		return nil
	}
	host := r.network.Host("10.0.0.2")
	host.SetConditions(testnet.Conditions{Delay: 10 * time.Millisecond})
	return host
}

// login admits a character, whose client starts to ping.
func (r *rig) login(character uint64) *client {
	c := &client{rig: r, character: character, session: must(r.Admit(character, uncounted)), host: r.newHost(), wake: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.Background())
	r.Cleanup(func() {
		cancel()
		c.running.Wait()
	})
	c.udp = r.dial(c.host, "udp", r.events)
	c.peer = must(cryptoudp.NewPeer(cryptoudp.Config{
		Session: cryptoudp.Session(c.session.ID), Key: c.session.Key, Remote: netip.MustParseAddrPort(r.events),
		Timeout: time.Hour, QueueBytes: 64 << 20,
	}, time.Now()))
	c.running.Go(func() { c.flushUntil(ctx) })
	c.running.Go(func() {
		for buffer := make([]byte, 1500); ; {
			n, err := c.udp.Read(buffer)
			if err == nil {
				c.receive(cryptoudp.Path{Remote: netip.MustParseAddrPort(r.events)}, buffer[:n])
			} else if errors.Is(err, net.ErrClosed) {
				return
			}
		}
	})
	return c
}

// play logs in, attaches and waits for the snapshot.
func (r *rig) play(character uint64) *client {
	r.Helper()
	c := r.login(character)
	c.attach(0).expect("welcome", "end")
	return c
}

func (c *client) flushUntil(ctx context.Context) {
	for {
		c.mu.Lock()
		c.peer.Flush(time.Now(), func(to cryptoudp.Path, datagram []byte) {
			if to.Tunnel {
				_, _ = c.feed.conn.Write(must(c.feed.cipher.Seal(nil, wire.FrameDatagram, datagram)))
			} else {
				c.last = bytes.Clone(datagram)
				_, _ = c.udp.Write(datagram)
			}
		})
		wait := time.Until(c.peer.Deadline())
		if c.peer.Finished(time.Now()) {
			wait = time.Hour
		}
		c.mu.Unlock()
		select {
		case <-c.wake:
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

// do runs f under the client's lock, and then lets the Peer act.
func (c *client) do(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func locked[T any](c *client, read func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return read()
}

func (c *client) receive(from cryptoudp.Path, datagram []byte) {
	c.do(func() {
		_ = c.peer.Receive(time.Now(), from, datagram, func(channel uint8, message []byte) {
			if v := (verdict{channel: channel}); v.Parse(message) == nil {
				c.verdicts = append(c.verdicts, v)
			}
		})
	})
}

// send gives each event the next Ref, and sends them together.
func (c *client) send(channel uint8, list ...events.Event) {
	c.do(func() {
		for _, event := range list {
			c.refs++
			event.Ref = c.refs
			if err := c.peer.Send(channel, wire.AppendEvent(nil, &event)); err != nil {
				c.rig.Error(err)
			}
		}
	})
}

func steps(n int) []events.Event { return slices.Repeat([]events.Event{{Kind: events.KindWalk}}, n) }

func lines(n int) []events.Event {
	return slices.Repeat([]events.Event{{Kind: events.KindTalk, Text: "hello"}}, n)
}

func (c *client) awaitVerdicts(n int) []verdict {
	c.rig.Helper()
	c.rig.await("verdicts", func() bool { return locked(c, func() bool { return len(c.verdicts) >= n }) })
	return locked(c, func() []verdict { return slices.Clone(c.verdicts) })
}

// outcomes waits for n verdicts, and counts them by reason; "" is accepted.
func (c *client) outcomes(n int) map[string]int {
	c.rig.Helper()
	counts := map[string]int{}
	for _, v := range c.awaitVerdicts(n) {
		counts[v.Reason]++
	}
	return counts
}

func (c *client) stats() cryptoudp.Stats { return locked(c, c.peer.Stats) }

// awaitClose waits for the server's CLOSE.
func (c *client) awaitClose(want cryptoudp.Reason) cryptoudp.Stats {
	c.rig.Helper()
	c.rig.await("CLOSE", func() bool { return c.stats().ClosedByPeer })
	equal(c.rig, "reason", c.stats().Reason, want)
	return c.stats()
}

func readFrame(conn net.Conn) wire.Frame {
	frame := make([]byte, 4)
	if _, err := io.ReadFull(conn, frame); err != nil {
		return nil
	}
	frame = append(frame, make([]byte, int(frame[2])<<8|int(frame[3]))...)
	if _, err := io.ReadFull(conn, frame[4:]); err != nil {
		return nil
	}
	return frame
}

// greet connects and sends an ATTACH.
func (r *rig) greet(host *testnet.Host, session gateway.Session, lastNotice uint32) (net.Conn, *wire.FeedCipher) {
	conn := r.dial(host, "tcp", r.feed)
	var random [16]byte
	must(rand.Read(random[:]))
	cipher, attach, err := wire.Attach(readFrame(conn), session.ID, session.Key, random, lastNotice)
	if err != nil {
		r.Fatal(err)
	}
	must(conn.Write(attach))
	return conn, cipher
}

func (c *client) attach(lastNotice uint32) *feed {
	f := &feed{owner: c}
	f.conn, f.cipher = c.rig.greet(c.host, c.session, lastNotice)
	c.do(func() {
		c.feed = f
		c.peer.SetTunnel(time.Now(), true)
	})
	c.running.Go(f.read)
	return f
}

func (f *feed) read() {
	c := f.owner
	defer f.conn.Close()
	defer c.do(func() {
		if f.ended = true; c.feed == f {
			c.peer.SetTunnel(time.Now(), false)
		}
	})
	for {
		frame := readFrame(f.conn)
		if frame == nil || frame.Command() == wire.FrameRefused {
			return
		}
		c.reading.Lock()
		plain := must(f.cipher.Open(frame))
		c.reading.Unlock()
		if frame.Command() == wire.FrameDatagram {
			c.receive(cryptoudp.Path{Tunnel: true}, plain)
		} else {
			c.do(func() { f.frames, f.records = append(f.frames, plain), append(f.records, describe(plain)...) })
		}
	}
}

// describe panics unless the data is whole records.
func describe(data []byte) (words []string) {
	for len(data) > 0 {
		record, rest, err := wire.SplitRecord(data)
		var (
			line   wire.Talk
			notice wire.Notice
			gap    wire.NoticeGap
		)
		switch data = must(rest, err); record.Kind {
		case wire.RecordWelcome:
			words = append(words, "welcome")
		case wire.RecordSnapshotEnd:
			words = append(words, "end")
		case wire.RecordTalk:
			words = append(words, strings.TrimRight(must(&line, line.Parse(record)).Text, "."))
		case wire.RecordNotice:
			words = append(words, fmt.Sprint("notice ", must(&notice, notice.Parse(record)).Number))
		case wire.RecordNoticeGap:
			words = append(words, fmt.Sprint("gap ", must(&gap, gap.Parse(record)).Through))
		}
	}
	return words
}

func notices(first, last int) (words []string) {
	for n := first; n <= last; n++ {
		words = append(words, fmt.Sprint("notice ", n))
	}
	return words
}

// expect takes the next records off the feed.
func (f *feed) expect(want ...string) {
	c := f.owner
	c.rig.Helper()
	c.rig.await("records", func() bool { return locked(c, func() bool { return len(f.records) >= len(want) }) })
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range want {
		equal(c.rig, fmt.Sprint("record ", i), f.records[i], want[i])
	}
	f.records = f.records[len(want):]
}

func (f *feed) unread() []string {
	return locked(f.owner, func() []string { return slices.Clone(f.records) })
}

func (f *feed) worldFrames() [][]byte {
	return locked(f.owner, func() [][]byte { return slices.Clone(f.frames) })
}

func (f *feed) awaitEnd() {
	f.owner.rig.Helper()
	f.owner.rig.await("the feed's end", func() bool { return locked(f.owner, func() bool { return f.ended }) })
}

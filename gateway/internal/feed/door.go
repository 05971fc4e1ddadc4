package feed

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/gateway/internal/counters"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Host is the sessions that a Door's connections attach to. Its methods are
// called from many goroutines.
type Host interface {
	Key(session uint64) (key [16]byte, known bool)
	// Attach offers a connection that has proved its session. If it returns
	// true, Lost follows some time.
	Attach(c *Conn, lastNotice uint32) bool
	// Tunnelled passes a datagram, which is valid until it returns.
	Tunnelled(c *Conn, datagram []byte)
	// Received passes a WebSocket's message, which is valid until it returns.
	// It reports false if there is no room for it now.
	Received(c *Conn, message Message) bool
	// Drained says that a slow connection has caught up.
	Drained(c *Conn)
	Lost(c *Conn)
}

// Door accepts the feed's connections.
type Door struct {
	host   Host
	log    *slog.Logger
	counts *counters.Set
	lobby  lobby

	limit    int          // of connections, in the lobby or attached
	attached atomic.Int64 // until closed, which may be after their sessions end

	pending          atomic.Int64 // bytes queued on all connections
	readers, writers sync.WaitGroup
	open             context.Context // when it ends, every connection is closed
	closeAll         context.CancelFunc
}

// NewDoor returns a Door that has no connections yet, and will hold at most limit.
func NewDoor(host Host, limit int, counts *counters.Set, log *slog.Logger) *Door {
	d := &Door{host: host, limit: limit, log: log, counts: counts, lobby: lobby{origins: map[netip.Addr]*origin{}}}
	d.open, d.closeAll = context.WithCancel(context.Background())
	return d
}

// Pending returns the bytes that wait for slow readers.
func (d *Door) Pending() int { return int(d.pending.Load()) }

// Serve accepts until ctx ends, when it returns nil, or someone else closes the
// listener. It closes the listener.
func (d *Door) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	complain, pause := rate.Sometimes{Interval: time.Minute}, minAcceptPause
	for {
		socket, err := listener.Accept()
		switch {
		case err == nil:
			pause = minAcceptPause
			d.admit(socket)
			continue
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		}
		d.counts.Add(counters.FeedAccept, 1)
		complain.Do(func() {
			d.log.Warn("cannot accept feed connections; if files have run out, raise LimitNOFILE or ulimit -n", "error", err)
		})
		// Descriptors have most likely run out, and idle connections must not hold the last.
		if d.evict(idleAge) {
			pause = minAcceptPause
		}
		select {
		case <-time.After(pause):
			pause = min(2*pause, maxAcceptPause)
		case <-ctx.Done():
			return nil
		}
	}
}

// Close gives finished connections at most grace to deliver their last frames,
// closes all, and waits. Serve must have returned, and nothing may write any more.
func (d *Door) Close(grace time.Duration) {
	for d.lobby.evict(0) {
	}
	defer d.closeAll()
	defer time.AfterFunc(grace, d.closeAll).Stop()
	d.readers.Wait()
	d.writers.Wait()
}

func (d *Door) evict(minAge time.Duration) bool {
	evicted := d.lobby.evict(minAge)
	if evicted {
		d.counts.Add(counters.FeedEvicted, 1)
	}
	return evicted
}

func (d *Door) admit(socket net.Conn) {
	w, waiting := d.lobby.enter(socket)
	if waiting > min(maxWaiting, d.limit-int(d.attached.Load())) {
		d.evict(0)
	}
	d.counts.Add(counters.Waiting, 1)
	d.readers.Go(func() {
		defer d.counts.Add(counters.Waiting, -1)
		r := &reader{socket: socket}
		c, lastNotice, refusal := d.greet(r)
		if !d.lobby.leave(w) {
			return
		}
		d.attached.Add(1)
		if c == nil {
			d.counts.Add(refusal, 1)
		}
		if c == nil || socket.SetDeadline(time.Time{}) != nil || !d.host.Attach(c, lastNotice) {
			socket.Close()
			d.attached.Add(-1)
			return
		}
		// Deriving keys has grown this goroutine's stack. A new one parks on a small stack.
		d.readers.Go(func() { d.read(c, r) })
	})
}

// greet runs the handshake. If there is no Conn, the counter says why.
func (d *Door) greet(r *reader) (c *Conn, lastNotice uint32, refusal counters.Counter) {
	var random [16]byte
	_, _ = rand.Read(random[:]) // never fails
	_ = r.socket.SetDeadline(time.Now().Add(attachTimeout))
	if _, err := r.socket.Write(wire.AppendHello(nil, random)); err != nil {
		return nil, 0, counters.FeedUnattached
	}
	frame, err := r.next()
	if err != nil && !errors.Is(err, wire.ErrMalformed) {
		return nil, 0, counters.FeedUnattached
	}
	session, ok := frame.Session()
	if !ok {
		return nil, 0, counters.FeedMalformed
	}
	key, known := d.host.Key(session)
	if !known {
		_, _ = r.socket.Write(wire.AppendRefused(nil)) // it is closed either way
		return nil, 0, counters.FeedRefused
	}
	cipher, lastNotice, err := wire.Accept(frame, key, random)
	if err != nil {
		return nil, 0, counters.FeedForged
	}
	return newConn(d, r.socket, session, cipher), lastNotice, 0
}

// read passes on tunnelled datagrams until the connection ends.
func (d *Door) read(c *Conn, r *reader) {
	defer d.attached.Add(-1)
	defer d.host.Lost(c)
	defer c.Close()
	defer context.AfterFunc(d.open, c.Close)()
	pace := rate.NewLimiter(clientFramesPerSecond, clientFrameBurst)
	for {
		frame, err := r.next()
		if errors.Is(err, wire.ErrMalformed) {
			d.counts.Add(counters.FeedMalformed, 1)
		}
		if err != nil || !d.pass(c, frame) {
			return
		}
		if !pace.Allow() && pace.Wait(d.open) != nil {
			return
		}
	}
}

// pass skips a sealed frame whose command it does not know, so that the protocol can grow.
func (d *Door) pass(c *Conn, frame wire.Frame) bool {
	datagram, err := c.cipher.Open(frame)
	if err != nil {
		d.counts.Add(counters.FeedForged, 1)
		return false
	}
	if frame.Command() == wire.FrameDatagram {
		d.host.Tunnelled(c, datagram)
	}
	return true
}

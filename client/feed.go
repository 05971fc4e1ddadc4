package client

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// firstFeedBuffer holds a usual tick's frame. The buffer grows to fit the largest.
const firstFeedBuffer = 4 << 10

var errRefused = errors.New("the server does not know the session")

// keepFeed attaches a feed once the game has entered, and again whenever it ends.
func (s *session) keepFeed(ctx context.Context) {
	c := s.client
	select {
	case <-ctx.Done():
		return
	case <-c.entering:
	}
	waits := backoff{first: firstFeedWait, last: lastFeedWait}
	for {
		began := time.Now()
		err := s.runFeed(ctx)

		c.mu.Lock()
		now := time.Now()
		if s.tunnel == nil && ctx.Err() == nil {
			c.feedErr = fmt.Errorf("not the feed at %s: %w", oneLine(s.grant.feed), err)
		} else if s.tunnel != nil && now.Sub(began) > lastFeedWait {
			waits.reset()
		}
		if errors.Is(err, errRefused) && s.refusedAt.IsZero() {
			s.refusedAt = now
		}
		s.feed, s.tunnel, c.mirror.snapshot = nil, nil, nil
		s.peer.SetTunnel(now, false)
		over := s.peer.State() == cryptoudp.Disconnected
		c.notify()
		c.mu.Unlock()

		s.kick()
		if over || !pause.For(ctx, waits.next()) {
			return
		}
	}
}

// suspectFeed gives up on the feed unless it shows life very soon.
func (s *session) suspectFeed() {
	if s.feed != nil {
		_ = s.feed.SetReadDeadline(time.Now().Add(feedSuspicion))
	}
}

// runFeed serves one connection until it fails.
func (s *session) runFeed(ctx context.Context) error {
	conn, err := s.dial(ctx, "tcp", s.grant.feed)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() {
		<-ctx.Done()
		_ = conn.Close()
	})

	frames := frameReader{conn: conn, buffer: make([]byte, firstFeedBuffer)}
	cipher, err := s.attach(&frames)
	if err != nil {
		return err
	}
	tunnel := make(chan []byte, tunnelBacklog)
	running.Go(func() {
		defer cancel()
		writeTunnel(ctx, conn, cipher, tunnel)
	})
	for {
		frame, err := frames.next()
		if err != nil {
			return err
		}
		if frame.Command() == wire.FrameRefused {
			return errRefused
		}
		plain, err := cipher.Open(frame)
		if err != nil {
			return err
		}
		if err := s.takeFrame(frame, plain, conn, tunnel); err != nil {
			return err
		}
		if frame.Command() == wire.FrameDatagram {
			s.receive(cryptoudp.Path{Tunnel: true}, plain)
		}
	}
}

func (s *session) attach(frames *frameReader) (*wire.FeedCipher, error) {
	hello, err := frames.next()
	if err != nil {
		return nil, err
	}
	var random [16]byte
	_, _ = rand.Read(random[:]) // it never fails
	s.client.mu.Lock()
	lastNotice := s.client.mirror.lastNotice
	s.client.mu.Unlock()
	cipher, frame, err := wire.Attach(hello, uint64(s.grant.session), s.grant.key, random, lastNotice)
	if err != nil {
		return nil, err
	}
	_, err = frames.conn.Write(frame)
	return cipher, err
}

// takeFrame handles an authenticated frame. The first one shows that the feed has attached.
func (s *session) takeFrame(frame wire.Frame, plain []byte, conn net.Conn, tunnel chan []byte) error {
	c := s.client
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if s.tunnel != tunnel {
		s.feed, s.tunnel, s.refusedAt, c.feedErr = conn, tunnel, time.Time{}, nil
		host, _, _ := net.SplitHostPort(s.grant.feed)
		s.reached[host] = addressOf(conn.RemoteAddr()).Addr()
		s.peer.SetTunnel(now, true)
		c.stats.Feeds++
		s.kick()
	}
	c.stats.FeedBytes += uint64(len(frame))
	if frame.Command() != wire.FrameWorld || len(plain) == 0 {
		return nil
	}
	defer c.notify()
	return c.mirror.readFrame(now, plain)
}

func writeTunnel(ctx context.Context, conn net.Conn, cipher *wire.FeedCipher, datagrams <-chan []byte) {
	var frame []byte
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case datagram := <-datagrams:
			if frame, err = cipher.Seal(frame[:0], wire.FrameDatagram, datagram); err == nil {
				_, err = conn.Write(frame)
			}
		}
	}
}

// frameReader splits a connection into frames.
type frameReader struct {
	conn   net.Conn
	buffer []byte
	unread []byte // within buffer
}

// next returns a frame that is valid until the next call.
func (r *frameReader) next() (wire.Frame, error) {
	for {
		frame, rest, err := wire.SplitFrame(r.unread)
		if r.unread = rest; frame != nil || err != nil {
			return frame, err
		}
		if len(rest) == len(r.buffer) {
			r.buffer = make([]byte, min(2*len(rest), wire.MaxFrame))
		}
		kept := copy(r.buffer, rest)
		_ = r.conn.SetReadDeadline(time.Now().Add(feedSilence))
		n, err := r.conn.Read(r.buffer[kept:])
		if r.unread = r.buffer[:kept+n]; n == 0 && err != nil {
			return nil, err
		}
	}
}

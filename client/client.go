package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// Client connects one player to a world, and logs in again by itself when a session is lost.
// Close it, or log it off, to free its goroutines and sockets.
type Client struct {
	dial  func(ctx context.Context, network, address string) (net.Conn, error)
	gate  *gate
	relay func(wire.Record)  // if set, there is no gate or session; see newRelayed
	abort context.CancelFunc // ends run without waiting for the server
	done  chan struct{}      // closed once run has ended

	mu      sync.Mutex
	changed chan struct{} // closed to wake those who wait; nil if nobody does
	mirror  *mirror
	session *session // nil between sessions
	token   string
	who     login.Who
	stats   Stats

	entering chan struct{} // closed by Enter
	feedErr  error         // why the last feed did not attach, until one does
	leaving  bool
	err      error // why the client has closed for good

	open     map[uint32]*Ticket
	lastRef  uint32
	round    uint64    // see awaited
	unjudged int       // the events of that round that still lack a verdict
	nextStep time.Time // the earliest time for a walk's next step
	striding bool      // the last step was not a stop
}

// Connect logs in and enters the world. See [Login] and [Client.Enter].
func Connect(ctx context.Context, cfg Config) (*Client, error) {
	c, err := Login(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if err := c.Enter(ctx); err != nil {
		c.abort()
		<-c.done
		return nil, err
	}
	return c, nil
}

// Login starts a session and keeps it alive, but leaves the player outside the
// world, so that a game can load first. If the server is full or busy it waits
// as asked, until ctx's deadline or, without one, for 30 s. The context bounds
// only the call. The password is not kept.
func Login(ctx context.Context, cfg Config) (*Client, error) {
	if err := cfg.complete(); err != nil {
		return nil, err
	}
	gate, err := newGate(cfg)
	if err != nil {
		return nil, err
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	granted, err := gate.admit(ctx, firstAttempt(&cfg))
	if err != nil {
		return nil, err
	}
	c := &Client{
		dial: cfg.Dial, gate: gate, done: make(chan struct{}), entering: make(chan struct{}),
		mirror: newMirror(cfg.PlayoutDelay, cfg.AdaptivePlayout, cfg.HoldSteps), open: map[uint32]*Ticket{},
	}
	first, err := c.begin(granted)
	if err != nil {
		return nil, err
	}
	life, abort := context.WithCancel(context.WithoutCancel(ctx))
	c.abort = abort
	go c.run(life, first)
	return c, nil
}

func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, defaultPatience)
}

// Enter puts the player in the world, and returns once they see it. It retries failed connections until
// ctx's deadline or, without one, for 30 s, and then fails with ErrUnreachable. After that the client
// keeps trying, until it is closed.
func (c *Client) Enter(ctx context.Context) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !isClosed(c.entering) {
		close(c.entering)
	}
	for {
		if err := c.ready(); !errors.Is(err, ErrNotInWorld) {
			return err
		}
		if err := c.wait(ctx, nil); err != nil {
			cause := cmp.Or(c.feedErr, errors.New("the server did not show the world"))
			return fmt.Errorf("%w (the login worked, but %w; %w)", ErrUnreachable, cause, err)
		}
	}
}

// wait gives up the lock until something changes, or the alarm rings.
func (c *Client) wait(ctx context.Context, alarm <-chan time.Time) error {
	if c.changed == nil {
		c.changed = make(chan struct{})
	}
	changed := c.changed
	c.mu.Unlock()
	defer c.mu.Lock()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-changed:
	case <-alarm:
	}
	return nil
}

func (c *Client) notify() {
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

// Poll returns the next happening, if one is due. It never waits.
func (c *Client) Poll() (Happening, bool) {
	c.look()
	defer c.mu.Unlock()
	return c.mirror.playout.queue.pop()
}

// Next waits for the next happening. It fails when ctx ends, and with ErrClosed
// once the final Closed has been taken.
func (c *Client) Next(ctx context.Context) (Happening, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for p := &c.mirror.playout; ctx.Err() == nil; {
		p.advance(time.Now())
		if h, ok := p.queue.pop(); ok {
			return h, nil
		}
		if c.err != nil {
			return nil, c.err
		}
		var alarm <-chan time.Time
		if len(p.cues) > 0 {
			alarm = time.After(time.Until(p.cues[0].due))
		}
		_ = c.wait(ctx, alarm) // the loop's condition sees it
	}
	return nil, ctx.Err()
}

// Token returns the login token. Given as [Config.Token], it logs this player in again without the password.
// Keep it as secret as a password.
func (c *Client) Token() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.token
}

// Done is closed once the client has closed for good, and its goroutines have ended.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err is nil until the client has closed for good, and then ErrClosed with the cause.
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Logoff delivers the events already sent, waits for their verdicts, and leaves.
// It gives up when ctx ends, or after 8 s, and then returns ErrUnreachable. Either way
// the client is closed, and its last happenings can still be taken.
func (c *Client) Logoff(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, logoffTimeout)
	defer cancel()
	c.mu.Lock()
	c.leaving = true
	c.mirror.avatar.endWalk("the player logged off")
	s := c.session
	c.mu.Unlock()
	if s != nil {
		s.kick()
		select {
		case <-c.done:
		case <-ctx.Done():
		}
	}
	c.abort()
	<-c.done
	if s != nil && !c.Stats().ClosedByPeer {
		return unconfirmedLogoff{ctx.Err()}
	}
	return nil
}

// Close is Logoff with a limit of 2 s. It may be called more than once.
func (c *Client) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	return c.Logoff(ctx)
}

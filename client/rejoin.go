package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/protocol/login"
)

// reasonRefused is the client's own word for a session that the server does not know.
const reasonRefused = "refused"

// run plays one session after another, until one ends for good or ctx does.
func (c *Client) run(ctx context.Context, s *session) {
	defer close(c.done)
	defer c.abort()
	var away absence
	for {
		began := time.Now()
		if final := c.end(s.run(ctx)); final {
			return
		}
		away.afterSession(time.Since(began))
		var closed Closed
		if s, closed = c.rejoin(ctx, &away, s.grant); s == nil {
			c.end(closed)
			return
		}
	}
}

// begin makes a session the current one.
func (c *Client) begin(granted grant) (*session, error) {
	s, err := newSession(c, granted)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session, c.token, c.who, c.stats.LoginError = s, granted.token, granted.who, nil
	c.stats.Sessions++
	return s, nil
}

// end tells the game that a session, or the wait for one, is over.
func (c *Client) end(closed Closed) (final bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.notify()
	if c.session != nil {
		c.stats.Stats = c.session.peerStats()
	}
	c.session, c.striding = nil, false
	now := time.Now()
	c.mirror.endSession(now)
	c.abandon(now)
	if c.leaving && !closed.Final {
		closed = Closed{Reason: cryptoudp.ReasonLogoff.String(), Final: true}
	}
	c.mirror.tell(now, closed)
	if closed.Final {
		c.err = closedError(closed)
	}
	return closed.Final
}

// rejoin logs in by token until that works, or says why it never will. It uses
// no password, and names the login that it returns to, so that the server can
// refuse a client that was kicked or replaced while it was cut off.
func (c *Client) rejoin(ctx context.Context, away *absence, last grant) (*session, Closed) {
	defer c.gate.http.CloseIdleConnections()
	for wait := away.pause(0, 0); pause.For(ctx, wait); {
		began := time.Now()
		granted, err := c.gate.try(ctx, attempt{Request: login.Request{Token: last.token, ReturnTo: last.login}, hurried: away.hurried()})
		if err == nil {
			var s *session
			if s, err = c.begin(granted); err == nil {
				return s, Closed{}
			}
		}
		switch {
		case errors.Is(err, ErrBanned):
			return nil, Closed{Reason: cryptoudp.ReasonBanned.String(), Detail: detailOf(err), Final: true}
		case errors.Is(err, errKicked):
			return nil, Closed{Reason: cryptoudp.ReasonKicked.String(), Detail: detailOf(err), Final: true}
		case errors.Is(err, errReplaced):
			return nil, Closed{Reason: cryptoudp.ReasonReplaced.String(), Final: true}
		case errors.Is(err, ErrBadToken), errors.Is(err, ErrWrongPassword):
			return nil, Closed{Reason: login.BadToken, Final: true}
		case errors.Is(err, ErrWrongProtocol) && !fromStranger(err):
			return nil, Closed{Reason: cryptoudp.ReasonProtocolError.String(), Detail: detailOf(err), Final: true}
		}
		wait = away.pause(time.Since(began), retryAfter(err))
		c.mu.Lock()
		c.stats.LoginError = err
		c.mu.Unlock()
	}
	return nil, Closed{Reason: cryptoudp.ReasonLogoff.String(), Final: true}
}

func closedError(closed Closed) error {
	var cause error
	switch closed.Reason {
	case cryptoudp.ReasonLogoff.String():
		cause = errors.New("the player logged off")
	case cryptoudp.ReasonReplaced.String():
		cause = errReplaced
	case cryptoudp.ReasonKicked.String():
		cause = errKicked
	case cryptoudp.ReasonBanned.String():
		cause = ErrBanned
	case cryptoudp.ReasonProtocolError.String():
		cause = ErrWrongProtocol
	case login.BadToken:
		cause = ErrBadToken
	default:
		cause = errors.New(closed.Reason)
	}
	return fmt.Errorf("%w: %w", ErrClosed, explanation{cause, closed.Detail})
}

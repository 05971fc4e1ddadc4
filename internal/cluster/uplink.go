package cluster

import (
	"context"
	"errors"
	"sync"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/pause"
)

// Uplink is a gateway's way to whichever manager holds the lease. To the gateway
// it is one link that only Close breaks. When the link to a manager breaks, the Uplink
// closes that link's sessions as a restart, as the manager would, and dials again.
type Uplink struct {
	node    *Node
	receive func(*link.Down)
	done    chan struct{}
	close   sync.Once

	mu      sync.Mutex
	end     *gatewayEnd               // nil between links
	joined  map[link.Session]struct{} // on end, and not yet Closed
	problem error
}

// Uplink returns a link that has no manager until Run finds one.
func (n *Node) Uplink() *Uplink {
	return &Uplink{node: n, done: make(chan struct{}), problem: errors.New("the gateway has yet to reach the manager")}
}

// Listen is called once, before Run.
func (u *Uplink) Listen(receive func(*link.Down)) { u.receive = receive }

// Done is closed by Close.
func (u *Uplink) Done() <-chan struct{} { return u.done }

// Close ends Run, after the batches already sent.
func (u *Uplink) Close() { u.close.Do(func() { close(u.done) }) }

// Err is nil until Close.
func (u *Uplink) Err() error {
	select {
	case <-u.done:
		return link.ErrClosed
	default:
		return nil
	}
}

// Problem tells why there is no link to a manager, and is nil while there is one.
func (u *Uplink) Problem() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.problem
}

// Send passes a batch to the manager. A later manager ignores the inputs of an
// earlier one's sessions, as it does those of any session that has not joined.
func (u *Uplink) Send(batch *link.Up) {
	var refused []link.Closed
	u.mu.Lock()
	end := u.end
	for i := range batch.Inputs {
		switch in := &batch.Inputs[i]; {
		case in.Kind != link.Join:
		case end == nil:
			refused = append(refused, orphaned(in.Session))
		default:
			u.joined[in.Session] = struct{}{}
		}
	}
	u.mu.Unlock()
	if end != nil {
		end.Send(batch)
	} else if refused != nil {
		u.receive(&link.Down{Closed: refused})
	}
}

func orphaned(session link.Session) link.Closed {
	return link.Closed{Session: session, Reason: cryptoudp.ReasonRestart, Text: "the server is restarting"}
}

func (u *Uplink) hear(batch *link.Down) {
	if len(batch.Closed) > 0 {
		u.mu.Lock()
		for _, closed := range batch.Closed {
			delete(u.joined, closed.Session)
		}
		u.mu.Unlock()
	}
	u.receive(batch)
}

// Run keeps a link to the manager until Close.
func (u *Uplink) Run() {
	ctx, cancel := context.WithCancel(u.node.ctx)
	var closing sync.WaitGroup
	defer closing.Wait()
	closing.Go(func() {
		defer cancel()
		select {
		case <-u.done:
		case <-ctx.Done():
		}
	})
	for logged := ""; ctx.Err() == nil; pause.For(ctx, retryPause) {
		err := u.serve(ctx)
		if ctx.Err() != nil || err == nil {
			logged = ""
			continue
		}
		u.mu.Lock()
		u.problem = err
		u.mu.Unlock()
		if err.Error() != logged {
			logged = err.Error()
			u.node.cfg.Log.Warn("no manager; logins wait", "error", err)
		}
	}
}

// serve dials, and returns nil once the link that it made has broken.
func (u *Uplink) serve(ctx context.Context) error {
	holder, err := u.node.readHolder(ctx)
	if err != nil {
		return err
	}
	end, manager, err := u.node.dial(ctx, holder)
	if err != nil {
		return err
	}
	end.Listen(u.hear)
	u.mu.Lock()
	u.end, u.joined, u.problem = end, map[link.Session]struct{}{}, nil
	u.mu.Unlock()
	u.node.cfg.Log.Info("joined the manager", "manager", manager)

	linked, unlink := context.WithCancel(ctx)
	var following sync.WaitGroup
	defer following.Wait()
	defer unlink()
	following.Go(func() { u.followLease(linked, holder.ID, end) })
	<-end.Done()
	if sessions := u.orphan(); ctx.Err() == nil && (sessions > 0 || !errors.Is(end.Err(), link.ErrClosed)) {
		u.node.cfg.Log.Warn("the link to the manager broke; its players will return by token", "manager", manager, "players", sessions, "error", end.Err())
	}
	return nil
}

// followLease leaves a manager that another has replaced. One that is cut off
// from the database alone cannot know that, and would keep its players.
func (u *Uplink) followLease(ctx context.Context, linked string, end *gatewayEnd) {
	for pause.For(ctx, 2*u.node.timing.heartbeat) {
		if holder, err := u.node.readHolder(ctx); err == nil && holder.ID != "" && holder.ID != linked {
			end.fail(causeClosed, errors.New("another manager has taken the lease"))
			return
		}
	}
	end.Close()
}

// orphan closes the sessions of a link that has broken, and counts them.
func (u *Uplink) orphan() int {
	u.mu.Lock()
	var batch link.Down
	for session := range u.joined {
		batch.Closed = append(batch.Closed, orphaned(session))
	}
	u.end, u.joined, u.problem = nil, nil, errors.New("the link to the manager broke")
	u.mu.Unlock()
	u.receive(&batch)
	return len(batch.Closed)
}

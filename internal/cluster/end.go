package cluster

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/internal/link"
)

// batch is a pointer to a link.Up or a link.Down.
type batch[T any] interface {
	*T
	Append([]byte) []byte
	Parse([]byte) error
}

// lengthBytes go before each batch in a link's stream.
const lengthBytes = 4

// end is one side of a link over NATS. Send encodes a batch into a queue, which
// one goroutine publishes, so that batches sent close together share a message.
type end[Out, In any, O batch[Out], I batch[In]] struct {
	node    *Node
	receive atomic.Pointer[func(*In)]
	opened  time.Time
	heard   atomic.Int64 // since opened; 0 until the other side has spoken
	wake    chan struct{}
	done    chan struct{}

	mu      sync.Mutex
	queue   []byte
	err     error
	orderly bool // Close broke the link, so the queue still goes out

	// These belong to the subscription's goroutine.
	pieces  joiner
	partial []byte
	in      In
}

type (
	gatewayEnd = end[link.Up, link.Down, *link.Up, *link.Down]
	managerEnd = end[link.Down, link.Up, *link.Down, *link.Up]
)

// open starts an end. If told to wait, it sends nothing until it hears from the other
// side, which proves that the other side has subscribed.
func (e *end[Out, In, O, I]) open(n *Node, conn *nats.Conn, ours, theirs string, waits bool) error {
	e.node, e.opened, e.wake, e.done = n, time.Now(), make(chan struct{}, 1), make(chan struct{})
	subscription, err := conn.Subscribe(ours, e.hear)
	if err != nil {
		return err
	}
	n.counters.links.Add(1)
	started := n.background(func() {
		var publishing sync.WaitGroup
		publishing.Go(func() { e.publish(&splitter{conn: conn, subject: theirs, bounce: ours}, waits) })
		e.watch()
		publishing.Wait()
		_ = subscription.Unsubscribe() // fails only if the connection has closed
	})
	if !started {
		e.Close()
		return e.Err()
	}
	return nil
}

func (e *end[Out, In, O, I]) Listen(receive func(*In)) { e.receive.Store(&receive) }

func (e *end[Out, In, O, I]) Done() <-chan struct{} { return e.done }

func (e *end[Out, In, O, I]) Err() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.err
}

func (e *end[Out, In, O, I]) Close() { e.fail(causeClosed, link.ErrClosed) }

func (e *end[Out, In, O, I]) fail(c cause, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.err == nil {
		e.err, e.orderly = err, c == causeClosed
		e.node.counters.links.Add(-1)
		e.node.counters.breaks[c].Add(1)
		close(e.done)
	}
}

var scratchPool = sync.Pool{New: func() any { return new([]byte) }}

func (e *end[Out, In, O, I]) Send(b *Out) {
	// Zones encode in parallel, and take the lock only to copy the result.
	scratch := scratchPool.Get().(*[]byte)
	defer scratchPool.Put(scratch)
	*scratch = O(b).Append((*scratch)[:0])

	e.mu.Lock()
	fits := len(e.queue)+lengthBytes+len(*scratch) <= e.node.queueLimit
	if fits && e.err == nil {
		e.queue = append(binary.BigEndian.AppendUint32(e.queue, uint32(len(*scratch))), *scratch...)
	}
	e.mu.Unlock()
	if !fits {
		e.fail(causeBacklog, fmt.Errorf("more than %d MiB were waiting to be sent to NATS", e.node.queueLimit>>20))
	}
	e.signal()
}

func (e *end[Out, In, O, I]) signal() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// publish sends the queue whenever it is woken; an empty one is a heartbeat.
// Its last piece tells the other side that the link is over.
func (e *end[Out, In, O, I]) publish(out *splitter, waits bool) {
	var sending []byte
	for over := false; !over; {
		e.mu.Lock()
		if over = e.err != nil; over && !e.orderly {
			e.queue = nil
		}
		speaks := !waits || e.heard.Load() != 0
		if speaks || over {
			sending, e.queue = e.queue, sending[:0]
		}
		e.mu.Unlock()
		if speaks || over {
			bytes, err := out.send(sending, over)
			if e.node.counters.bytesOut.Add(uint64(bytes)); err != nil {
				e.fail(causeNATS, ErrAway)
				return
			}
		}
		if cap(sending) > keepBytes {
			sending = nil
		}
		if !over {
			select {
			case <-e.wake:
			case <-e.done:
			}
		}
	}
}

// watch keeps the heartbeat until the link breaks. It is apart from publish,
// which a NATS server that has stopped reading can hold up.
func (e *end[Out, In, O, I]) watch() {
	t := e.node.timing
	beat := time.NewTicker(t.heartbeat)
	defer beat.Stop()
	for {
		select {
		case <-e.done:
			return
		case <-e.node.ctx.Done():
			e.Close()
		case <-beat.C:
			if time.Since(e.opened)-time.Duration(e.heard.Load()) > t.silence {
				e.fail(causeSilence, fmt.Errorf("nothing came from the other side for %s", t.silence))
			}
			e.signal()
		}
	}
}

func (e *end[Out, In, O, I]) hear(m *nats.Msg) {
	select {
	case <-e.done:
		return
	default:
	}
	e.node.counters.bytesIn.Add(uint64(len(m.Data)))
	data, last, err := e.pieces.take(m)
	if err == nil {
		if e.heard.Swap(int64(max(time.Since(e.opened), 1))) == 0 {
			e.signal()
		}
		err = e.deliver(data)
	}
	switch {
	case errors.Is(err, errNobody):
		e.fail(causeGone, errors.New("the other side has left NATS"))
	case errors.Is(err, errGap):
		e.fail(causeGap, err)
	case err != nil:
		e.fail(causeMalformed, err)
	case last:
		e.Close()
	}
}

// deliver passes on the batches that data completes.
func (e *end[Out, In, O, I]) deliver(data []byte) error {
	joined := len(e.partial) > 0
	if joined {
		e.partial = append(e.partial, data...)
		data = e.partial
	}
	whole := len(data)
	for len(data) >= lengthBytes {
		size := binary.BigEndian.Uint32(data)
		if size > maxQueued {
			return errMalformed
		}
		if len(data) < lengthBytes+int(size) {
			break
		}
		receive := e.receive.Load()
		if receive == nil || I(&e.in).Parse(data[lengthBytes:lengthBytes+size]) != nil {
			return link.ErrMalformed
		}
		(*receive)(&e.in)
		data = data[lengthBytes+size:]
	}
	if !joined || len(data) < whole {
		if cap(e.partial) > keepBytes {
			e.partial = nil
		}
		e.partial = append(e.partial[:0], data...)
	}
	return nil
}

// Package logqueue stands between a server and its log, so that nothing waits for
// the log's reader. Lines that the log cannot take are dropped and counted.
//
// Any goroutine may use a Queue. It writes from one goroutine of its own, which
// runs only while lines wait.
package logqueue

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// MaxLines is several times the burst that scripts may log at a start.
	MaxLines = 4096
	// Patience is how long a reader may take nothing before it is given up on.
	Patience = 2 * time.Second
	// maxFlush ends the wait for a reader that takes only a trickle.
	maxFlush = 10 * time.Second
)

// Queue holds the lines that wait for a log.
type Queue struct {
	log              slog.Handler
	written, dropped atomic.Uint64
	reported         uint64 // how many dropped lines have been reported; only the writing goroutine uses it

	mu      sync.Mutex
	waiting []line
	held    int           // those waiting, and those being written
	done    chan struct{} // closed as the writing goroutine ends; nil while there is none
}

type line struct {
	ctx    context.Context
	record slog.Record
	to     slog.Handler
}

// Queued is a handler that writes through a Queue, and so needs no second one.
type Queued interface {
	slog.Handler
	Queue() *Queue
}

// New returns a handler that never waits, and passes its lines on to log in order.
func New(log slog.Handler) Queued { return handler{log, &Queue{log: log}} }

// Dropped counts the lines that found the queue full, or that the log failed to write.
func (q *Queue) Dropped() uint64 { return q.dropped.Load() }

// Flush waits until the lines are written, unless the log is stuck or very slow.
func (q *Queue) Flush() {
	q.mu.Lock()
	done := q.done
	q.mu.Unlock()
	if done == nil {
		return
	}
	for range maxFlush / Patience {
		before := q.written.Load()
		select {
		case <-done:
			return
		case <-time.After(Patience):
		}
		if q.written.Load() == before {
			return
		}
	}
}

func (q *Queue) add(l line) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held == MaxLines {
		q.dropped.Add(1)
		return
	}
	q.waiting, q.held = append(q.waiting, l), q.held+1
	if q.done == nil {
		q.done = make(chan struct{})
		go q.write()
	}
}

func (q *Queue) write() {
	for batch := q.next(); len(batch) > 0; batch = q.next() {
		for _, l := range batch {
			if l.to.Handle(l.ctx, l.record) == nil {
				q.written.Add(1)
			} else {
				q.dropped.Add(1)
			}
		}
		// Room is made before the drops are reported. A line that is dropped during the report
		// then finds the queue refilled, and so is reported after the next batch.
		q.mu.Lock()
		q.held -= len(batch)
		q.mu.Unlock()
		q.report()
	}
}

// next takes the lines that wait. If there are none, the writing goroutine must end.
func (q *Queue) next() (batch []line) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if batch, q.waiting = q.waiting, nil; len(batch) == 0 {
		close(q.done)
		q.done = nil
	}
	return batch
}

func (q *Queue) report() {
	dropped := q.dropped.Load()
	if dropped == q.reported {
		return
	}
	r := slog.NewRecord(time.Now(), slog.LevelWarn, "the log was not being read; some lines were dropped", 0)
	r.Add("dropped", dropped-q.reported)
	if q.log.Handle(context.Background(), r) == nil {
		q.reported = dropped
	}
}

type handler struct {
	slog.Handler
	queue *Queue
}

func (h handler) Queue() *Queue { return h.queue }

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.queue}
}

// Handle keeps the record's values until they are written, so they must not change afterwards.
func (h handler) Handle(ctx context.Context, r slog.Record) error {
	h.queue.add(line{context.WithoutCancel(ctx), r.Clone(), h.Handler})
	return nil
}

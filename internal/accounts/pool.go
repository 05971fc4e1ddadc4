package accounts

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"
)

const (
	maxWorkers     = 8   // 19 MiB each, and fewer than the attempts that one client is allowed
	queuePerWorker = 128 // about as many hashes as fit in maxQueueWait
	maxQueueWait   = 5 * time.Second
	maxRetryAfter  = 30 * time.Second
)

// pool lets hashes use half of the processors, and leaves the rest to players
// who are already inside. Callers hash on their own goroutines.
type pool struct {
	slots  chan time.Time // one for each worker, holding the time at which its rest ends
	rests  bool           // with one processor, a worker rests for as long as it has worked
	places int

	mu       sync.Mutex
	queued   int
	bySource map[netip.Prefix]int
	typical  time.Duration // how long a hash holds a slot
	booked   time.Time     // the latest time at which a refused client was told to return
}

func newPool(processors int) *pool {
	workers := min(max(processors/2, 1), maxWorkers)
	p := &pool{
		slots:    make(chan time.Time, workers),
		rests:    processors == 1,
		places:   workers * queuePerWorker,
		bySource: map[netip.Prefix]int{},
		typical:  40 * time.Millisecond,
	}
	for range workers {
		p.slots <- time.Time{}
	}
	return p
}

// run calls work in its turn, or returns a [Later].
func (p *pool) run(ctx context.Context, source netip.Prefix, work func()) error {
	if !p.join(source) {
		return p.refusal()
	}
	defer p.leave(source)
	ctx, cancel := context.WithTimeout(ctx, maxQueueWait)
	defer cancel()
	var rested time.Time
	select {
	case rested = <-p.slots:
	case <-ctx.Done():
		return p.refusal()
	}
	defer func() { p.slots <- rested }()
	time.Sleep(time.Until(rested))

	start := time.Now()
	work()
	took := time.Since(start)
	if p.rests {
		rested = time.Now().Add(min(took, time.Second))
		took *= 2
	}
	p.mu.Lock()
	p.typical += (took - p.typical) / 16
	p.mu.Unlock()
	return nil
}

// join gives a source no more places than it leaves free, so that one address
// cannot keep the others out.
func (p *pool) join(source netip.Prefix) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bySource[source] >= p.places-p.queued {
		return false
	}
	p.queued++
	p.bySource[source]++
	return true
}

func (p *pool) leave(source netip.Prefix) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queued--
	if p.bySource[source]--; p.bySource[source] == 0 {
		delete(p.bySource, source)
	}
}

// refusal gives each client that is sent away a later time than the last, so a
// crowd returns at the pace at which it can be served.
func (p *pool) refusal() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := max(time.Until(p.booked), time.Second) + p.typical/time.Duration(cap(p.slots))
	if wait > maxRetryAfter {
		return &Later{Cause: ErrBusy, After: maxRetryAfter - rand.N(maxRetryAfter/2)}
	}
	p.booked = time.Now().Add(wait)
	return &Later{Cause: ErrBusy, After: wait}
}

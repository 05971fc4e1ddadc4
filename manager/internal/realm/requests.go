package realm

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// A job's idempotency key is reserved in memory while the job runs, and stored by the
// job's commit. So a repeat either waits for the first request, or finds its receipt.

// requests are the jobs that callers outside the world have asked for.
type requests struct {
	mu       sync.Mutex
	open     map[string]int               // by job, with the repeats that wait
	reserved map[requestKey]chan struct{} // closed when the key is free again
}

type requestKey struct{ job, key string }

// RunJob implements [oversee.Desk]. A job that has begun goes on when ctx ends.
func (r *Realm) RunJob(ctx context.Context, q oversee.JobRequest) (string, error) {
	if !r.requests.admit(q.Name) {
		return "", oversee.Refuse(oversee.TooMany, "%d requests for the job %q are open already: try again later", maxOpenRequests, q.Name)
	}
	return detached(ctx, func() (string, error) {
		defer r.requests.leave(q.Name)
		if q.Key != "" {
			free, err := r.requests.reserve(ctx, requestKey{q.Name, q.Key})
			if err != nil {
				return "", err
			}
			defer free()
		}
		return r.runRequest(ctx, q)
	})
}

// runRequest reads the receipt and runs the job within one life of the start zone.
// Whatever an earlier life committed was stored before this one was loaded.
func (r *Realm) runRequest(ctx context.Context, q oversee.JobRequest) (string, error) {
	return inZone(ctx, r.runner(r.startZone), func(h *host, done func(string, error)) {
		run := func() {
			h.zone.RunRequest(q, func(answer string, err error) {
				if err == nil {
					var outcome oversee.Answer
					_ = json.Unmarshal([]byte(answer), &outcome) // the zone has just encoded it
					r.cfg.Log.Info("a job ran on request", "job", q.Name, "key", q.Key, "from", q.From, "ok", outcome.OK, "reason", outcome.Reason)
				}
				done(answer, err)
			})
		}
		if q.Key == "" {
			run()
			return
		}
		r.async(func() {
			var found []store.Receipt
			err := r.limited(r.lookups, "reading an idempotency key", func() (err error) {
				found, err = r.cfg.Store.Receipts(r.ctx, q.Name, q.Key)
				return err
			})
			switch {
			case err != nil:
				done("", err)
			case len(found) == 0:
				h.do(run)
			case found[0].Digest != q.Digest:
				done("", oversee.Refuse(oversee.KeyReused, "the job %q has had the key %q with other arguments: give each order a key of its own", q.Name, q.Key))
			default:
				done(found[0].Answer, nil)
			}
		})
	})
}

func (q *requests) admit(job string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open[job] >= maxOpenRequests {
		return false
	}
	q.open[job]++
	return true
}

func (q *requests) leave(job string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open[job]--; q.open[job] == 0 {
		delete(q.open, job)
	}
}

// reserve waits until no other request has the key.
func (q *requests) reserve(ctx context.Context, key requestKey) (free func(), err error) {
	for {
		q.mu.Lock()
		freed, taken := q.reserved[key]
		if !taken {
			freed = make(chan struct{})
			q.reserved[key] = freed
		}
		q.mu.Unlock()
		if !taken {
			return func() {
				q.mu.Lock()
				defer q.mu.Unlock()
				delete(q.reserved, key)
				close(freed)
			}, nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// purgeReceipts forgets old idempotency keys, until the realm stops.
func (r *Realm) purgeReceipts() {
	for {
		// After a final error, the next round tries again.
		_ = r.retry("forgetting idempotency keys", func() error {
			return r.cfg.Store.PurgeReceipts(r.ctx, r.clock().Add(-receiptLife).UnixMilli())
		})
		if r.sleep(time.Hour) != nil {
			return
		}
	}
}

package realm

import (
	"context"
	"errors"
	"time"

	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/store"
)

// retry repeats a call to the store until it succeeds, fails for good or the
// realm stops. It logs the start and the end of an outage, and not each try.
func (r *Realm) retry(what string, try func() error) error {
	for wait := minPause; ; wait = min(2*wait, maxPause) {
		err := try()
		switch {
		case err == nil:
			if r.counters.databaseAway.CompareAndSwap(true, false) {
				r.cfg.Log.Info("the database is back")
			}
			return nil
		case r.ctx.Err() != nil:
			return context.Cause(r.ctx)
		case errors.Is(err, store.ErrLeaseLost):
			r.Fail(err)
			return err
		case errors.Is(err, store.ErrRefused) || errors.Is(err, store.ErrNotFound):
			r.cfg.Log.Error("the database refused", "while", what, "error", err)
			return err
		}
		r.counters.retries.Add(1)
		// One failure may be no more than a deadlock or a connection that idled out.
		if wait > minPause && r.counters.databaseAway.CompareAndSwap(false, true) {
			r.cfg.Log.Error("the database is away; events that write will wait for it", "while", what, "error", err)
		}
		if err := r.pause(wait); err != nil {
			return err
		}
	}
}

// read is retry for loads, of which a crowd that logs in makes thousands at once. Only maxLoads run at a time.
func (r *Realm) read(what string, try func() error) error { return r.limited(r.loads, what, try) }

// limited is retry under a semaphore.
func (r *Realm) limited(places chan struct{}, what string, try func() error) error {
	select {
	case places <- struct{}{}:
		defer func() { <-places }()
		return r.retry(what, try)
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	}
}

func (r *Realm) sleep(d time.Duration) error {
	pause.For(r.ctx, d)
	return context.Cause(r.ctx)
}

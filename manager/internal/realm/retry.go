package realm

import (
	"context"
	"errors"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// retry repeats a call to the store until it succeeds, fails for good or the
// realm stops. It logs the start and the end of an outage, and not each try.
func (r *Realm) retry(what string, try func() error) error {
	for pause := minPause; ; pause = min(2*pause, maxPause) {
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
		if pause > minPause && r.counters.databaseAway.CompareAndSwap(false, true) {
			r.cfg.Log.Error("the database is away; events that write will wait for it", "while", what, "error", err)
		}
		if err := r.pause(pause); err != nil {
			return err
		}
	}
}

// read is retry for the calls of which a crowd makes thousands at once.
func (r *Realm) read(what string, try func() error) error { return r.limited(r.loads, what, try) }

// limited is retry, once there is room among the places.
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
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-r.ctx.Done():
		return context.Cause(r.ctx)
	}
}

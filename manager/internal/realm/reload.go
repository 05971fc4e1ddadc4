package realm

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/zone"
)

// Reload gives every zone a world's scripts or, after an error, none of them.
// Maps stay as they were at the start. The realm must be running.
func (r *Realm) Reload(ctx context.Context, loaded *world.World) error {
	r.reloading.Lock()
	defer r.reloading.Unlock()
	w := *loaded
	if w.Atlas = r.cfg.World.Atlas; !reflect.DeepEqual(w.Atlas, loaded.Atlas) {
		r.cfg.Log.Warn("a map has changed; restart the server to use it")
	}
	costs, err := r.rehearse(ctx, &w)
	if err != nil {
		return err
	}
	load := func(i int, run *runner) (*script.Program, error) {
		stored := time.Duration(run.zone.Values.Len())*reloadPerValue + time.Duration(run.zone.Values.Bytes())*reloadPerByte
		return run.scripts.Load(&w, reloadSlack+stored+2*max(costs[i], run.scripts.Cost()))
	}
	type prepared struct {
		scripts *script.Scripts
		program *script.Program
	}
	ready := make([]prepared, len(r.runners))
	err = r.inEveryZone(ctx, func(i int, run *runner) (err error) {
		ready[i].scripts = run.scripts
		ready[i].program, err = load(i, run)
		return err
	})
	if err == nil {
		err = r.migrate(ctx, &w)
	}
	if err != nil {
		return err
	}
	r.world.Store(&w)
	r.counters.scripts.expect(&w)
	return r.inEveryZone(r.ctx, func(i int, run *runner) (err error) {
		if run.scripts != ready[i].scripts { // the zone was reopened in between
			if ready[i].program, err = load(i, run); err != nil {
				return err
			}
		}
		run.scripts.Swap(ready[i].program)
		return nil
	})
}

// rehearse loads scripts into a stand-in for each zone, so that an endless loop at
// the top of a file holds up no player. It tells what loading cost in each. Other
// mistakes are left to the live zones, since they may depend on what is stored.
func (r *Realm) rehearse(ctx context.Context, w *world.World) (costs []time.Duration, _ error) {
	for _, l := range w.Atlas {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		program, err := script.Rehearse(w, l, r.clock())
		if zone.RanAway(err) {
			return nil, err
		}
		costs = append(costs, program.Cost)
	}
	return costs, nil
}

// inEveryZone runs fn on each zone's goroutine, and returns the first zone's error.
func (r *Realm) inEveryZone(ctx context.Context, fn func(int, *runner) error) error {
	results := make([]chan error, len(r.runners))
	for i, run := range r.runners {
		results[i] = make(chan error, 1)
		run.do(func() {
			err := errClosed // if fn panics
			defer func() { results[i] <- err }()
			err = fn(i, run)
		})
	}
	if r.runZones != nil {
		r.runZones()
	}
	var first error
	for _, result := range results {
		select {
		case err := <-result:
			first = cmp.Or(first, err)
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-r.ctx.Done():
			return context.Cause(r.ctx)
		}
	}
	return first
}

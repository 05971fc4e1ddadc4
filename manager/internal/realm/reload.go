package realm

import (
	"cmp"
	"context"
	"reflect"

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
	if err := r.rehearse(&w); zone.RanAway(err) {
		return err
	}
	type prepared struct {
		scripts *script.Scripts
		program *script.Program
	}
	ready := make([]prepared, len(r.runners))
	err := r.inEveryZone(ctx, func(i int, run *runner) (err error) {
		ready[i].scripts = run.scripts
		ready[i].program, err = run.scripts.Load(&w)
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
			if ready[i].program, err = run.scripts.Load(&w); err != nil {
				return err
			}
		}
		run.scripts.Swap(ready[i].program)
		return nil
	})
}

// rehearse loads scripts into a zone that nobody is in, so that an endless loop
// at the top of a file does not hold up players for the seconds that loading may take.
func (r *Realm) rehearse(w *world.World) error {
	empty := zone.New(zone.Config{Layout: w.Atlas.Start(), Atlas: w.Atlas, View: r.cfg.View}, r.clock())
	scripts := script.New(script.Config{Zone: empty, Log: func(_, _ string) {}})
	defer scripts.Close()
	_, err := scripts.Load(w)
	return err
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
	if r.settle != nil {
		r.settle()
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

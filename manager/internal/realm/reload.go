package realm

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/superserver/superserver/manager/internal/layout"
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
	w.Atlas = r.cfg.World.Atlas
	changed := changedMaps(w.Atlas, loaded.Atlas)
	if r.changedMaps.Store(&changed); len(changed) > 0 {
		r.cfg.Log.Warn("a map has changed; restart the server to use it", "maps", strings.Join(changed, ", "))
	}
	costs, err := r.rehearse(ctx, &w)
	if err != nil {
		return err
	}
	load := func(run *runner) (*script.Program, error) {
		stored := time.Duration(run.zone.Values.Len())*reloadPerValue + time.Duration(run.zone.Values.Bytes())*reloadPerByte
		return run.scripts.Load(&w, reloadSlack+stored+2*max(costs[run.layout], run.scripts.Cost()))
	}
	var ready sync.Map // of *script.Program, by the *script.Scripts that loaded it
	err = r.inEveryZone(ctx, func(run *runner) error {
		program, err := load(run)
		ready.Store(run.scripts, program)
		return err
	})
	if err == nil {
		err = r.migrate(ctx, &w)
	}
	if err != nil {
		return err
	}
	// A zone that starts from now on has the new scripts. Any other is listed already.
	r.world.Store(&w)
	r.counters.scripts.expect(&w)
	r.chains.forget()
	return r.inEveryZone(r.ctx, func(run *runner) (err error) {
		program, ok := ready.Load(run.scripts)
		if !ok { // the zone was started or reopened in between
			if program, err = load(run); err != nil {
				return err
			}
		}
		run.scripts.Swap(program.(*script.Program))
		return nil
	})
}

// changedMaps names the maps that were edited, added or removed.
func changedMaps(running, saved layout.Atlas) (changed []string) {
	pairs := map[string][2]*layout.Layout{}
	for i, atlas := range []layout.Atlas{running, saved} {
		for _, l := range atlas {
			pair := pairs[l.Name]
			pair[i] = l
			pairs[l.Name] = pair
		}
	}
	for _, pair := range pairs {
		// A zone without a file is the one that stands in when a world has no maps.
		if file := cmp.Or(pair[0], pair[1]).File; file != "" && (pair[0] == nil || pair[1] == nil || !pair[0].Same(pair[1])) {
			changed = append(changed, file)
		}
	}
	slices.Sort(changed)
	return changed
}

// rehearse loads the scripts into an empty stand-in for each map, so that an endless loop at the
// top of a file holds up no player. It returns what loading cost in each.
//
// Other errors are left for the live zones to find, since they may depend on stored values. A
// map of instances may have no live zone, so its errors count here.
func (r *Realm) rehearse(ctx context.Context, w *world.World) (map[*layout.Layout]time.Duration, error) {
	costs := map[*layout.Layout]time.Duration{}
	for _, l := range w.Atlas {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		program, err := script.Rehearse(w, l, r.clock())
		if zone.RanAway(err) || err != nil && l.Instanced() {
			return nil, err
		}
		costs[l] = program.Cost
	}
	return costs, nil
}

// inEveryZone runs fn on the goroutine of each zone that has not ended, and returns the first zone's error.
func (r *Realm) inEveryZone(ctx context.Context, fn func(*runner) error) error {
	all := r.runners()
	results := make([]chan error, len(all))
	for i, run := range all {
		results[i] = make(chan error, 1)
		run.do(func() {
			err := errClosed // if fn panics
			defer func() { results[i] <- err }()
			if run.zone.Ended() {
				err = nil
				return
			}
			err = fn(run)
		})
	}
	if r.runZones != nil {
		r.runZones()
	}
	var first error
	for i, result := range results {
		select {
		case <-all[i].stopped:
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

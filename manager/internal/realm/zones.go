package realm

import (
	"context"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
)

// A zone is known by its id: in the store, to clients and to operators. An ordinary
// map has one zone, whose id is the map's name. Each instance has an id of its own.

// runners returns the zones' runners, by id. The list is never changed, only
// replaced under the directory's lock, so reading it needs no lock.
func (r *Realm) runners() []*runner { return *r.zones.Load() }

func findRunner(list []*runner, id string) (int, bool) {
	return slices.BinarySearchFunc(list, id, func(run *runner, id string) int { return strings.Compare(run.id, id) })
}

// runner returns a zone's runner, or nil.
func (r *Realm) runner(id string) *runner {
	list := r.runners()
	if i, ok := findRunner(list, id); ok {
		return list[i]
	}
	return nil
}

// addRunner lists a zone. Players and publications wait in its mailbox until it
// has started. The caller holds the lock.
func (r *Realm) addRunner(id string, l *layout.Layout, in *instance) *runner {
	run, list := newRunner(r, id, l, in), r.runners()
	i, _ := findRunner(list, id)
	r.zones.Store(new(slices.Insert(slices.Clone(list), i, run)))
	return run
}

// load reads the zone from the store. That raises its epoch, so commits from its earlier lives are refused.
func (r *runner) load(ctx context.Context) (store.Zone, error) {
	if in := r.instance; in != nil {
		return r.realm.cfg.Store.LoadInstance(ctx, in.Instance, in.layout.Instancing == layout.Kept)
	}
	return r.realm.cfg.Store.LoadZone(ctx, r.id)
}

// start opens a listed zone and gives it its goroutine.
func (r *runner) start(stored store.Zone) error {
	if err := r.open(stored); err != nil {
		return err
	}
	r.started.Store(true)
	r.realm.launch(r)
	return nil
}

// stopping reports whether the zone ticks no more, and stops once it is empty and saved.
func (r *runner) stopping() bool { return r.draining || r.zone.Ended() }

// finished reports whether a zone that is stopping has nothing left to do.
func (r *runner) finished() bool {
	return r.stopping() && len(r.visits) == 0 && r.length() == 0 && r.next == len(r.batch) && r.debtors.Len() == 0 && r.zone.Saved()
}

// retire takes a zone off the list and frees it.
func (r *runner) retire() {
	realm, ended := r.realm, r.zone.Ended()
	r.close()
	realm.lock()
	defer realm.unlock()
	realm.zones.Store(new(slices.DeleteFunc(slices.Clone(realm.runners()), func(run *runner) bool { return run == r })))
	realm.releaseAll(r.host)
	if ended {
		realm.removeInstance(r.instance)
		realm.purge(r.id)
	}
	close(r.stopped)
}

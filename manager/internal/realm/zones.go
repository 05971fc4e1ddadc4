package realm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/manager/internal/layout"
)

// A zone is known by its id: in the store, to clients and to operators. Each map
// of the atlas has a zone whose id is the map's name, and more zones may run the
// same map under other ids.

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

// StartZone runs a map as a zone with the values stored under that id. It
// returns once the zone's start hooks have run.
func (r *Realm) StartZone(ctx context.Context, id string, l *layout.Layout) error {
	if !r.addWork() {
		return errClosed
	}
	defer r.work.Done()
	run, err := r.addRunner(id, l)
	if err != nil {
		return err
	}
	return run.start(ctx)
}

// addWork has Close wait for the caller, unless it may be waiting already.
func (r *Realm) addWork() bool {
	r.lock()
	defer r.unlock()
	if !r.directory.closed {
		r.work.Add(1)
	}
	return !r.directory.closed
}

// addRunner lists a zone. Players and publications wait in its mailbox until it has started.
func (r *Realm) addRunner(id string, l *layout.Layout) (*runner, error) {
	r.lock()
	defer r.unlock()
	list := r.runners()
	i, taken := findRunner(list, id)
	switch {
	case r.directory.closed:
		return nil, errClosed
	case taken:
		return nil, fmt.Errorf("the zone %q runs already, or has not finished stopping", id)
	}
	run := newRunner(r, id, l)
	r.zones.Store(new(slices.Insert(slices.Clone(list), i, run)))
	return run, nil
}

// start opens a listed zone and gives it its goroutine, or else takes it off the list.
func (r *runner) start(ctx context.Context) error {
	realm := r.realm
	stored, err := realm.cfg.Store.LoadZone(ctx, r.id)
	if err != nil {
		err = fmt.Errorf("loading the zone %q: %w", r.id, err)
	} else {
		err = r.open(stored)
	}
	if err != nil {
		r.retire()
		return err
	}
	realm.launch(r)
	return nil
}

// StopZone ends the sessions in a zone as a restart, and then saves and frees the
// zone. The channel is closed when that is done. A character whose zone does not
// run enters the start zone, so that one cannot be stopped.
func (r *Realm) StopZone(id string) (<-chan struct{}, error) {
	r.lock()
	defer r.unlock()
	run, err := r.find(id)
	switch {
	case err != nil:
		return nil, err
	case id == r.startZone:
		return nil, fmt.Errorf("the zone %q is where players start, and cannot be stopped", id)
	}
	r.stopRunner(run)
	return run.stopped, nil
}

// stopRunner is called under the lock, so nobody is sent to the zone afterwards.
func (r *Realm) stopRunner(run *runner) {
	if run.closing.Swap(true) {
		return
	}
	for s := range run.residents {
		r.end(s, cryptoudp.ReasonRestart, "")
	}
	run.do(func() { run.draining = true })
}

// finished reports whether a zone that is stopping has nothing left to do.
func (r *runner) finished() bool {
	return r.draining && len(r.visits) == 0 && r.length() == 0 && r.next == len(r.batch) && r.debtors.Len() == 0 && r.zone.Saved()
}

// retire takes a zone off the list and frees it.
func (r *runner) retire() {
	realm := r.realm
	r.close()
	realm.lock()
	defer realm.unlock()
	realm.zones.Store(new(slices.DeleteFunc(slices.Clone(realm.runners()), func(run *runner) bool { return run == r })))
	realm.evict(r) // those who waited for a zone that failed to start
	close(r.stopped)
}

package realm

import (
	"context"
	"sync"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/layout"
)

// onlookers share the one look that waits for a zone, so that they cannot fill
// the queue of a zone that is stuck.
type onlookers struct {
	mu      sync.Mutex
	waiting *look
}

type look struct {
	done  chan struct{}
	scene oversee.Scene
}

// Layout returns a zone's geography, which never changes.
func (r *Realm) Layout(name string) (*layout.Layout, error) { return r.cfg.World.Atlas.Zone(name) }

// Look returns who is where in a zone. It waits for the zone, until ctx ends.
// Callers may share the result, and must not change it.
func (r *Realm) Look(ctx context.Context, name string) (oversee.Scene, error) {
	l, err := r.Layout(name)
	if err != nil {
		return oversee.Scene{}, err
	}
	next := r.byName[l.Name].nextLook()
	select {
	case <-next.done:
		return next.scene, nil
	case <-ctx.Done():
		return oversee.Scene{}, context.Cause(ctx)
	case <-r.ctx.Done():
		return oversee.Scene{}, context.Cause(r.ctx)
	}
}

func (r *runner) nextLook() *look {
	o := &r.onlookers
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.waiting == nil {
		next := &look{done: make(chan struct{})}
		o.waiting = next
		r.do(func() {
			defer close(next.done)
			o.mu.Lock()
			o.waiting = nil
			o.mu.Unlock()
			next.scene = r.zone.Scene()
		})
	}
	return o.waiting
}

// Residents returns the characters in the world, by id. It waits for no zone.
func (r *Realm) Residents() map[uint64]oversee.Resident {
	r.lock()
	defer r.unlock()
	residents := make(map[uint64]oversee.Resident, len(r.directory.seats))
	for character, s := range r.directory.seats {
		resident := oversee.Resident{Name: s.current.name}
		if run := s.current.runner; run != nil {
			resident.Zone = run.layout.Name
		}
		residents[character] = resident
	}
	return residents
}

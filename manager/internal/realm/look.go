package realm

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
)

// onlookers lets all callers of Look share one item in the zone's mailbox, so that
// they cannot fill the mailbox of a zone that is stuck.
type onlookers struct {
	mu      sync.Mutex
	waiting *look
}

type look struct {
	done  chan struct{}
	scene oversee.Scene
}

// find returns a zone's runner, or an error that suggests a name.
func (r *Realm) find(id string) (*runner, error) {
	if run := r.runner(id); run != nil {
		return run, nil
	}
	if name, _, ofOne := strings.Cut(id, "#"); r.counters.instanced[name] != nil {
		if ofOne {
			return nil, fmt.Errorf("the instance %q has ended, or has not opened yet", id)
		}
		return nil, fmt.Errorf("the map %q runs as instances: name one as `superserver admin instances` does, and in a URL write its # as %%23", id)
	}
	var names []string
	for _, l := range r.cfg.World.Atlas {
		names = append(names, l.Name)
	}
	return nil, fmt.Errorf("there is no zone %q%s", id, suggest.Hint(id, names))
}

// Layout returns a zone's geography, which never changes.
func (r *Realm) Layout(id string) (*layout.Layout, error) {
	run, err := r.find(id)
	if err != nil {
		return nil, err
	}
	return run.layout, nil
}

// Look returns who is where in a zone. It waits for the zone, until ctx ends.
// Callers may share the result, and must not change it.
func (r *Realm) Look(ctx context.Context, id string) (oversee.Scene, error) {
	run, err := r.find(id)
	if err != nil {
		return oversee.Scene{}, err
	}
	next := run.nextLook()
	select {
	case <-next.done:
		return next.scene, nil
	case <-run.stopped:
		return oversee.Scene{}, fmt.Errorf("the zone %q has stopped", id)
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

// InWorld reports whether a character has a seat: from before it is loaded until it is saved.
func (r *Realm) InWorld(character uint64) bool {
	r.lock()
	defer r.unlock()
	return r.directory.seats[character] != nil
}

// Residents returns the characters in the world, by id. It waits for no zone.
func (r *Realm) Residents() map[uint64]oversee.Resident {
	r.lock()
	defer r.unlock()
	residents := make(map[uint64]oversee.Resident, len(r.directory.seats))
	for character, s := range r.directory.seats {
		resident := oversee.Resident{Name: s.current.name}
		if run := s.current.runner; run != nil {
			resident.Zone, resident.Map, resident.Instance = run.id, run.layout.Name, run.key()
		}
		residents[character] = resident
	}
	return residents
}

package zone

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// A shared object is in one zone at a time. The zone asks its host for the whole set
// that a task wants, runs the tasks that waited for that set when it comes, and keeps
// the objects until they are recalled or idle. It gives one up only once its writes
// are committed.

// object is a shared object that the zone has.
type object struct {
	Values
	name  string
	epoch uint64
	used  time.Time
}

// holding is the zone's shared objects, and the tasks that wait for others.
type holding struct {
	objects map[string]*object
	asked   map[string][]*Task // by setKey; a set stays here until it comes, even if its tasks end
	turn    uint64             // a Held is good while this stays the same
	loaded  int                // bytes loaded since the zone last released all that it could
	swept   time.Time
}

// Held is a task's hold on an object. It lasts until the task's next wait.
type Held struct {
	object *object
	turn   uint64
}

// Name is the object's.
func (h Held) Name() string { return h.object.name }

// Values returns the object's values, while the hold lasts.
func (h Held) Values() (*Values, error) {
	if h.turn != h.object.zone.holding.turn {
		return nil, fmt.Errorf("%q is no longer held: a hold ends at the next wait, and another shared.hold is one; name all the objects in one hold", h.Name())
	}
	return &h.object.Values, nil
}

// CheckObjectName refuses what cannot name a shared object.
func CheckObjectName(name string) error { return checkKey(name, store.MaxObjectName) }

// Hold gives the running task some objects. If the zone lacks any, it returns
// none, and the task must wait: it is woken with the []Held.
func (z *Zone) Hold(names []string) ([]Held, error) {
	if len(names) == 0 || len(names) > MaxHeld {
		return nil, fmt.Errorf("name 1 to %d objects, not %d", MaxHeld, len(names))
	}
	for _, name := range names {
		if err := CheckObjectName(name); err != nil {
			return nil, err
		}
	}
	switch {
	case z.txn.changed:
		return nil, AfterChange("something was changed before this, which could not go in one commit with the objects; hold first, and change last")
	case z.hasAll(names):
		return z.hold(names), nil
	case len(z.holding.asked) >= maxAsked:
		return nil, fmt.Errorf("the zone waits for %d sets of shared objects already, which is the limit", maxAsked)
	}
	z.txn.looksUp = true
	return nil, z.await(func(t *Task) {
		t.wants = names
		z.ask(t)
	})
}

func (z *Zone) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return z.holding.objects[name] == nil })
}

func (z *Zone) hold(names []string) []Held {
	z.holding.turn++
	held := make([]Held, len(names))
	for i, name := range names {
		o := z.holding.objects[name]
		o.used, held[i] = z.now, Held{o, z.holding.turn}
	}
	return held
}

// setKey is the same for the same sorted names. No name has the separator, which is not UTF-8.
func setKey(set []string) string { return strings.Join(set, "\xff") }

// ask has a task wait for the objects that it wants.
func (z *Zone) ask(t *Task) {
	h, set := &z.holding, slices.Compact(slices.Sorted(slices.Values(t.wants)))
	if h.asked == nil {
		h.asked, h.objects = map[string][]*Task{}, map[string]*object{}
	}
	key := setKey(set)
	waiting, asked := h.asked[key]
	h.asked[key] = append(waiting, t)
	t.abandon = func() { h.asked[key] = slices.DeleteFunc(h.asked[key], func(other *Task) bool { return other == t }) }
	if !asked {
		z.host.Request(set)
	}
}

// Granted gives the zone a set that it asked for. claimed has those of its objects that the zone lacked.
func (z *Zone) Granted(set []string, claimed []store.Object) {
	h := &z.holding
	for _, stored := range claimed {
		o := &object{name: stored.Name, epoch: stored.Epoch, used: z.now}
		o.load(z, stored.Values, objectQuota)
		o.stored, o.object = true, o
		h.objects[o.name] = o
		h.loaded += objectBytes + o.bytes + rowBytes*o.Len()
	}
	key := setKey(set)
	waiting := h.asked[key]
	delete(h.asked, key)
	for _, t := range waiting {
		t.abandon = nil
	}
	for i, t := range waiting {
		if i > 0 && z.host.Overrun() {
			z.enqueue(t, z.now, nil) // it asks again if the objects have gone by its turn
		} else {
			z.giveTurn(t)
		}
	}
	if h.loaded > maxLoadedBytes {
		h.loaded = 0
		z.forgetObjects(0)
	}
}

// Recall takes an object away from the zone's tasks, and releases it once the zone's writes are committed.
func (z *Zone) Recall(name string) {
	if z.holding.objects[name] != nil {
		delete(z.holding.objects, name)
		z.afterCommit(&z.outbox.lane, z.ledger.newest(), 0, func() { z.host.Release(name) })
	}
}

func (z *Zone) forgetIdleObjects() {
	if h := &z.holding; len(h.objects) > 0 && z.now.Sub(h.swept) >= objectIdle {
		h.swept = z.now
		z.forgetObjects(objectIdle)
	}
}

// forgetObjects releases the objects that have been idle for some time, and have no write under way.
func (z *Zone) forgetObjects(idle time.Duration) {
	for name, o := range z.holding.objects {
		if len(o.pending) == 0 && z.now.Sub(o.used) >= idle {
			delete(z.holding.objects, name)
			z.host.Release(name)
		}
	}
}

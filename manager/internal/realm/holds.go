package realm

import (
	"slices"

	"github.com/superserver/superserver/internal/store"
)

// Each shared object has a queue of the requests that name it. A request is served
// once it is first in all its queues: it recalls what other zones hold, and then
// claims what its own zone lacks. The oldest request is first everywhere, so
// nothing deadlocks or starves. The directory's lock guards all of this.

// holds knows which zone has each shared object.
type holds struct {
	objects map[string]*object // those that are held or asked for
	unheld  []store.Object     // objects whose claims are still to be deleted from the store
}

type object struct {
	name     string
	holder   *host  // or nil
	epoch    uint64 // of its last claim; 0 before the first
	recalled bool
	queue    []*request
}

// request is one zone's request for a set of objects.
type request struct {
	from     *host
	set      []string
	objects  []*object
	claiming bool
}

func (h *host) Request(set []string) {
	r := h.runner.realm
	r.lock()
	defer r.unlock()
	q := &request{from: h, set: set}
	for _, name := range set {
		o := r.holds.objects[name]
		if o == nil {
			o = &object{name: name}
			r.holds.objects[name] = o
		}
		o.queue, q.objects = append(o.queue, q), append(q.objects, o)
	}
	r.serve(q.objects)
}

func (h *host) Release(name string) {
	r := h.runner.realm
	r.lock()
	defer r.unlock()
	if o := h.held[name]; o != nil {
		o.free()
		r.serve([]*object{o})
	}
}

func (o *object) free() {
	delete(o.holder.held, o.name)
	o.holder, o.recalled = nil, false
}

// releaseAll takes back the objects of a zone that has stopped or lost its state. If a commit of that zone is
// still under way, it either lands before the next claim or is refused for its old epoch.
func (r *Realm) releaseAll(h *host) {
	if !h.over {
		close(h.ended)
	}
	h.over = true
	var freed []*object
	for _, o := range h.held {
		o.free()
		freed = append(freed, o)
	}
	r.serve(freed)
}

// serve advances the first request of each object whose state has changed, and
// forgets objects that nobody wants.
func (r *Realm) serve(changed []*object) {
	for changed = slices.Clone(changed); len(changed) > 0; changed = changed[1:] {
		switch o := changed[0]; {
		case len(o.queue) > 0:
			if q := o.queue[0]; r.advance(q) {
				changed = append(changed, q.objects...)
			}
		case o.holder == nil && r.holds.objects[o.name] == o:
			delete(r.holds.objects, o.name)
			r.dropClaim(o)
		}
	}
}

// advance does what can be done for a request, and reports whether it has left its queues.
func (r *Realm) advance(q *request) (over bool) {
	if q.claiming || slices.ContainsFunc(q.objects, func(o *object) bool { return o.queue[0] != q }) {
		return false
	}
	if q.from.over {
		q.grant(nil)
		return true
	}
	var lacking []*object
	ready := true
	for _, o := range q.objects {
		switch holder := o.holder; {
		case holder == nil:
			lacking = append(lacking, o)
		case o.recalled:
			ready = false
		case holder != q.from:
			o.recalled, ready = true, false
			holder.do(func() { holder.zone.Recall(o.name) })
		}
	}
	switch {
	case !ready:
	case len(lacking) > 0:
		r.claim(q, lacking)
	default:
		q.grant(nil)
		return true
	}
	return false
}

// claim loads objects for a request. It stays first in its queues meanwhile, so no two claims of an object overlap.
func (r *Realm) claim(q *request, objects []*object) {
	q.claiming = true
	epoch, names := r.nextSerial(), make([]string, len(objects))
	for i, o := range objects {
		o.holder, o.epoch, q.from.held[o.name], names[i] = q.from, epoch, o, o.name
	}
	r.async(func() {
		var claimed []store.Object
		err := r.limited(r.claims, "loading shared objects", func() (err error) {
			claimed, err = r.cfg.Store.Claim(r.ctx, names, epoch)
			return err
		})
		if err != nil {
			r.Fail(err) // the tries end only when the lease is lost or the realm stops
			return
		}
		r.counters.claims.Add(uint64(len(names)))
		r.lock()
		defer r.unlock()
		q.grant(claimed)
		r.serve(q.objects)
	})
}

// grant takes a request out of its queues. Any recall reaches the zone after it.
func (q *request) grant(claimed []store.Object) {
	for _, o := range q.objects {
		o.queue[0], o.queue = nil, o.queue[1:]
	}
	if h := q.from; !h.over {
		h.do(func() { h.zone.Granted(q.set, claimed) })
	}
}

// dropClaim deletes an object's claim from the store in the background, in a batch with others.
func (r *Realm) dropClaim(o *object) {
	if o.epoch == 0 {
		return
	}
	if r.holds.unheld = append(r.holds.unheld, store.Object{Name: o.name, Epoch: o.epoch}); len(r.holds.unheld) > 1 {
		return
	}
	r.chores.add(r.async, func() {
		r.lock()
		unheld := r.holds.unheld
		r.holds.unheld = nil
		r.unlock()
		for some := range slices.Chunk(unheld, claimsPerDrop) {
			// After a final error, the next start deletes them.
			_ = r.retry("forgetting shared objects", func() error { return r.cfg.Store.DropClaims(r.ctx, some) })
		}
	})
}

package realm

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/zone"
)

// An instance begins when a traveller reserves a place in it, and is stored in the commit of their
// travel. It is dormant, with no zone, until the first player arrives.
//
// A closed instance takes nobody new. The next traveller under its key begins another
// instance, whose zone starts once the closed one's has stopped.

// instances is every instance that has not ended. The directory's lock guards it.
type instances struct {
	byID    map[string]*instance
	latest  map[instanceName]*instance
	begunBy map[uint64]int // how many of them each character began
	dormant []*instance    // those without a zone; sweepInstances drops any that have got one since
	swept   time.Time
	barred  map[string]bool // the keys of characters that are being erased
}

type instanceName struct{ mapName, key string }

type instance struct {
	store.Instance
	layout   *layout.Layout
	beganBy  uint64  // a character, or 0 if it outlived a restart
	runner   *runner // nil while it is dormant
	reserved int     // travellers on their way
	paid     bool    // a commit may have stored it
	closed   bool
	// staysUntil is the earliest that it may end, so that players thrown out by a
	// restart or a reopening can return.
	staysUntil    time.Time
	earlier, next *instance // the instances before and after it with the same map and key
}

func (in *instance) name() instanceName { return instanceName{in.Map, in.Key} }

// key is the key of the runner's instance, or "".
func (r *runner) key() string {
	if r.instance == nil {
		return ""
	}
	return r.instance.Key
}

func (r *Realm) addInstance(in *instance) {
	all := &r.instances
	if in.earlier = all.latest[in.name()]; in.earlier != nil {
		in.earlier.next, in.earlier.closed = in, true
	}
	all.byID[in.Zone], all.latest[in.name()], all.dormant = in, in, append(all.dormant, in)
	all.begunBy[in.beganBy]++
	r.counters.instanced[in.Map].instances.Add(1)
	in.staysUntil = r.clock().Add(restartLinger)
}

// removeInstance forgets an instance, and lets the next one of its name start.
func (r *Realm) removeInstance(in *instance) {
	all := &r.instances
	delete(all.byID, in.Zone)
	r.counters.instanced[in.Map].instances.Add(-1)
	if all.begunBy[in.beganBy]--; all.begunBy[in.beganBy] == 0 {
		delete(all.begunBy, in.beganBy)
	}
	if in.earlier != nil {
		in.earlier.next = in.next
	}
	switch next := in.next; {
	case next != nil:
		if next.earlier = in.earlier; next.earlier == nil && next.runner != nil {
			r.startInstance(next.runner)
		}
	case in.earlier != nil:
		all.latest[in.name()] = in.earlier
	default:
		delete(all.latest, in.name())
	}
}

// resumeInstances takes over those that the last server left.
func (r *Realm) resumeInstances(stored []store.Instance) {
	r.lock()
	defer r.unlock()
	for _, run := range stored {
		if l, err := r.cfg.World.Atlas.Zone(run.Map); err == nil && l.Instanced() && run.Stage != store.Ended {
			r.addInstance(&instance{Instance: run, layout: l, paid: true, closed: run.Stage == store.Closed})
		} else {
			r.purge(run.Zone)
		}
	}
}

// purge deletes an instance's rows in the background. After a final error, the next start does.
func (r *Realm) purge(id string) {
	r.chores.add(r.async, func() {
		_ = r.retry("deleting an instance", func() error { return r.cfg.Store.PurgeInstance(r.ctx, id) })
	})
}

func (h *host) Reserve(of *zone.Session, mapName, key string) (store.Instance, error) {
	r, v := h.runner.realm, h.runner.visits[of].session
	r.lock()
	defer r.unlock()
	all := &r.instances
	in := all.latest[instanceName{mapName, key}]
	switch {
	case v.over.Load():
		return store.Instance{}, &zone.Rejection{Reason: events.ReasonStale}
	case all.barred[key]:
		return store.Instance{}, &zone.Rejection{Reason: events.ReasonBusy, Detail: "the instance's owner is being erased"}
	case in != nil && !in.closed:
	case len(all.byID) >= r.cfg.MaxInstances:
		return store.Instance{}, r.tooManyInstances(fmt.Sprintf("%d instances are running, which is the server's limit (--max-instances)", len(all.byID)))
	case all.begunBy[v.Character] >= maxInstancesBegun:
		return store.Instance{}, r.tooManyInstances(fmt.Sprintf("this player has begun %d instances that have not ended, which is the limit", maxInstancesBegun))
	default:
		l, _ := r.cfg.World.Atlas.Zone(mapName) // the zone found it there
		serial := r.nextSerial()
		id := fmt.Sprintf("%s#%d.%d", mapName, serial>>serialBits, serial%(1<<serialBits))
		in = &instance{Instance: store.Instance{Zone: id, Serial: serial, Map: mapName, Key: key}, layout: l, beganBy: v.Character}
		r.addInstance(in)
	}
	in.reserved++
	v.reserved = append(v.reserved, in)
	return in.Instance, nil
}

func (r *Realm) tooManyInstances(detail string) error {
	r.counters.noInstance.Add(1)
	if r.refusedInstances.Allow() {
		r.afterUnlock(func() { r.cfg.Log.Warn("a player could not enter an instance", "cause", detail) })
	}
	return &zone.Rejection{Reason: events.ReasonBusy, Detail: detail}
}

func (h *host) Unreserve(of *zone.Session) {
	r, v := h.runner.realm, h.runner.visits[of].session
	r.lock()
	defer r.unlock()
	if len(v.reserved) == 0 { // the session has been closed
		return
	}
	in := v.reserved[len(v.reserved)-1]
	v.reserved = v.reserved[:len(v.reserved)-1]
	if in.reserved--; in.reserved == 0 && !in.paid {
		r.removeInstance(in)
	}
}

// endReservations is for a traveller who has arrived, or never will.
func (v *session) endReservations() {
	for _, in := range v.reserved {
		in.reserved, in.paid = in.reserved-1, true
	}
	v.reserved = nil
}

// destination picks the zone for a loaded character. One whose instance is over is put where they entered from.
func (r *Realm) destination(v *session, c *store.Character) *runner {
	defer v.endReservations()
	if in := r.instances.byID[c.Location.Zone]; in != nil && (!in.closed || slices.Contains(v.reserved, in)) {
		return r.openInstance(in)
	}
	if c.Return.Zone != "" {
		c.Location = c.Return
	}
	if run := r.runner(c.Location.Zone); run != nil && run.instance == nil && !run.closing.Load() {
		return run
	}
	return r.runner(r.startZone)
}

// openInstance returns an instance's runner. Players wait in its mailbox until it has started.
func (r *Realm) openInstance(in *instance) *runner {
	if in.runner != nil {
		return in.runner
	}
	if in.beganBy != 0 {
		in.staysUntil = time.Time{}
	}
	in.runner = r.addRunner(in.Zone, in.layout, in)
	r.counters.instanced[in.Map].opened.Add(1)
	if in.earlier == nil {
		r.startInstance(in.runner)
	} else {
		r.openInstance(in.earlier) // the earlier one has to run, so that it can end
	}
	return in.runner
}

func (r *Realm) startInstance(run *runner) {
	r.async(func() {
		var stored store.Zone
		err := r.read("loading an instance", func() (err error) {
			stored, err = run.load(r.ctx)
			return err
		})
		if err = cmp.Or(err, r.ctx.Err()); err == nil {
			err = run.start(stored)
		}
		if err != nil {
			r.Fail(err) // only the end of the lease or of the realm gets here
		}
	})
}

// sweepInstances opens the dormant instances whose time is up, so that they end as any other does.
func (r *Realm) sweepInstances(now time.Time) {
	all := &r.instances
	if now.Sub(all.swept) < instancePoll { // only the start zone's goroutine uses swept, so it needs no lock
		return
	}
	all.swept = now
	r.lock()
	defer r.unlock()
	opened := 0
	all.dormant = slices.DeleteFunc(all.dormant, func(in *instance) bool {
		if all.byID[in.Zone] == in && in.runner == nil && in.reserved == 0 && (in.closed || !now.Before(in.staysUntil)) && opened < maxSwept && !r.directory.closed {
			in.closed, opened = true, opened+1
			r.openInstance(in)
		}
		return all.byID[in.Zone] != in || in.runner != nil
	})
}

func (h *host) Closed() {
	r := h.runner
	r.realm.lock()
	defer r.realm.unlock()
	r.instance.closed, r.endsAt = true, time.Time{}
}

// endIfOver ends an empty instance, once it is closed or its linger time has passed. During a shutdown it
// does so only if players are waiting for the next instance under the same key.
func (r *runner) endIfOver(now time.Time) {
	in, realm := r.instance, r.realm
	if len(r.visits) > 0 {
		r.emptySince, r.endsAt = time.Time{}, time.Time{}
		return
	}
	if r.emptySince.IsZero() {
		r.emptySince = now
	}
	if now.Before(r.endsAt) || r.stopping() || r.lost != nil {
		return
	}
	realm.lock()
	if r.endsAt = r.emptySince.Add(in.layout.Linger); r.endsAt.Before(in.staysUntil) {
		r.endsAt = in.staysUntil
	}
	due := in.closed || !now.Before(r.endsAt)
	ends := due && len(r.residents) == 0 && in.reserved == 0 && (!realm.directory.closed || in.next != nil)
	if ends {
		in.closed = true
		r.closing.Store(true)
	} else if due {
		r.endsAt = now.Add(instancePoll)
	}
	realm.unlock()
	if ends {
		r.zone.SetTime(now)
		r.zone.End()
	}
}

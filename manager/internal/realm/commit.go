package realm

import (
	"errors"

	"github.com/superserver/superserver/internal/store"
)

// commit hands the zone's writes to the store, on another goroutine. A commit can be
// repeated safely, so one whose outcome is unknown is sent again.
func (r *runner) commit() {
	if r.lost != nil {
		return
	}
	z, h, realm := r.zone, r.host, r.realm
	c := z.NextCommit()
	if c == nil {
		return
	}
	realm.async(func() {
		began := realm.clock()
		r.gauges.commitBegan.set(began.Sub(realm.origin))
		err := realm.retry("committing", func() error { return realm.cfg.Store.Commit(realm.ctx, c) })
		r.gauges.commitBegan.clear()
		h.do(func() {
			if r.lost = err; err == nil {
				z.Committed()
			}
		})
		if err == nil {
			realm.counters.commits.Add(realm.clock().Sub(began))
			realm.posted(c.Posts)
			realm.jobsStored(c)
			realm.logEdits(c.Edits)
		}
	})
}

// reopen ends the zone's sessions and reloads it from the store. What was not
// committed is dropped; none of it was confirmed.
func (r *runner) reopen() error {
	realm := r.realm
	if errors.Is(r.lost, store.ErrLeaseLost) || realm.ctx.Err() != nil {
		return r.lost
	}
	realm.cfg.Log.Error("reloading a zone from the database; its players will log in again", "zone", r.id, "cause", r.lost)
	realm.counters.reopened.Add(1)
	realm.lock()
	realm.evict(r)
	realm.releaseAll(r.host)
	if r.instance != nil {
		r.instance.staysUntil = realm.clock().Add(restartLinger)
	}
	realm.unlock()
	r.close()
	if err := realm.pause(maxPause); err != nil { // in case the cause comes straight back
		return err
	}
	var stored store.Zone
	err := realm.retry("loading a zone", func() (err error) {
		stored, err = r.load(realm.ctx)
		return err
	})
	if err != nil {
		return err
	}
	return r.open(stored)
}

package realm

import (
	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/store"
)

// A deleted character is erased in steps, each of which the store remembers: the character
// and its own instances leave the world, the world's job runs, and then its rows go.

// watchDeletions runs until the realm stops.
func (r *Realm) watchDeletions() {
	for r.sleep(deletionPoll) == nil {
		r.advanceDeletions()
	}
}

// advanceDeletions takes each deleted character one step on, if it can. What fails is left for the next call.
func (r *Realm) advanceDeletions() {
	for after := uint64(0); ; {
		page, err := r.cfg.Store.Deletions(r.ctx, after, deletionPage)
		if err != nil {
			return // the commits and the lease report an outage
		}
		for _, d := range page {
			if after = d.Character; !r.clearOut(d.Character) {
				continue
			}
			if err := r.advanceDeletion(d); err != nil && r.ctx.Err() == nil && r.failedErasures.Allow() {
				r.cfg.Log.Warn("cannot erase a deleted character yet; trying again", "uid", d.Character, "error", err)
			}
		}
		if len(page) < deletionPage {
			return
		}
	}
}

func (r *Realm) advanceDeletion(d store.Deletion) error {
	if !d.JobDone {
		job := store.Job{Name: store.DeletionJob, Due: r.clock().UnixMilli()}
		// This call is retried at once: a failed try may have stored the job all the same,
		// and the start zone must be told.
		err := r.retry("storing a job", func() error { return r.cfg.Store.ScheduleDeletionJob(r.ctx, d.Character, job.Due) })
		if err == nil {
			r.jobsStored(&store.Commit{Jobs: []store.Job{job}})
		}
		return err
	}
	if err := r.cfg.Store.Erase(r.ctx, d.Character); err != nil {
		return err
	}
	r.cfg.Log.Info("erased a deleted character", "uid", d.Character)
	r.lock()
	defer r.unlock()
	delete(r.instances.barred, store.OwnInstanceKey(d.Character))
	return nil
}

// clearOut ends a deleted character's session and closes its own instances. It reports whether they are all
// gone. None can come back: a load finds the character deleted, and its instance key is barred.
func (r *Realm) clearOut(character uint64) (gone bool) {
	r.lock()
	defer r.unlock()
	s, key := r.directory.seats[character], store.OwnInstanceKey(character)
	if gone = s == nil; !gone {
		r.end(s.current, cryptoudp.ReasonKicked, store.CharacterDeletedText)
	}
	r.instances.barred[key] = true
	for _, in := range r.instances.byID {
		if in.Key != key {
			continue
		}
		in.closed, gone = true, false // if it has no zone, sweepInstances ends it
		if run := in.runner; run != nil {
			run.do(func() {
				if !run.zone.Ended() {
					run.zone.Atomically("close", run.zone.Close)
				}
			})
		}
	}
	return gone
}

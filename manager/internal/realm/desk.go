package realm

import (
	"context"
	"errors"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/pause"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// errMoved means that a character logged in, left or travelled before an edit reached it.
var errMoved = errors.New("the character has moved")

// Edit changes a value wherever it is: in the zone that has it, or else in the store.
func (r *Realm) Edit(ctx context.Context, e oversee.Edit) (oversee.Edited, error) {
	return detached(ctx, func() (oversee.Edited, error) {
		if e.Object != "" {
			return inZone(ctx, r.runner(r.startZone), func(h *host, done func(oversee.Edited, error)) { h.zone.EditObject(e, done) })
		}
		for {
			if edited, err := r.editCharacter(ctx, e); !errors.Is(err, errMoved) {
				return edited, err
			}
			if !pause.For(ctx, minPause) {
				return oversee.Edited{}, context.Cause(ctx)
			}
		}
	})
}

func (r *Realm) editCharacter(ctx context.Context, e oversee.Edit) (edited oversee.Edited, err error) {
	// Read the epoch before looking for a session. A login after that look raises it,
	// so the edit in the store fails.
	epoch, err := r.cfg.Store.CharacterEpoch(ctx, e.UID)
	if errors.Is(err, store.ErrNotFound) {
		return edited, oversee.Refuse(oversee.NoCharacter, "no character has the uid %d", e.UID)
	} else if err != nil {
		return edited, err
	}
	switch v, run := r.seated(e.UID); {
	case run != nil:
		return inZone(ctx, run, func(h *host, done func(oversee.Edited, error)) {
			if !h.zone.EditPlayer(&v.Session, e, done) {
				done(oversee.Edited{}, errMoved)
			}
		})
	case v != nil:
		return edited, errMoved
	}
	var record store.Edit
	err = r.cfg.Store.EditCharacter(r.ctx, e.UID, epoch, func(values map[string]string) (_ store.Edit, err error) {
		edited, err = zone.EditStored(values, e)
		record = zone.EditRecord(e, edited, r.clock().UnixMilli())
		return record, err
	})
	if errors.Is(err, store.ErrLoaded) {
		return edited, errMoved
	}
	if err == nil && edited.Was != edited.Value {
		r.logEdits([]store.Edit{record})
	}
	return edited, err
}

// seated returns the session that has a character, if any, and its zone, unless it is between zones.
func (r *Realm) seated(character uint64) (*session, *runner) {
	r.lock()
	defer r.unlock()
	if s := r.directory.seats[character]; s != nil {
		return s.current, s.current.runner
	}
	return nil, nil
}

func (r *Realm) logEdits(edits []store.Edit) {
	for _, e := range edits {
		owner := []any{"uid", e.Character}
		if e.Object != "" {
			owner = []any{"object", e.Object}
		}
		r.cfg.Log.Info("an operator changed a value", append(owner, "key", e.Key, "was", e.Was, "value", e.Value, "reason", e.Reason, "from", e.From)...)
	}
}

// Locate implements [oversee.Desk], as does the method below.
func (r *Realm) Locate(ctx context.Context, uids []uint64) (map[uint64]oversee.Whereabouts, error) {
	found, err := r.cfg.Store.Profiles(ctx, uids)
	places := map[uint64]oversee.Whereabouts{}
	for _, p := range r.profiles(uids, found) {
		at := oversee.Whereabouts{Online: p.Online, Map: p.Map, Instance: p.Instance}
		if _, run := r.seated(p.UID); run != nil && p.Online {
			at.Zone = run.id
		}
		places[p.UID] = at
	}
	return places, err
}

func (r *Realm) RetryJobs(ctx context.Context, id uint64, name, from string) (int, error) {
	return detached(ctx, func() (int, error) {
		return inZone(ctx, r.runner(r.startZone), func(h *host, done func(int, error)) {
			h.zone.RetryJobs(zone.JobRetry{JobChoice: store.JobChoice{ID: id, Name: name}, Done: func(jobs []store.Job) {
				if len(jobs) > 0 {
					r.cfg.Log.Info("an operator retried failing jobs", "id", id, "job", name, "jobs", len(jobs),
						"last_was_due", time.UnixMilli(jobs[0].Due).UTC(), "from", from)
				}
				done(len(jobs), nil)
			}})
		})
	})
}

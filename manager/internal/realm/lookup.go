package realm

import (
	"errors"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

func (h *host) LookUp(l zone.Lookup, done func(zone.LookupResult)) {
	r := h.runner.realm
	r.async(func() {
		var result zone.LookupResult
		if err := r.limited(r.lookups, "reading for a script", func() error {
			if result = r.lookUp(l); errors.Is(result.Err, store.ErrListTooLarge) {
				return nil // the script's mistake, and not the database's
			}
			return result.Err
		}); err != nil {
			result.Err = err
		}
		h.do(func() { done(result) })
	})
}

func (r *Realm) lookUp(l zone.Lookup) zone.LookupResult {
	db, result := r.cfg.Store, zone.LookupResult{Kind: l.Kind}
	var found []store.Profile
	switch l.Kind {
	case zone.ReadObject:
		if result.Values, result.Err = db.ReadObject(r.ctx, l.Name); len(result.Values) == 0 {
			result.Values = nil
		}
	case zone.ListObjects:
		result.Objects, result.Err = db.ListObjects(r.ctx, l.Listing)
	case zone.ReadCharacter:
		result.Values, result.Err = db.ReadCharacter(r.ctx, l.UIDs[0])
	case zone.FindCharacter:
		if found, result.Err = db.ProfilesNamed(r.ctx, l.Name); len(found) > 0 {
			result.Profiles = r.profiles([]uint64{found[0].ID}, found)
		}
	case zone.GetCharacter, zone.GetCharacters:
		found, result.Err = db.Profiles(r.ctx, l.UIDs)
		result.Profiles = r.profiles(l.UIDs, found)
	}
	return result
}

// profiles adds what the directory knows to the characters that were found, and puts them in the order asked.
func (r *Realm) profiles(asked []uint64, found []store.Profile) (profiles []zone.Profile) {
	byID := make(map[uint64]store.Profile, len(found))
	for _, p := range found {
		byID[p.ID] = p
	}
	r.lock()
	defer r.unlock()
	for _, id := range asked {
		stored, exists := byID[id]
		if !exists {
			continue
		}
		v := r.online(id)
		p := zone.Profile{UID: id, Account: stored.Account, Name: stored.Name, Online: v != nil, Map: stored.Zone}
		switch in := r.instances.byID[stored.Zone]; {
		case v != nil && v.runner != nil:
			p.Map, p.Instance = v.runner.layout.Name, v.runner.key()
		case in != nil && !in.closed:
			p.Map, p.Instance = in.Map, in.Key
		case stored.Return != "":
			p.Map = stored.Return
		}
		profiles = append(profiles, p)
	}
	return profiles
}

// online returns the session of a character who has been loaded and is not leaving, or nil.
func (r *Realm) online(character uint64) *session {
	if s := r.directory.seats[character]; s != nil && s.current.name != "" && !s.current.ended {
		return s.current
	}
	return nil
}

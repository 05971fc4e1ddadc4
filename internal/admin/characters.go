package admin

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// Character is a character, online or not.
type Character struct {
	UID      uint64  `json:"uid"`
	Name     string  `json:"name"`
	Account  Account `json:"account"`
	Online   bool    `json:"online"`
	Zone     string  `json:"zone,omitempty"` // the id of the zone that has it now
	Map      string  `json:"map"`            // where it is, or would appear; empty if it has never played
	Instance string  `json:"instance,omitempty"`
	Saved    *Saved  `json:"saved,omitempty"`
}

// Account is what a support desk may know of an account.
type Account struct {
	ID        uint64    `json:"id"`
	Name      string    `json:"name"`
	Role      string    `json:"role"`
	Identity  string    `json:"identity,omitempty"`
	Banned    bool      `json:"banned"`
	BanReason string    `json:"ban_reason,omitempty"`
	Created   time.Time `json:"created_at"`
}

// Saved is a character's stored position.
type Saved struct {
	Zone string  `json:"zone"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
}

// Characters is a page of a search.
type Characters struct {
	Characters []Character `json:"characters"`
	Next       string      `json:"next,omitempty"`
}

// Details is a character with what it owns.
type Details struct {
	Character
	Others       []Other                    `json:"other_characters"`
	Values       map[string]json.RawMessage `json:"values"`
	WaitingPosts int                        `json:"waiting_posts"`
}

// Other is another character of the same account.
type Other struct {
	UID  uint64 `json:"uid"`
	Name string `json:"name"`
}

// Posts is a page of the posts that wait for a character.
type Posts struct {
	Posts []Post `json:"posts"`
	Next  uint64 `json:"next,omitempty"`
}

// Post is a message that waits for a character.
type Post struct {
	ID    uint64          `json:"id"`
	Topic string          `json:"topic"`
	Data  json.RawMessage `json:"data"`
}

func (s *Server) characters(world oversee.World, r *http.Request) (list Characters, err error) {
	ctx, q := r.Context(), readQuery(r, "find", "after", "limit")
	find, limit := strings.TrimSpace(q.Get("find")), q.limit()
	if q.err != nil {
		return list, q.err
	}
	named, err := s.cfg.Store.CharactersByPrefix(ctx, find, q.Get("after"), limit)
	if err != nil {
		return list, err
	}
	if len(named) == limit {
		list.Next = named[limit-1].CharacterName
	}
	exact, err := s.exactly(ctx, find)
	if err != nil {
		return list, err
	}
	named = slices.DeleteFunc(named, func(f store.Found) bool { return slices.ContainsFunc(exact, sameAs(f)) })
	if q.Get("after") == "" {
		named = append(exact, named...)
	}
	list.Characters, err = locate(ctx, world, named)
	return list, err
}

func sameAs(a store.Found) func(store.Found) bool {
	return func(b store.Found) bool { return a.Character == b.Character }
}

// exactly returns the characters whose external identity or uid is text.
func (s *Server) exactly(ctx context.Context, text string) ([]store.Found, error) {
	found, err := s.cfg.Store.CharactersByIdentity(ctx, text)
	uid, notUID := strconv.ParseUint(text, 10, 63)
	if err != nil || notUID != nil {
		return found, err
	}
	one, err := s.cfg.Store.CharactersByID(ctx, uid)
	if len(one) > 0 && !slices.ContainsFunc(found, sameAs(one[0])) {
		found = append(one, found...)
	}
	return found, err
}

func locate(ctx context.Context, world oversee.World, found []store.Found) ([]Character, error) {
	uids := make([]uint64, len(found))
	for i, f := range found {
		uids[i] = f.Character
	}
	places, err := world.Locate(ctx, uids)
	list := make([]Character, len(found))
	for i, f := range found {
		at := places[f.Character]
		list[i] = Character{
			UID: f.Character, Name: f.CharacterName, Online: at.Online, Zone: at.Zone, Map: at.Map, Instance: at.Instance,
			Account: Account{f.ID, f.Name, f.Role, f.ExternalID, f.Banned, f.BanReason, f.Created.UTC()},
		}
		if f.Saved.Zone != "" {
			list[i].Saved = &Saved{f.Saved.Zone, f.Saved.X, f.Saved.Y}
		}
	}
	return list, err
}

// byUID returns one character, or a refusal.
func (s *Server) byUID(ctx context.Context, uid uint64) (store.Found, error) {
	if uid == 0 {
		return store.Found{}, badRequest("give the character's uid")
	}
	found, err := s.cfg.Store.CharactersByID(ctx, uid)
	switch {
	case err != nil:
		return store.Found{}, err
	case len(found) == 0:
		return store.Found{}, oversee.Refuse(oversee.NoCharacter, "no character has the uid %d", uid)
	}
	return found[0], nil
}

func (s *Server) character(world oversee.World, r *http.Request) (d Details, err error) {
	ctx, q := r.Context(), readQuery(r, "uid")
	uid := q.number("uid")
	if q.err != nil {
		return d, q.err
	}
	found, err := s.byUID(ctx, uid)
	if err != nil {
		return d, err
	}
	located, err := locate(ctx, world, []store.Found{found})
	if err != nil {
		return d, err
	}
	values, err := s.cfg.Store.Reader().ReadCharacter(ctx, uid)
	if err != nil {
		return d, err
	}
	all, err := s.cfg.Store.CharactersByAccount(ctx, found.ID)
	if err != nil {
		return d, err
	}
	d.Character, d.Values, d.Others = located[0], valuesAsJSON(values), []Other{}
	for _, other := range slices.DeleteFunc(all, sameAs(found)) {
		d.Others = append(d.Others, Other{other.Character, other.CharacterName})
	}
	d.WaitingPosts, err = s.cfg.Store.CountPosts(ctx, uid)
	return d, err
}

func (s *Server) posts(_ oversee.World, r *http.Request) (Posts, error) {
	q := readQuery(r, "uid", "after", "limit")
	uid, after, limit := q.number("uid"), q.number("after"), q.limit()
	if q.err != nil {
		return Posts{}, q.err
	}
	if _, err := s.byUID(r.Context(), uid); err != nil {
		return Posts{}, err
	}
	waiting, err := s.cfg.Store.Reader().Posts(r.Context(), uid, after, limit)
	list := Posts{Posts: []Post{}}
	for _, p := range waiting {
		list.Posts = append(list.Posts, Post{p.ID, p.Topic, asJSON(p.Data)})
	}
	if len(waiting) == limit {
		list.Next = waiting[limit-1].ID
	}
	return list, err
}

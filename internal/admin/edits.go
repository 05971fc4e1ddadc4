package admin

import (
	"cmp"
	"encoding/json"
	"math"
	"net/http"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

// Edit asks for a change to one private value, of a character or of a shared object.
type Edit struct {
	UID    uint64          `json:"uid,omitempty"`
	Object string          `json:"object,omitempty"`
	Key    string          `json:"key"`
	Value  json.RawMessage `json:"value,omitempty"`  // null deletes the key
	Add    *float64        `json:"add,omitempty"`    // in place of Value
	Expect json.RawMessage `json:"expect,omitempty"` // the value that it must replace; null for none
	Reason string          `json:"reason,omitempty"`
}

// Edited is a value before and after an Edit.
type Edited struct {
	Was   json.RawMessage `json:"was"`
	Value json.RawMessage `json:"value"`
}

// Edits is a page of the edits that were made, the newest first.
type Edits struct {
	Edits []PastEdit `json:"edits"`
	Next  uint64     `json:"next,omitempty"`
}

// PastEdit is the record of one edit.
type PastEdit struct {
	ID     uint64    `json:"id"`
	At     time.Time `json:"at"`
	UID    uint64    `json:"uid,omitempty"`
	Object string    `json:"object,omitempty"`
	Key    string    `json:"key"`
	Edited
	Reason string `json:"reason"`
	From   string `json:"from"`
}

func (s *Server) edit(world oversee.World, r *http.Request) (Edited, error) {
	var e Edit
	if err := readJSON(r, &e, `{"uid": 7, "key": "gold", "value": 100, "expect": 40}`); err != nil {
		return Edited{}, err
	}
	if (e.Value == nil) == (e.Add == nil) {
		return Edited{}, badRequest("give the new value, which is null to delete the key, or else a number to add")
	}
	edit := oversee.Edit{UID: e.UID, Object: e.Object, Key: e.Key, Add: e.Add, Reason: e.Reason, From: r.RemoteAddr}
	if string(e.Value) != "null" {
		edit.Value = string(e.Value)
	}
	if e.Expect != nil {
		edit.Expect = new(string(e.Expect))
	}
	edited, err := world.Edit(r.Context(), edit)
	return Edited{asJSON(edited.Was), asJSON(edited.Value)}, err
}

func (s *Server) edits(_ oversee.World, r *http.Request) (Edits, error) {
	q := readQuery(r, "uid", "object", "after", "limit")
	uid, after, limit := q.number("uid"), q.number("after"), q.limit()
	switch {
	case q.err != nil:
		return Edits{}, q.err
	case uid != 0 && q.Get("object") != "":
		return Edits{}, badRequest("give a character's uid or a shared object's name, and not both")
	}
	past, err := s.cfg.Store.Edits(r.Context(), uid, q.Get("object"), cmp.Or(after, math.MaxInt64), limit)
	list := Edits{Edits: []PastEdit{}}
	for _, e := range past {
		list.Edits = append(list.Edits, PastEdit{e.ID, time.UnixMilli(e.At).UTC(), e.Character, e.Object, e.Key, Edited{asJSON(e.Was), asJSON(e.Value)}, e.Reason, e.From})
	}
	if len(past) == limit {
		list.Next = past[limit-1].ID
	}
	return list, err
}

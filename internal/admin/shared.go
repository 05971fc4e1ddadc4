package admin

import (
	"encoding/json"
	"errors"
	"net/http"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// Objects is a page of shared objects.
type Objects struct {
	Objects []Object `json:"objects"`
	Next    string   `json:"next,omitempty"`
}

// Object is a shared object's committed values.
type Object struct {
	Name   string                     `json:"name"`
	Values map[string]json.RawMessage `json:"values"`
}

func (s *Server) shared(_ oversee.World, r *http.Request) (Objects, error) {
	q := readQuery(r, "prefix", "after", "limit")
	ask := store.Listing{Prefix: q.Get("prefix"), After: q.Get("after"), Limit: q.limit()}
	switch {
	case q.err != nil:
		return Objects{}, q.err
	case max(len(ask.Prefix), len(ask.After)) > store.MaxObjectName || !utf8.ValidString(ask.Prefix):
		return Objects{}, badRequest("a shared object's name is at most %d bytes of UTF-8", store.MaxObjectName)
	}
	found, err := s.cfg.Store.Reader().ListObjects(r.Context(), ask)
	for errors.Is(err, store.ErrListTooLarge) && ask.Limit > 1 { // large objects make a short page
		ask.Limit /= 2
		found, err = s.cfg.Store.Reader().ListObjects(r.Context(), ask)
	}
	list := Objects{Objects: []Object{}}
	for _, o := range found {
		list.Objects = append(list.Objects, Object{o.Name, valuesAsJSON(o.Values)})
	}
	if len(found) == ask.Limit {
		list.Next = found[ask.Limit-1].Name
	}
	return list, err
}

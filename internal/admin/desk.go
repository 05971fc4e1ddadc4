package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/superserver/superserver/internal/oversee"
)

// The support desk reads what is committed, from the database. It changes values and jobs through the world.
const deskPath = "/v1/desk/"

func (s *Server) deskRoutes() map[string]http.Handler {
	return map[string]http.Handler{
		"GET " + deskPath + "characters": atDesk(s, s.characters),
		"GET " + deskPath + "character":  atDesk(s, s.character),
		"GET " + deskPath + "posts":      atDesk(s, s.posts),
		"GET " + deskPath + "shared":     atDesk(s, s.shared),
		"GET " + deskPath + "edits":      atDesk(s, s.edits),
		"GET " + deskPath + "jobs":       atDesk(s, s.jobs),
		"POST " + deskPath + "edit":      atDesk(s, s.edit),
		"POST " + deskPath + "retry":     atDesk(s, s.retry),
	}
}

// atDesk is inWorld with the desk's time limit.
func atDesk[T any](s *Server, route func(oversee.World, *http.Request) (T, error)) http.Handler {
	return inWorld(s, func(world oversee.World, r *http.Request) (T, error) {
		late := fmt.Errorf("the database or a zone did not answer within %s", deskTimeout)
		ctx, cancel := context.WithTimeoutCause(r.Context(), deskTimeout, late)
		defer cancel()
		result, err := route(world, r.WithContext(ctx))
		if errors.Is(err, context.DeadlineExceeded) {
			err = late
		}
		return result, err
	})
}

// query is a request's parameters. err is the first mistake in those that were read.
type query struct {
	url.Values
	err error
}

func readQuery(r *http.Request, known ...string) *query {
	values, err := url.ParseQuery(r.URL.RawQuery)
	q := &query{Values: values}
	if err != nil {
		q.err = badRequest("cannot read the parameters: %v", err)
	}
	for name := range values {
		if !slices.Contains(known, name) {
			q.err = badRequest("there is no parameter %.40q; this route takes %s", name, strings.Join(known, ", "))
		}
	}
	return q
}

// number is 0 for a parameter that is left out.
func (q *query) number(name string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(q.Get(name), "0"), 10, 63)
	if err != nil {
		q.err = cmp.Or(q.err, badRequest("%s must be a whole number", name))
	}
	return n
}

func (q *query) limit() int {
	n := cmp.Or(q.number("limit"), defaultPage)
	if n > maxPage {
		q.err = cmp.Or(q.err, badRequest("limit is at most %d; go on from a page's next, with after", maxPage))
	}
	return int(n)
}

// asJSON is null for no value. Text that someone put into the database by hand becomes a string.
func asJSON(stored string) json.RawMessage {
	text := []byte(cmp.Or(stored, "null"))
	if !json.Valid(text) {
		text, _ = json.Marshal(stored)
	}
	return text
}

func valuesAsJSON(stored map[string]string) map[string]json.RawMessage {
	values := make(map[string]json.RawMessage, len(stored))
	for key, value := range stored {
		values[key] = asJSON(value)
	}
	return values
}

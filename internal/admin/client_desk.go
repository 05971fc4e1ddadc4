package admin

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/text/names"
)

// RunJob runs a job with valid JSON as its arguments, and an idempotency key unless that is nil.
func (c *Client) RunJob(ctx context.Context, name string, args json.RawMessage, key *string) (answer oversee.Answer, err error) {
	header := http.Header{}
	if key != nil {
		if header.Set(keyHeader, *key); !isKey(*key) {
			return answer, errBadKey
		}
	}
	err = c.callWith(ctx, jobTimeout+2*relayMargin, jobsPath+url.PathEscape(name), header, args, &answer)
	return answer, err
}

// look calls one of the support desk's GET routes. Its parameters are pairs of a name and a value.
func look[T any](ctx context.Context, c *Client, route string, parameters ...any) (result T, err error) {
	query := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		query.Set(fmt.Sprint(parameters[i]), fmt.Sprint(parameters[i+1]))
	}
	err = c.call(ctx, callTimeout, deskPath+route+"?"+query.Encode(), nil, &result)
	return result, err
}

// Characters finds characters by the start of a name, a uid or an external identity.
func (c *Client) Characters(ctx context.Context, find, after string) (Characters, error) {
	return look[Characters](ctx, c, "characters", "find", find, "after", after, "limit", maxPage)
}

// UID returns the uid of the character with a name.
func (c *Client) UID(ctx context.Context, name string) (uint64, error) {
	list, err := look[Characters](ctx, c, "characters", "find", name, "limit", 1) // a whole name sorts before those that it begins
	if err != nil {
		return 0, err
	}
	for _, found := range list.Characters {
		if names.Key(found.Name) == names.Key(name) {
			return found.UID, nil
		}
	}
	return 0, fmt.Errorf("no character is named %.64q: search with `superserver admin find`, or put --uid before a uid", name)
}

// Character returns a character with its values.
func (c *Client) Character(ctx context.Context, uid uint64) (Details, error) {
	return look[Details](ctx, c, "character", "uid", uid)
}

// Posts lists the posts that wait for a character.
func (c *Client) Posts(ctx context.Context, uid, after uint64) (Posts, error) {
	return look[Posts](ctx, c, "posts", "uid", uid, "after", after, "limit", maxPage)
}

// Shared lists shared objects.
func (c *Client) Shared(ctx context.Context, prefix, after string) (Objects, error) {
	return look[Objects](ctx, c, "shared", "prefix", prefix, "after", after)
}

// Edits lists the edits of a character, of a shared object, or with neither all.
func (c *Client) Edits(ctx context.Context, uid uint64, object string, after uint64) (Edits, error) {
	return look[Edits](ctx, c, "edits", "uid", uid, "object", object, "after", after, "limit", maxPage)
}

// Jobs lists the failing jobs, of one name if that is given.
func (c *Client) Jobs(ctx context.Context, name string, after uint64) (Jobs, error) {
	return look[Jobs](ctx, c, "jobs", "name", name, "after", after, "limit", maxPage)
}

// Edit changes a value. The JSON in it must be valid.
func (c *Client) Edit(ctx context.Context, e Edit) (edited Edited, err error) {
	err = c.call(ctx, callTimeout, deskPath+"edit", e, &edited)
	return edited, err
}

// Retry makes failing jobs due now, and returns how many.
func (c *Client) Retry(ctx context.Context, which Retry) (int, error) {
	var done retried
	err := c.call(ctx, callTimeout, deskPath+"retry", which, &done)
	return done.Jobs, err
}

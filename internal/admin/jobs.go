package admin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/textfile"
)

const (
	jobsPath  = "/v1/jobs/"
	runJob    = "POST " + jobsPath + "{name}"
	keyHeader = "Idempotency-Key"
)

func (s *Server) runJob(world oversee.World, r *http.Request) (json.RawMessage, error) {
	request := oversee.JobRequest{Name: r.PathValue("name"), From: r.RemoteAddr}
	if len(request.Name) > store.MaxJobName {
		return nil, oversee.Refuse(oversee.NoJob, "a job's name has at most %d bytes", store.MaxJobName)
	}
	// An empty key is refused: a backend that sends one by mistake would have no protection from repeats.
	if keys := r.Header.Values(keyHeader); len(keys) > 0 {
		if request.Key = keys[0]; len(keys) > 1 || !isKey(request.Key) {
			return nil, errBadKey
		}
	}
	var err error
	if request.Args, request.Digest, err = readArguments(r); err != nil {
		return nil, err
	}
	cluster.StepAside(r.Context()) // the world bounds the requests for each job
	ctx, cancel := context.WithTimeoutCause(r.Context(), jobTimeout, errors.New("the job's outcome was not stored in time"))
	defer cancel()
	answer, err := world.RunJob(ctx, request)
	return json.RawMessage(answer), err
}

var errBadKey = badRequest("an %s is one line of 1 to %d ASCII characters, such as the order's number", keyHeader, store.MaxIdempotencyKey)

func isKey(key string) bool {
	return key != "" && len(key) <= store.MaxIdempotencyKey && !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
}

// readArguments returns a job's arguments, and a digest of them that ignores the order of keys and spacing.
func readArguments(r *http.Request) (args, digest string, err error) {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		body, err = textfile.Decode(body)
	}
	if body = bytes.TrimSpace(body); len(body) == 0 {
		body = []byte("{}")
	}
	var fields map[string]any
	if err == nil {
		err = json.Unmarshal(body, &fields)
	}
	if _, other := errors.AsType[*json.UnmarshalTypeError](err); other && body[0] != '{' || err == nil && fields == nil {
		err = errors.New("it is not a JSON object")
	}
	if err != nil {
		return "", "", badRequest(`cannot read the job's arguments (%v): send JSON such as {"uid": 7}, of at most %d bytes`, err, limitsOf(r).body)
	}
	sorted, _ := json.Marshal(fields) // it came from JSON
	sum := sha256.Sum256(sorted)
	return string(body), hex.EncodeToString(sum[:]), nil
}

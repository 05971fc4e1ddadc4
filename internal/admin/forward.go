package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/protocol/login"
)

// A cluster's processes pass HTTP requests to each other over NATS, whose
// credentials stand in for the admin token.

// question is a request on its way to another process, and response its answer.
type question struct {
	Method string   `json:"method"`
	URI    string   `json:"uri"`
	From   string   `json:"from"`
	Body   []byte   `json:"body"`
	Keys   []string `json:"keys,omitempty"` // the Idempotency-Key headers
}

type response struct {
	Status int    `json:"status"`
	Body   []byte `json:"body"`
}

type asker func(ctx context.Context, question []byte) ([]byte, error)

func (q question) put(ctx context.Context, ask asker) (r response, err error) {
	encoded, _ := json.Marshal(q) // of strings and bytes
	if encoded, err = ask(ctx, encoded); err == nil {
		err = json.Unmarshal(encoded, &r)
	}
	if err == nil && http.StatusText(r.Status) == "" {
		err = errors.New("the answer is malformed")
	}
	return r, err
}

// call posts to one of another process's inside routes.
func call[Out any](ctx context.Context, ask asker, path string, in any) (out Out, err error) {
	body, _ := json.Marshal(in) // of strings and numbers
	r, err := question{Method: http.MethodPost, URI: path, Body: body}.put(ctx, ask)
	if err != nil {
		return out, err
	}
	if r.Status != http.StatusOK {
		failure := login.Failure{Message: "it does not know the question, and may be of another version"}
		_ = json.Unmarshal(r.Body, &failure)
		return out, errors.New(failure.Message)
	}
	err = json.Unmarshal(r.Body, &out)
	return out, err
}

// inWorld makes a route of a function that needs the manager.
func inWorld[T any](s *Server, route func(oversee.World, *http.Request) (T, error)) http.Handler {
	return answer(func(r *http.Request) (none T, err error) {
		if m := s.cfg.Manager(); m != nil {
			return route(m, r)
		}
		return none, errors.New("the manager has just given up the world: try again")
	})
}

// orForward passes a request to the manager, if that is another process.
func (s *Server) orForward(here http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.cfg.Manager() != nil {
			here.ServeHTTP(w, r)
			return
		}
		limits := limitsOf(r)
		ctx, cancel := context.WithTimeout(r.Context(), limits.forward)
		defer cancel()
		body, err := io.ReadAll(io.LimitReader(r.Body, limits.body+1)) // the manager refuses one that is too long
		if err != nil {
			refuse(w, badRequest("cannot read the request: %v", err))
			return
		}
		reply, err := question{r.Method, r.URL.RequestURI(), r.RemoteAddr + " at " + s.cfg.Node.Name(), body, r.Header.Values(keyHeader)}.put(ctx, s.cfg.Node.AskManager)
		if err != nil {
			refuse(w, orUnknown(r, err))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Status)
		_, _ = w.Write(reply.Body) // the caller may be gone
	}
}

// Answer answers another process of the cluster.
func (s *Server) Answer(ctx context.Context, encoded []byte) []byte {
	var q question
	w := &recorder{header: http.Header{}, response: response{Status: http.StatusOK}}
	err := json.Unmarshal(encoded, &q)
	var r *http.Request
	if err == nil {
		r, err = http.NewRequestWithContext(ctx, q.Method, q.URI, bytes.NewReader(q.Body))
	}
	if err != nil {
		refuse(w, badRequest("the question is malformed"))
	} else {
		r.RemoteAddr, r.Header[keyHeader] = q.From, q.Keys
		s.inside.ServeHTTP(w, r)
	}
	encoded, _ = json.Marshal(w.response) // of a number and bytes
	return encoded
}

type recorder struct {
	header http.Header
	response
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.Status = status }

func (r *recorder) Write(p []byte) (int, error) {
	r.Body = append(r.Body, p...)
	return len(p), nil
}

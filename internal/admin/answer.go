package admin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/text/textfile"
)

// maxBody holds the longest announcement with every character escaped.
const maxBody = 16 << 10

// refusal is an error with its HTTP status and its code.
type refusal struct {
	status        int
	code, message string
}

func (r *refusal) Error() string { return r.message }

func badRequest(format string, args ...any) error {
	return &refusal{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...)}
}

func wrongRole(message string) error { return &refusal{http.StatusConflict, "wrong_role", message} }

// answer makes a route of a function whose result goes out as JSON.
func answer[T any](route func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		if result, err := route(r); err != nil {
			refuse(w, err)
		} else {
			writeJSON(w, http.StatusOK, result)
		}
	}
}

func refuse(w http.ResponseWriter, err error) {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		r = &refusal{http.StatusServiceUnavailable, "unavailable", err.Error()}
	}
	writeJSON(w, r.status, login.Failure{Code: r.code, Message: r.message})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may be gone
}

// readJSON reads a request's body. The example goes into the error.
func readJSON(r *http.Request, into any, example string) error {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		body, err = textfile.Decode(body)
	}
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if err != nil {
		return badRequest("cannot read the request (%v): send JSON such as %s, of at most %d KiB", err, example, maxBody>>10)
	}
	return nil
}

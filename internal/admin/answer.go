package admin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/text/textfile"
)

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
		r.Body = http.MaxBytesReader(w, r.Body, limitsOf(r).body)
		if result, err := route(r); err != nil {
			refuse(w, orUnknown(r, err))
		} else {
			writeJSON(w, http.StatusOK, result)
		}
	}
}

// asRefusal returns the refusal that an error is, the world's or the port's own.
func asRefusal(err error) (*refusal, bool) {
	r, ok := errors.AsType[*oversee.Refusal](err)
	if !ok {
		return errors.AsType[*refusal](err)
	}
	status := map[string]int{
		oversee.NoJob: http.StatusNotFound, oversee.NoCharacter: http.StatusNotFound,
		oversee.KeyReused: http.StatusConflict, oversee.Changed: http.StatusConflict, oversee.TooMany: http.StatusTooManyRequests,
		oversee.ScriptFailed: http.StatusInternalServerError, oversee.Busy: http.StatusServiceUnavailable,
	}[r.Code]
	return &refusal{cmp.Or(status, http.StatusBadRequest), r.Code, r.Message}, true
}

// orUnknown adds advice to an error after which a request's outcome is not known.
func orUnknown(r *http.Request, err error) error {
	switch _, refused := asRefusal(err); {
	case refused || err == nil || r.Method != http.MethodPost:
	case strings.HasPrefix(r.URL.Path, jobsPath):
		return fmt.Errorf("%w; the job may have run, so send it again only with the same idempotency key", err)
	case strings.HasPrefix(r.URL.Path, deskPath), strings.HasPrefix(r.URL.Path, accountsPath):
		return fmt.Errorf("%w; the change may have been made, so look before you repeat it", err)
	}
	return err
}

func refuse(w http.ResponseWriter, err error) {
	r, ok := asRefusal(err)
	if !ok {
		r = &refusal{http.StatusServiceUnavailable, "unavailable", err.Error()}
	}
	writeJSON(w, r.status, login.Failure{Code: r.code, Message: r.message})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // a stored value is shown as it is; no browser takes this for a page
	_ = encoder.Encode(body)     // the caller may be gone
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
		if err = decoder.Decode(into); err == nil && decoder.More() {
			err = errors.New("there is more after the first object, and a request takes one")
		}
	}
	if err != nil {
		return badRequest("cannot read the request (%v): send JSON such as %s, of at most %d KiB", err, example, limitsOf(r).body>>10)
	}
	return nil
}

// Package request reads what a client asks of the login port: its JSON body, and
// who sent it. It has no state.
package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/text/textfile"
)

// MaxBytes holds the longest name and password with every character escaped, and
// leaves room for fields that a game adds.
const MaxBytes = 16 << 10

// Refusal is a failure with its HTTP status.
type Refusal struct {
	Status int
	login.Failure
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a [Refusal].
func Refuse(status int, code, format string, args ...any) *Refusal {
	return &Refusal{status, login.Failure{Code: code, Message: fmt.Sprintf(format, args...)}}
}

func malformed(format string, args ...any) error {
	return Refuse(http.StatusBadRequest, login.BadRequest, format, args...)
}

// Missing returns the refusal of a body that lacks a field.
func Missing(field string) error { return malformed("the field %q is missing or empty", field) }

// Decode reads one JSON object into a struct of strings and integers. Its errors
// are Refusals and never quote the body, which holds secrets.
func Decode(body io.Reader, into any) error {
	text, err := io.ReadAll(io.LimitReader(body, MaxBytes+1))
	if len(text) > MaxBytes {
		return Refuse(http.StatusRequestEntityTooLarge, login.TooLarge, "the body is too large: send at most %d bytes", MaxBytes)
	}
	if err != nil {
		return malformed("the body did not arrive whole: send it again")
	}
	if text, err = textfile.Decode(text); err != nil {
		return malformed("the body cannot be read: %v", err)
	}
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return malformed("the body is empty: send a JSON object")
	case !utf8.Valid(text):
		return malformed("the body is not UTF-8: send JSON in that encoding")
	case start[0] != '{':
		return malformed("the body is not a JSON object: it must begin with {")
	}
	err = json.Unmarshal(text, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Type.Kind() == reflect.String {
			return malformed("the field %q must be a string", wrong.Field)
		}
		return malformed("the field %q must be a whole number", wrong.Field)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return malformed("the body is not valid JSON: look near byte %d", syntax.Offset)
	}
	return err
}

// Register reads the body of a registration.
func Register(body io.Reader) (login.Request, error) {
	r, err := versioned(body)
	if err != nil {
		return r, err
	}
	return r, needPassword(r)
}

// Login reads the body of a login, which has either a token or a name and a password.
func Login(body io.Reader) (login.Request, error) {
	r, err := versioned(body)
	switch {
	case err != nil:
		return r, err
	case r.Token != "" && r.Password != "":
		return r, malformed(`send either "token" or "name" and "password", not both`)
	case r.Token != "":
		return r, nil
	case r.Name == "" && r.Password == "":
		return r, malformed(`the fields "name" and "password", or else "token", are missing`)
	}
	return r, needPassword(r)
}

func versioned(body io.Reader) (r login.Request, err error) {
	err = Decode(body, &r)
	// This comes before a field's type, which another version may have changed.
	if r.Protocol != 0 && r.Protocol != login.Protocol {
		return r, Refuse(http.StatusBadRequest, login.WrongProtocol,
			"this server speaks protocol %d, not %d: use a client that matches it", login.Protocol, r.Protocol)
	}
	return r, err
}

func needPassword(r login.Request) error {
	switch {
	case r.Name == "":
		return Missing("name")
	case r.Password == "":
		return Missing("password")
	}
	return nil
}

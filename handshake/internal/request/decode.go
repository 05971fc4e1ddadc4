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
	"strings"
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

// TooLarge returns the refusal of a body of over MaxBytes.
func TooLarge() error {
	return Refuse(http.StatusRequestEntityTooLarge, login.TooLarge, "the body is too large: send at most %d bytes", MaxBytes)
}

// Decode reads one JSON object into a struct of strings, integers and booleans. Its errors
// are Refusals and never quote the body, which holds secrets.
func Decode(body io.Reader, into any) error {
	text, err := io.ReadAll(io.LimitReader(body, MaxBytes+1))
	if len(text) > MaxBytes {
		return TooLarge()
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
		field := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] // without the names of embedded structs
		switch wrong.Type.Kind() {
		case reflect.String:
			return malformed("the field %q must be a string", field)
		case reflect.Bool:
			return malformed("the field %q must be true or false", field)
		}
		return malformed("the field %q must be a whole number", field)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return malformed("the body is not valid JSON: look near byte %d", syntax.Offset)
	}
	return err
}

// Register reads the body of a registration.
func Register(body io.Reader) (r login.Request, err error) {
	if err := versioned(body, &r, &r.Protocol); err != nil {
		return r, err
	}
	return r, needPassword(r)
}

// Login reads the body of a login, which has a token, a guest's secret, or a name and a password.
func Login(body io.Reader) (r login.Request, err error) {
	if err := versioned(body, &r, &r.Protocol); err != nil {
		return r, err
	}
	return r, needCredentials(r)
}

// Account reads the body of a request about an account, which has a login's credentials.
func Account(body io.Reader) (r login.AccountRequest, err error) {
	if err := versioned(body, &r, &r.Protocol); err != nil {
		return r, err
	}
	return r, needCredentials(r.Request)
}

// First is the first message on a WebSocket: a login or a resume.
type First struct {
	login.PlayRequest
	login.Resume
}

// Resumes reports which of the two it is.
func (f *First) Resumes() bool { return f.Session != "" || f.Secret != "" }

// Play reads the first message on a WebSocket.
func Play(body io.Reader) (f First, err error) {
	switch err := versioned(body, &f, &f.Protocol); {
	case err != nil:
		return f, err
	case !f.Resumes():
		return f, needCredentials(f.Request)
	case f.Token != "" || f.Password != "" || f.Guest != "":
		return f, malformed(`send either a login or "session" and "secret", not both`)
	}
	return f, nil
}

// versioned decodes into a struct that has the field protocol.
func versioned(body io.Reader, into any, protocol *int) error {
	err := Decode(body, into)
	// This comes before a field's type, which another version may have changed.
	if *protocol != 0 && *protocol != login.Protocol {
		return Refuse(http.StatusBadRequest, login.WrongProtocol,
			"this server speaks protocol %d, not %d: use a client that matches it", login.Protocol, *protocol)
	}
	return err
}

func needCredentials(r login.Request) error {
	switch {
	case r.Token != "" && r.Password != "":
		return malformed(`send either "token" or "name" and "password", not both`)
	case r.Guest != "" && (r.Token != "" || r.Password != ""):
		return malformed(`send "guest" without "token" or "password"`)
	case r.Token != "", r.Guest != "":
		return nil
	case r.Name == "" && r.Password == "":
		return malformed(`the fields "name" and "password", or else "token", are missing`)
	}
	return needPassword(r)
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

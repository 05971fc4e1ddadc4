package client

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/superserver/superserver/internal/protocol/login"
)

// Why a login failed. Test for them with errors.Is. Every message is one line
// that a game can show.
var (
	ErrWrongPassword      = errors.New("wrong name or password: check both, or register first")
	ErrBadToken           = errors.New("the saved login is no longer valid: log in with the password")
	ErrNameTaken          = errors.New("that name is taken: choose another, or check the password if it is yours")
	ErrBadName            = errors.New("that name is not allowed")
	ErrBadPassword        = errors.New("that password is not allowed")
	ErrRegistrationClosed = errors.New("this server takes no new accounts: ask its operator for one, or check the name and password")
	ErrBanned             = errors.New("this account is banned: ask the server's operator")
	ErrFull               = errors.New("the server is full: try again later")
	ErrBusy               = errors.New("the server is busy, or has seen too many attempts: try again shortly")
	ErrWrongProtocol      = errors.New("the server speaks another protocol: check its address and port, or update the game")
	ErrUntrusted          = errors.New("the server's certificate is not trusted")
	ErrUnreachable        = errors.New("cannot reach the server: check its address, and that it is running")
)

// Why a login as a character or a guest failed, or a change to an account.
var (
	ErrNoGuests          = errors.New("this server takes no new guests: register with a name and a password")
	ErrNoCharacter       = errors.New("the account has no character of that name")
	ErrTooManyCharacters = errors.New("the account has as many characters as the server allows")
	ErrLastCharacter     = errors.New("an account's last character cannot be deleted")
	ErrInWorld           = errors.New("that character is in the world: log it off first")
	ErrNeedsPassword     = errors.New("a saved login is not enough for that: give the password")
	// ErrBadRequest means that the server found the request malformed or too large. The message says how.
	ErrBadRequest = errors.New("the server refused the request")
)

// Why an event was not sent, or a walk did not arrive.
var (
	// ErrClosed means that the client has closed for good. The message says why.
	ErrClosed = errors.New("the client is closed")
	// ErrNotInWorld means that Enter has not finished, or that the client is between sessions.
	ErrNotInWorld = errors.New("the player is not in the world just now: wait for the next welcome")
	// ErrBackedUp means that 1,024 events, or 256 KiB on one channel, await the server.
	ErrBackedUp = errors.New("too many events await the server: wait for verdicts")
	// ErrBadEvent means that a field is empty, too long or out of range. The message names it.
	ErrBadEvent = errors.New("the event cannot be sent")
	// ErrStopped means that WalkTo ended before its goal. The message says why.
	ErrStopped = errors.New("the walk ended short")
)

// Why the server refuses a client that logs in again by itself.
var (
	errKicked   = errors.New("the player was kicked")
	errReplaced = errors.New("the account logged in elsewhere")
)

var errSlow = errors.New("it did not answer in time")

// badEvent is ErrBadEvent, in the words of its cause.
type badEvent struct{ error }

func (b badEvent) Unwrap() []error { return []error{ErrBadEvent, b.error} }

// unconfirmedLogoff is ErrUnreachable, and also the context's error if that ended the wait.
type unconfirmedLogoff struct{ ended error }

func (u unconfirmedLogoff) Unwrap() error      { return u.ended }
func (unconfirmedLogoff) Is(target error) bool { return target == ErrUnreachable }

func (unconfirmedLogoff) Error() string {
	return "the server did not confirm the logoff, and will end the session by itself"
}

// refusal is a failed request that may be worth repeating.
type refusal struct {
	error
	retryAfter time.Duration
}

func (r refusal) Unwrap() error { return r.error }

func retryAfter(err error) time.Duration {
	r, _ := errors.AsType[refusal](err)
	return r.retryAfter
}

// stranger is an answer from something other than the login, such as a proxy whose server is down. It is
// never final, since the real login may answer later.
type stranger struct{ error }

func (s stranger) Unwrap() error { return s.error }

func strangerError(detail string) error {
	return stranger{fmt.Errorf("%w (%s)", ErrWrongProtocol, detail)}
}

func fromStranger(err error) bool { return errors.As(err, new(stranger)) }

// explanation is one of the package's errors, with the server's own words.
type explanation struct {
	kind   error
	detail string
}

func (e explanation) Unwrap() error { return e.kind }

func (e explanation) Error() string {
	if e.detail == "" {
		return e.kind.Error()
	}
	return fmt.Sprintf("%v (%s)", e.kind, oneLine(e.detail))
}

func detailOf(err error) string {
	e, _ := errors.AsType[explanation](err)
	return e.detail
}

// banReason returns the operator's reason alone, since ErrBanned already says that the account is banned. An
// older server sends it only within its message.
func banReason(f login.Failure) string {
	return cmp.Or(f.Reason, strings.TrimPrefix(strings.TrimPrefix(f.Message, "the account is banned"), ": "))
}

// failureError turns an HTTPS failure into one of the package's errors.
func failureError(status int, f login.Failure) error {
	explained := func(kind error) error { return explanation{kind, f.Message} }
	switch f.Code {
	case login.WrongCredentials:
		return ErrWrongPassword
	case login.BadToken:
		return ErrBadToken
	case login.NameTaken:
		return ErrNameTaken
	case login.RegistrationClosed:
		return ErrRegistrationClosed
	case login.NoGuests:
		return ErrNoGuests
	case login.NoCharacter:
		return ErrNoCharacter
	case login.TooManyCharacters:
		return ErrTooManyCharacters
	case login.LastCharacter:
		return ErrLastCharacter
	case login.InWorld:
		return ErrInWorld
	case login.NeedsPassword:
		return ErrNeedsPassword
	case login.Full:
		return ErrFull
	case login.Busy, login.TooManyAttempts:
		return ErrBusy
	case login.Banned:
		return explanation{ErrBanned, banReason(f)}
	case login.Kicked:
		return explanation{errKicked, f.Reason}
	case login.Replaced:
		return errReplaced
	case login.BadName:
		return explained(ErrBadName)
	case login.BadPassword:
		return explained(ErrBadPassword)
	case login.WrongProtocol:
		return explained(ErrWrongProtocol)
	case login.BadRequest, login.TooLarge:
		return explained(ErrBadRequest)
	}
	switch {
	case status == http.StatusTooManyRequests:
		return ErrBusy
	case status >= 500: // a proxy's, while the server behind it is away
		return fmt.Errorf("%w (HTTP status %d)", ErrUnreachable, status)
	}
	return strangerError(fmt.Sprint("HTTP status ", status))
}

// transportError explains a request that got no answer.
func transportError(err error) error {
	if u, ok := errors.AsType[*url.Error](err); ok {
		err = u.Err
	}
	if errors.Is(err, http.ErrSchemeMismatch) || errors.As(err, new(tls.RecordHeaderError)) {
		return strangerError("that port does not speak TLS; the login's is " + defaultPort + " by default")
	}
	failed, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok {
		return fmt.Errorf("%w (%w)", ErrUnreachable, err)
	}
	advice := "give the client its CA file, which is data/ca.pem for a development server"
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		advice = "use a host name that it was made for"
	} else if _, ok := errors.AsType[x509.CertificateInvalidError](err); ok {
		advice = "check this computer's clock, or tell the server's operator"
	}
	return fmt.Errorf("%w: %s (%s)", ErrUntrusted, advice, oneLine(failed.Err.Error()))
}

// oneLine makes untrusted text safe for an error message.
func oneLine(text string) string {
	return fmt.Sprintf("%.300s", strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
}

// Package accounts registers, authenticates and manages players' accounts.
//
// The database owns the accounts, so any number of processes may use them at
// once. A [Service] owns only its hashing pool and its memory of failed attempts,
// and any goroutine may use it.
package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// tokenLifetime lets someone who plays every weekend stay logged in.
const tokenLifetime = 30 * 24 * time.Hour

const (
	// databaseWait is how long a player waits to hear that the database is away.
	databaseWait = 3 * time.Second
	// databaseUsers keeps a crowd of logins from taking the zones' connections.
	databaseUsers = 4
)

// The reasons for a refusal. Errors that wrap them can be shown to whoever asked.
var (
	ErrWrongCredentials = errors.New("the name or the password is wrong")
	ErrBadToken         = errors.New("the token is unknown, expired or revoked: log in again")
	ErrBanned           = errors.New("the account is banned")
	ErrKicked           = errors.New("the player was kicked")
	ErrReplaced         = errors.New("the account logged in elsewhere")
	ErrNameTaken        = errors.New("the name is taken: choose another")
	ErrNotFound         = errors.New("there is no such account")
	ErrTooManyAttempts  = errors.New("too many attempts: wait and try again")
	ErrBusy             = errors.New("the server is busy: wait and try again")

	ErrNeedsPassword     = errors.New(`a token is no proof for this: send "name" and "password", or "guest"; an external identity has neither`)
	ErrInWorld           = errors.New("the character is in the world: log it off first")
	ErrNoCharacter       = store.ErrNoCharacter
	ErrLastCharacter     = store.ErrLastCharacter
	ErrTooManyCharacters = store.ErrTooManyCharacters
)

var errDatabaseSlow = fmt.Errorf("the database did not answer within %s: check that it runs and can be reached", databaseWait)

// Later is a refusal that is worth trying again After a wait.
type Later struct {
	Cause error // ErrTooManyAttempts or ErrBusy
	After time.Duration
}

func (e *Later) Error() string { return e.Cause.Error() }
func (e *Later) Unwrap() error { return e.Cause }

// Barred is a refusal that an operator or a script may have given a reason for.
type Barred struct {
	Cause  error // ErrBanned or ErrKicked
	Reason string
}

func (e *Barred) Unwrap() error { return e.Cause }

// Error must keep its wording for a ban: released SDKs take the reason from it.
func (e *Barred) Error() string {
	if e.Reason == "" {
		return e.Cause.Error()
	}
	return e.Cause.Error() + ": " + e.Reason
}

// Invalid is a value that breaks its rule.
type Invalid struct {
	Field string // name, password, role, reason, identity, guest or options
	Cause error
}

func (e *Invalid) Error() string { return e.Cause.Error() }

// Account is an account and one of its characters.
type Account = store.Account

// Config sets up a Service. Only Store is required.
type Config struct {
	Store      *store.Store
	Processors int        // of which hashing takes half; GOMAXPROCS by default
	Derive     DeriveFunc // argon2id, unless a test puts something cheaper here

	MaxCharacters int // of one account; 1 by default
	Passwords     PasswordRule
}

// Service works on the accounts in a store. It starts no goroutines.
type Service struct {
	store    *store.Store
	hasher   hasher
	pool     *pool
	attempts *attempts
	database chan struct{}

	maxCharacters int
	passwords     PasswordRule
}

// New returns a Service.
func New(cfg Config) *Service {
	return &Service{
		store:    cfg.Store,
		hasher:   newHasher(cfg.Derive),
		pool:     newPool(cmp.Or(cfg.Processors, runtime.GOMAXPROCS(0))),
		attempts: newAttempts(),
		database: make(chan struct{}, databaseUsers),

		maxCharacters: max(cfg.MaxCharacters, 1),
		passwords:     cfg.Passwords,
	}
}

// query runs a player's use of the database in its turn, within databaseWait.
// Once begun it outlives ctx: cutting a query short costs a connection, which
// clients should not be able to cause by hanging up.
func (s *Service) query(ctx context.Context, use func(context.Context) error) error {
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), databaseWait)
	defer cancel()
	select {
	case s.database <- struct{}{}:
		defer func() { <-s.database }()
		err := use(limited)
		if errors.Is(err, context.DeadlineExceeded) {
			return errDatabaseSlow
		}
		return err
	case <-limited.Done():
		return errDatabaseSlow
	case <-ctx.Done():
		return ctx.Err()
	}
}

// MaxCharacters returns how many characters an account may have.
func (s *Service) MaxCharacters() int { return s.maxCharacters }

func banned(a Account) error {
	if a.Banned {
		return &Barred{ErrBanned, a.BanReason}
	}
	return nil
}

package store

import (
	"context"
	"strconv"
	"time"
)

// AccountKicked is the kind of AccountChange that RecordKick makes. Its text is the kick's.
const AccountKicked = "kicked"

// Each account has up to two rows of ss_counters, named by one of these and its id.
const (
	newestLogin = "login:"
	kickedLogin = "kicked:"
)

// Logins is what is kept of an account's logins, which are numbered from 1.
type Logins struct {
	Newest   uint64
	Kicked   uint64 // the last login whose player was kicked, or 0
	KickText string // empty once that change is swept, or another follows it
}

// NewToken is a token that revokes the account's earlier ones. Up to Keep rows
// stay in all, so that whoever holds a revoked token can be told why.
type NewToken struct {
	Hash    [32]byte
	Expires time.Time
	Keep    int
}

// LogIn calls decide with the account's row held, so an account's logins take
// turns in all processes. It stores the number that decide returns as the newest
// login, and the token if there is one. It writes nothing if neither is new.
//
// Decide gets the character whose name has the given key, or with none the one last
// played. If the account has no such character, Character is 0 and decide must fail.
//
// Decide must not use the Store. If it fails, nothing changes and its error is returned.
func (s *Store) LogIn(ctx context.Context, account uint64, character string, token *NewToken, decide func(Account, Logins) (uint64, error)) error {
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		a, logins, err := s.lockLogins(ctx, q, account)
		last := a.Character
		if err == nil && character != "" {
			a, err = chooseCharacter(ctx, q, a, character)
		}
		if err == nil && a.Character != last {
			_, err = q.ExecContext(ctx, "UPDATE ss_accounts SET last_character = ? WHERE id = ?", a.Character, account)
		}
		if err == nil && token != nil {
			if _, err = q.ExecContext(ctx, "UPDATE ss_accounts SET token_epoch = token_epoch + 1 WHERE id = ?", account); err == nil {
				a.TokenEpoch++
				err = insertToken(ctx, q, a, token.Hash, token.Expires, token.Keep)
			}
		}
		if err != nil {
			return err
		}
		number, err := decide(a, logins)
		if err != nil || number == logins.Newest {
			return err
		}
		return s.setAccountCounter(ctx, q, newestLogin, account, number)
	})
}

// RecordKick notes that a login's player was kicked, unless a newer login has
// come. It is also an AccountChange, which throws out a client that returned
// before the note was made.
func (s *Store) RecordKick(ctx context.Context, account, login uint64, text string) error {
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		a, logins, err := s.lockLogins(ctx, q, account)
		if err != nil || login != logins.Newest || login == logins.Kicked {
			return err
		}
		if err := s.setAccountCounter(ctx, q, kickedLogin, account, login); err != nil {
			return err
		}
		return s.logAccountChange(ctx, q, a, AccountKicked, text)
	})
}

func (s *Store) lockLogins(ctx context.Context, q querier, account uint64) (a Account, l Logins, err error) {
	if a, err = s.lockAccount(ctx, q, account); err == nil {
		l, err = s.readLogins(ctx, q, a)
	}
	return a, l, err
}

func (s *Store) readLogins(ctx context.Context, q querier, a Account) (l Logins, err error) {
	const counter = "COALESCE((SELECT value FROM ss_counters WHERE name = ?), 0)"
	const query = "SELECT " + counter + ", " + counter + ", COALESCE((SELECT text FROM ss_account_changes WHERE id = ? AND kind IN (?, ?)), '')"
	err = q.QueryRowContext(ctx, query, s.accountCounter(newestLogin, a.ID), s.accountCounter(kickedLogin, a.ID), a.LastChange, AccountKicked, CharacterDeleted).
		Scan(&l.Newest, &l.Kicked, &l.KickText)
	return l, err
}

func (s *Store) accountCounter(prefix string, account uint64) any {
	return s.exact(prefix + strconv.FormatUint(account, 10))
}

func (s *Store) setAccountCounter(ctx context.Context, q querier, prefix string, account, value uint64) error {
	_, err := q.ExecContext(ctx, "INSERT INTO ss_counters (name, value) VALUES (?, ?)"+s.upsert("name", "value"), s.accountCounter(prefix, account), value)
	return err
}

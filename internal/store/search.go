package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/superserver/superserver/internal/text/names"
)

// Reader is the reads of committed data that need no lease.
type Reader interface {
	ReadCharacter(ctx context.Context, id uint64) (map[string]string, error)
	Posts(ctx context.Context, character, after uint64, limit int) ([]Post, error)
	ListObjects(ctx context.Context, ask Listing) ([]Object, error)
}

// Reader returns a Reader of the store.
func (s *Store) Reader() Reader { return &Lease{s: s} }

// Found is a character with its account, and where it was last saved.
type Found struct {
	Account
	Saved Location
}

// CharactersByPrefix returns the characters whose names begin with a prefix, compared
// as logins do, in the order of those names. after is the last name of the page before.
func (s *Store) CharactersByPrefix(ctx context.Context, prefix, after string, limit int) ([]Found, error) {
	key := names.Key(prefix)
	return s.find(ctx, "c.name_key >= ? AND c.name_key < ? AND c.name_key > ? ORDER BY c.name_key LIMIT ?",
		[]byte(key), []byte(key+"\xff"), []byte(names.Key(after)), limit) // no UTF-8 has that byte
}

// CharactersByID returns the character with an id, or none.
func (s *Store) CharactersByID(ctx context.Context, id uint64) ([]Found, error) {
	return s.find(ctx, "c.id = ?", int64(id))
}

// CharactersByIdentity returns the characters of an external identity.
func (s *Store) CharactersByIdentity(ctx context.Context, identity string) ([]Found, error) {
	return s.find(ctx, "a.external_id = ? ORDER BY c.id", []byte(identity))
}

// CharactersByAccount returns an account's characters, the oldest first.
func (s *Store) CharactersByAccount(ctx context.Context, account uint64) ([]Found, error) {
	return s.find(ctx, "a.id = ? ORDER BY c.id", int64(account))
}

func (s *Store) find(ctx context.Context, where string, args ...any) ([]Found, error) {
	found, err := readPage(ctx, s, "SELECT "+accountColumns+", c.zone, c.x, c.y"+accountTables+"WHERE "+where, args, func(rows *sql.Rows) (f Found, err error) {
		f.Account, err = scanAccount(rows, &f.Saved.Zone, &f.Saved.X, &f.Saved.Y)
		return f, err
	})
	if err != nil {
		return nil, fmt.Errorf("find characters: %w", err)
	}
	return found, nil
}

// CountPosts returns how many posts wait for a character.
func (s *Store) CountPosts(ctx context.Context, character uint64) (n int, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		return q.QueryRowContext(ctx, "SELECT COUNT(*) FROM ss_posts WHERE recipient = ?", int64(character)).Scan(&n)
	})
	return n, err
}

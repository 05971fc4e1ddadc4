package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/superserver/superserver/internal/text/names"
)

// Profile is what anyone may know of a character, without loading it.
type Profile struct {
	ID, Account uint64
	Name        string
	Zone        string // where it is stored; empty if it was never placed
	Return      string // the zone from which it entered an instance, or empty
}

// Profiles returns those of the characters that exist and are not deleted, in no order.
func (l *Lease) Profiles(ctx context.Context, ids []uint64) ([]Profile, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	args := make([]any, len(ids))
	for i, id := range ids {
		args[i] = int64(id)
	}
	return l.profiles(ctx, "c.id IN ("+repeated("?", ",", len(ids))+")", args)
}

// ProfilesNamed returns the character with a name, compared as logins do, or none.
func (l *Lease) ProfilesNamed(ctx context.Context, name string) ([]Profile, error) {
	name, err := names.Clean(name)
	if err != nil {
		return nil, nil // nobody can have it
	}
	key := []any{[]byte(names.Key(name))}
	if found, err := l.profiles(ctx, "c.name_key = ?", key); err != nil || len(found) > 0 {
		return found, err
	}
	// A gateway of schema 1 may have made it since the world started; see keyCharacters.
	return l.profiles(ctx, "c.name_key IS NULL AND c.account_id = (SELECT id FROM ss_accounts WHERE name_key = ?)", key)
}

func (l *Lease) profiles(ctx context.Context, where string, args []any) ([]Profile, error) {
	found, err := readPage(ctx, l.s, "SELECT c.id, c.account_id, c.name, c.zone, COALESCE(r.zone, '') FROM ss_characters c "+
		"LEFT JOIN ss_returns r ON r.character_id = c.id WHERE "+notDeleted+" AND "+where, args, func(rows *sql.Rows) (p Profile, err error) {
		err = rows.Scan(&p.ID, &p.Account, &p.Name, &p.Zone, &p.Return)
		return p, err
	})
	if err != nil {
		return nil, fmt.Errorf("look up characters: %w", err)
	}
	return found, nil
}

// ReadCharacter returns a character's committed values, or nil if it does not exist.
// A deleted character has them until it is erased.
func (l *Lease) ReadCharacter(ctx context.Context, id uint64) (values map[string]string, err error) {
	err = l.s.read(ctx, func(ctx context.Context, q querier) error {
		values = nil
		return eachRow(ctx, q, "SELECT v.name, v.value FROM ss_characters c LEFT JOIN ss_character_values v ON v.character_id = c.id WHERE c.id = ?",
			[]any{int64(id)}, func(rows *sql.Rows) error {
				var name, value sql.NullString
				err := rows.Scan(&name, &value)
				if values == nil {
					values = map[string]string{}
				}
				if name.Valid {
					values[name.String] = value.String
				}
				return err
			})
	})
	return values, err
}

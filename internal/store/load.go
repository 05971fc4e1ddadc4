package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/superserver/superserver/internal/text/names"
)

// maxPostsRead bounds one call of Posts; the rest follow on the next.
const maxPostsRead = 1000

// LoadZone raises a zone's epoch, which shuts out every earlier loader, and
// returns its state. A zone that is new starts empty.
func (l *Lease) LoadZone(ctx context.Context, name string) (Zone, error) {
	return l.loadZone(ctx, Zone{Name: name}, func(context.Context, querier, *Zone) error { return nil })
}

// loadZone fills in a zone. more reads the rest of it, in the same transaction.
func (l *Lease) loadZone(ctx context.Context, zone Zone, more func(context.Context, querier, *Zone) error) (Zone, error) {
	s, name := l.s, zone.Name
	if err := checkZoneName(name); err != nil {
		return Zone{}, err
	}
	err := s.transact(ctx, func(ctx context.Context, q querier) error {
		_, err := q.ExecContext(ctx, "INSERT INTO ss_zones (name, epoch) VALUES (?, 1) "+
			s.pick("ON CONFLICT (name) DO UPDATE SET", "ON DUPLICATE KEY UPDATE")+" epoch = epoch + 1", s.exact(name))
		if err != nil {
			return err
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		err = q.QueryRowContext(ctx, "SELECT epoch, commit_number FROM ss_zones WHERE name = ?", s.exact(name)).
			Scan(&zone.Epoch, &zone.Commit)
		if err != nil {
			return err
		}
		table, column, owner := zoneValues(name, zone.Kept)
		if zone.Values, err = readValues(ctx, q, "SELECT name, value FROM "+table+" WHERE "+column+" = ?", s.exact(owner)); err != nil {
			return err
		}
		return more(ctx, q, &zone)
	})
	if err != nil {
		return Zone{}, fmt.Errorf("load zone %q: %w", name, err)
	}
	return zone, nil
}

// LoadCharacter raises a character's epoch, which shuts out every earlier
// loader, and returns its state, or ErrNotFound.
func (l *Lease) LoadCharacter(ctx context.Context, id uint64) (Character, error) {
	c := Character{ID: id}
	key := int64(id) // one past the range turns negative, and matches nothing
	err := l.s.transact(ctx, func(ctx context.Context, q querier) error {
		if _, err := q.ExecContext(ctx, "UPDATE ss_characters SET epoch = epoch + 1, last_played = ? WHERE id = ?", time.Now().UnixMilli(), key); err != nil {
			return err
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		at, back := &c.Location, &c.Return
		err := q.QueryRowContext(ctx, "SELECT NOT "+notDeleted+", a.id, c.name, a.role, c.epoch, c.zone, c.x, c.y, c.z, c.facing, "+
			"COALESCE(r.zone, ''), COALESCE(r.x, 0), COALESCE(r.y, 0), COALESCE(r.z, 0), COALESCE(r.facing, 0) "+
			"FROM ss_characters c JOIN ss_accounts a ON a.id = c.account_id LEFT JOIN ss_returns r ON r.character_id = c.id WHERE c.id = ?", key).
			Scan(&c.Deleted, &c.Account, &c.Name, &c.Role, &c.Epoch, &at.Zone, &at.X, &at.Y, &at.Z, &at.Facing, &back.Zone, &back.X, &back.Y, &back.Z, &back.Facing)
		if errors.Is(err, sql.ErrNoRows) {
			if err = q.QueryRowContext(ctx, "SELECT COUNT(*) FROM ss_deleted WHERE character_id = ?", key).Scan(&c.Deleted); err == nil && !c.Deleted {
				err = ErrNotFound
			}
			return err
		}
		if err != nil {
			return err
		}
		c.Values, err = readValues(ctx, q, "SELECT name, value FROM ss_character_values WHERE character_id = ?", key)
		return err
	})
	if err != nil {
		return Character{}, fmt.Errorf("load character %d: %w", id, err)
	}
	return c, nil
}

func readValues(ctx context.Context, q querier, query string, owner any) (map[string]string, error) {
	values := map[string]string{}
	return values, eachRow(ctx, q, query, []any{owner}, func(rows *sql.Rows) error {
		var name, value string
		err := rows.Scan(&name, &value)
		values[name] = value
		return err
	})
}

// Posts returns up to limit of a character's waiting posts with ids above
// after, by rising id. The limit is at most 1,000, which 0 also means.
func (l *Lease) Posts(ctx context.Context, character, after uint64, limit int) ([]Post, error) {
	if limit <= 0 || limit > maxPostsRead {
		limit = maxPostsRead
	}
	posts, err := readPage(ctx, l.s, "SELECT id, topic, data, relays FROM ss_posts WHERE recipient = ? AND id > ? ORDER BY id LIMIT ?",
		[]any{int64(character), int64(min(after, math.MaxInt64)), limit}, func(rows *sql.Rows) (Post, error) {
			p := Post{To: character}
			err := rows.Scan(&p.ID, &p.Topic, &p.Data, &p.Chain)
			return p, err
		})
	if err != nil {
		return nil, fmt.Errorf("read the posts of character %d: %w", character, err)
	}
	return posts, nil
}

// EnsureCharacter returns the id of the named character. If there is none, it
// makes one, on an account without a password.
func (s *Store) EnsureCharacter(ctx context.Context, name string) (uint64, error) {
	name, err := names.Clean(name)
	if err != nil {
		return 0, err
	}
	key := names.Key(name)
	a, err := s.AccountByAnyName(ctx, key)
	if errors.Is(err, ErrNoAccount) {
		a, err = s.CreateAccount(ctx, Account{Name: name, NameKey: key, Role: "player", Created: time.Now()})
	}
	if errors.Is(err, ErrAccountExists) {
		a, err = s.AccountByAnyName(ctx, key) // another caller was first
	}
	if err != nil {
		return 0, fmt.Errorf("make character %q: %w", name, err)
	}
	return a.Character, nil
}

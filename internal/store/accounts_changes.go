package store

import (
	"context"
	"database/sql"
	"time"
)

// The kinds of AccountChange.
const (
	AccountBanned   = "banned"
	PasswordChanged = "password_changed"
	RoleChanged     = "role_changed"
)

// changeCounter is the row of ss_counters that numbers the changes.
const changeCounter = "account_changes"

// AccountChange tells running servers to end a character's session. IDs rise in
// the order of commit, so a reader that has seen one has seen all before it.
type AccountChange struct {
	ID        uint64
	Character uint64
	Kind      string
	Text      string // the ban's reason, or the new role
}

// BanAccount bans an account and revokes its tokens. Their rows stay, so that
// whoever holds one can be told the reason.
func (s *Store) BanAccount(ctx context.Context, key, reason string) error {
	return s.editAccount(ctx, key, func(ctx context.Context, q querier, a Account) error {
		_, err := q.ExecContext(ctx, "UPDATE ss_accounts SET banned = 1, ban_reason = ?, token_epoch = token_epoch + 1 WHERE id = ?", reason, a.ID)
		if err != nil {
			return err
		}
		return s.logAccountChange(ctx, q, a, AccountBanned, reason)
	})
}

// UnbanAccount lifts a ban, if there is one.
func (s *Store) UnbanAccount(ctx context.Context, key string) error {
	return s.editAccount(ctx, key, func(ctx context.Context, q querier, a Account) error {
		_, err := q.ExecContext(ctx, "UPDATE ss_accounts SET banned = 0, ban_reason = '' WHERE id = ?", a.ID)
		return err
	})
}

// SetAccountPassword replaces a password's hash and revokes the account's tokens.
func (s *Store) SetAccountPassword(ctx context.Context, key, hash string) error {
	return s.editAccount(ctx, key, func(ctx context.Context, q querier, a Account) error {
		_, err := q.ExecContext(ctx, "UPDATE ss_accounts SET password_hash = ?, token_epoch = token_epoch + 1 WHERE id = ?", hash, a.ID)
		if err != nil {
			return err
		}
		if err := trimTokens(ctx, q, a.ID, 0); err != nil {
			return err
		}
		return s.logAccountChange(ctx, q, a, PasswordChanged, "")
	})
}

// SetAccountRole gives an account a role. Giving it the one it has changes nothing.
func (s *Store) SetAccountRole(ctx context.Context, key, role string) error {
	return s.editAccount(ctx, key, func(ctx context.Context, q querier, a Account) error {
		if a.Role == role {
			return nil
		}
		if _, err := q.ExecContext(ctx, "UPDATE ss_accounts SET role = ? WHERE id = ?", role, a.ID); err != nil {
			return err
		}
		return s.logAccountChange(ctx, q, a, RoleChanged, role)
	})
}

func (s *Store) editAccount(ctx context.Context, key string, edit func(context.Context, querier, Account) error) error {
	found, err := s.AccountByName(ctx, key)
	if err != nil {
		return err
	}
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		a, err := s.lockAccount(ctx, q, found.ID)
		if err != nil {
			return err
		}
		return edit(ctx, q, a)
	})
}

// logAccountChange takes its id from a counter whose row stays locked until the
// commit. Auto-increment ids could commit out of order, and a reader skip one.
func (s *Store) logAccountChange(ctx context.Context, q querier, a Account, kind, text string) error {
	_, err := q.ExecContext(ctx, "INSERT INTO ss_counters (name, value) VALUES (?, 1) "+
		s.pick("ON CONFLICT (name) DO UPDATE SET", "ON DUPLICATE KEY UPDATE")+" value = value + 1", s.exact(changeCounter))
	if err != nil {
		return err
	}
	id, err := s.lastAccountChange(ctx, q)
	if err != nil {
		return err
	}
	if _, err := q.ExecContext(ctx, "UPDATE ss_accounts SET last_change = ? WHERE id = ?", id, a.ID); err != nil {
		return err
	}
	_, err = q.ExecContext(ctx, "INSERT INTO ss_account_changes (id, character_id, kind, text, created_at) VALUES (?, ?, ?, ?, ?)",
		id, a.Character, kind, text, time.Now().UnixMilli())
	return err
}

// LastAccountChange returns the id of the latest change, or 0.
func (s *Store) LastAccountChange(ctx context.Context) (id uint64, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		id, err = s.lastAccountChange(ctx, q)
		return err
	})
	return id, err
}

func (s *Store) lastAccountChange(ctx context.Context, q querier) (id uint64, err error) {
	err = q.QueryRowContext(ctx, "SELECT COALESCE(MAX(value), 0) FROM ss_counters WHERE name = ?", s.exact(changeCounter)).Scan(&id)
	return id, err
}

// AccountChanges returns up to limit changes whose ids follow after, in order.
func (s *Store) AccountChanges(ctx context.Context, after uint64, limit int) ([]AccountChange, error) {
	const query = "SELECT id, character_id, kind, text FROM ss_account_changes WHERE id > ? ORDER BY id LIMIT ?"
	return readPage(ctx, s, query, []any{after, limit}, func(rows *sql.Rows) (c AccountChange, err error) {
		err = rows.Scan(&c.ID, &c.Character, &c.Kind, &c.Text)
		return c, err
	})
}

// SweepAccountChanges deletes the changes made before a time.
func (s *Store) SweepAccountChanges(ctx context.Context, before time.Time) error {
	return s.sweepRows(ctx, "ss_account_changes", "created_at", before)
}

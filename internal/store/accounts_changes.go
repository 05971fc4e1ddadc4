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
	// These two concern one character, and the others the whole account.
	CharacterRenamed = "character_renamed"
	CharacterDeleted = "character_deleted"
)

// changeCounter is the row of ss_counters that numbers the changes.
const changeCounter = "account_changes"

// AccountChange tells running servers to end an account's session. IDs rise in
// the order of commit, so a reader that has seen one has seen all before it.
type AccountChange struct {
	ID        uint64
	Account   uint64 // 0 once the character is erased
	Character uint64
	Kind      string
	Text      string // the ban's reason, the new role, or what was deleted
}

// WholeAccount reports whether the change reaches whichever of the account's characters is playing.
func (c AccountChange) WholeAccount() bool {
	return c.Kind != CharacterRenamed && c.Kind != CharacterDeleted
}

// Approve judges an account while its row is held, before a change. It must not use
// the Store. If it fails, nothing changes and its error is returned. Nil approves.
type Approve func(Account) error

// BanAccount bans an account and revokes its tokens. Their rows stay, so that
// whoever holds one can be told the reason.
func (s *Store) BanAccount(ctx context.Context, key, reason string) error {
	return s.editAccount(ctx, key, func(ctx context.Context, q querier, a Account) error {
		_, err := q.ExecContext(ctx, "UPDATE ss_accounts SET banned = 1, ban_reason = ?, token_epoch = token_epoch + 1 WHERE id = ?", reason, a.ID)
		if err == nil {
			err = s.recordForAccount(ctx, q, a.ID, banFields(a.Banned, a.BanReason), banFields(true, reason))
		}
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
		if err != nil {
			return err
		}
		return s.recordForAccount(ctx, q, a.ID, banFields(a.Banned, a.BanReason), banFields(false, ""))
	})
}

// SetAccountPassword replaces a password's hash or a guest's, and revokes the account's tokens.
func (s *Store) SetAccountPassword(ctx context.Context, account uint64, hash string, approve Approve) error {
	return s.holdAccount(ctx, account, approve, func(ctx context.Context, q querier, a Account) error {
		_, err := q.ExecContext(ctx, "UPDATE ss_accounts SET password_hash = ?, guest_hash = NULL, token_epoch = token_epoch + 1 WHERE id = ?", hash, a.ID)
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

type accountEdit func(context.Context, querier, Account) error

// editAccount is holdAccount for the account that has a name, or has a character of that name.
func (s *Store) editAccount(ctx context.Context, key string, edit accountEdit) error {
	found, err := s.AccountByAnyName(ctx, key)
	if err != nil {
		return err
	}
	return s.holdAccount(ctx, found.ID, nil, edit)
}

// holdAccount runs edit in a transaction that holds the account's row.
func (s *Store) holdAccount(ctx context.Context, account uint64, approve Approve, edit accountEdit) error {
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		a, err := s.lockAccount(ctx, q, account)
		if err == nil && approve != nil {
			err = approve(a)
		}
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
	const query = "SELECT h.id, COALESCE(c.account_id, 0), h.character_id, h.kind, h.text FROM ss_account_changes h " +
		"LEFT JOIN ss_characters c ON c.id = h.character_id WHERE h.id > ? ORDER BY h.id LIMIT ?"
	return readPage(ctx, s, query, []any{after, limit}, func(rows *sql.Rows) (c AccountChange, err error) {
		err = rows.Scan(&c.ID, &c.Account, &c.Character, &c.Kind, &c.Text)
		return c, err
	})
}

// SweepAccountChanges deletes the changes made before a time.
func (s *Store) SweepAccountChanges(ctx context.Context, before time.Time) error {
	return s.sweepRows(ctx, "ss_account_changes", "created_at", before)
}

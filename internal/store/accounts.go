package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Errors of the account queries.
var (
	ErrNoAccount     = errors.New("no such account")
	ErrAccountExists = errors.New("an account or a character has that name or identity already")
)

// Account is an account and one of its characters: the one last played, unless another was asked for.
type Account struct {
	ID            uint64
	Character     uint64
	CharacterName string
	Name          string // as shown
	NameKey       string // as compared
	PasswordHash  string // empty for a guest or an external identity
	GuestHash     string // the SHA-256 of a guest's secret
	ExternalID    string
	Role          string
	Banned        bool
	BanReason     string
	TokenEpoch    uint64 // tokens of any other epoch are revoked
	LastChange    uint64 // the ID of its latest AccountChange
	Created       time.Time
}

// An account's last_character is NULL until completeAccount runs, and so is its name if schema 1
// made it. Such an account has just one character, whose name and id the queries use instead.
const (
	accountColumns = `a.id, c.id, c.name, COALESCE(a.name, c.name), a.name_key, a.password_hash, a.guest_hash, a.external_id, a.role,
		a.banned, a.ban_reason, a.token_epoch, a.last_change, a.created_at`
	// notDeleted is a condition on the character c.
	notDeleted = "NOT EXISTS (SELECT 1 FROM ss_deleted d WHERE d.character_id = c.id)"
	// accountTables has a row for each character. So a deleted account has none.
	accountTables = " FROM ss_accounts a JOIN ss_characters c ON c.account_id = a.id AND " + notDeleted + " "
	// lastPlayed follows accountTables, and leaves one row for each account.
	lastPlayed       = "AND c.id = COALESCE(a.last_character, c.id) "
	selectCharacters = "SELECT " + accountColumns + accountTables
	selectAccounts   = selectCharacters + lastPlayed
)

// scanAccount reads accountColumns, and any further columns into more.
func scanAccount(row interface{ Scan(...any) error }, more ...any) (Account, error) {
	var a Account
	var guest, external sql.NullString
	var created int64
	err := row.Scan(append([]any{&a.ID, &a.Character, &a.CharacterName, &a.Name, &a.NameKey, &a.PasswordHash, &guest, &external, &a.Role,
		&a.Banned, &a.BanReason, &a.TokenEpoch, &a.LastChange, &created}, more...)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoAccount
	}
	if err != nil {
		return Account{}, err
	}
	a.GuestHash, a.ExternalID, a.Created = guest.String, external.String, time.UnixMilli(created)
	return a, nil
}

// CreateAccount stores a's names, credentials, role and time of creation, with a
// first character of the same name. It returns the account with its ids.
func (s *Store) CreateAccount(ctx context.Context, a Account) (Account, error) {
	err := s.transact(ctx, func(ctx context.Context, q querier) (err error) {
		a.ID, err = insertedID(q.ExecContext(ctx,
			"INSERT INTO ss_accounts (name, name_key, password_hash, guest_hash, external_id, role, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
			a.Name, []byte(a.NameKey), a.PasswordHash, bytesOrNull(a.GuestHash), bytesOrNull(a.ExternalID), a.Role, a.Created.UnixMilli()))
		if err != nil {
			return err
		}
		a.Character, err = insertCharacter(ctx, q, a.ID, a.Name, a.NameKey)
		return err
	})
	if err != nil {
		return Account{}, nameTaken(err)
	}
	a.CharacterName = a.Name
	return a, nil
}

func bytesOrNull(text string) any {
	if text == "" {
		return nil
	}
	return []byte(text)
}

func nameTaken(err error) error {
	if isDuplicate(err) {
		return ErrAccountExists
	}
	return err
}

func insertedID(result sql.Result, err error) (uint64, error) {
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	return uint64(id), err
}

// AccountByName returns the account with a name's key, or ErrNoAccount.
func (s *Store) AccountByName(ctx context.Context, key string) (Account, error) {
	return s.accountBy(ctx, selectAccounts+"WHERE a.name_key = ?", []byte(key))
}

// AccountByAnyName is AccountByName for a character's name too, and then returns that character.
func (s *Store) AccountByAnyName(ctx context.Context, key string) (Account, error) {
	a, err := s.accountBy(ctx, selectCharacters+"WHERE c.name_key = ?", []byte(key))
	if errors.Is(err, ErrNoAccount) {
		return s.AccountByName(ctx, key)
	}
	return a, err
}

// AccountByExternalID returns the account of an external identity, or ErrNoAccount.
func (s *Store) AccountByExternalID(ctx context.Context, identity string) (Account, error) {
	return s.accountBy(ctx, selectAccounts+"WHERE a.external_id = ?", []byte(identity))
}

// AccountByGuestHash returns a guest's account, or ErrNoAccount.
func (s *Store) AccountByGuestHash(ctx context.Context, hash string) (Account, error) {
	return s.accountBy(ctx, selectAccounts+"WHERE a.guest_hash = ?", []byte(hash))
}

// AccountByCharacter returns an account with its character of that id, or ErrNoAccount.
func (s *Store) AccountByCharacter(ctx context.Context, id uint64) (Account, error) {
	return s.accountBy(ctx, selectCharacters+"WHERE c.id = ?", int64(id))
}

func (s *Store) accountBy(ctx context.Context, query string, value any) (a Account, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		a, err = scanAccount(q.QueryRowContext(ctx, query, value))
		return err
	})
	return a, err
}

// lockAccount holds an account's row until the transaction ends. It leaves the
// character's row alone, for which a zone's commit would have to wait.
func (s *Store) lockAccount(ctx context.Context, q querier, id uint64) (Account, error) {
	err := q.QueryRowContext(ctx, "SELECT id FROM ss_accounts WHERE id = ?"+s.forUpdate(), id).Scan(&id)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return Account{}, err
	}
	return scanAccount(q.QueryRowContext(ctx, selectAccounts+"WHERE a.id = ?", id))
}

// Accounts returns up to limit accounts whose ids follow after, in order.
func (s *Store) Accounts(ctx context.Context, after uint64, limit int) ([]Account, error) {
	return readPage(ctx, s, selectAccounts+"WHERE a.id > ? ORDER BY a.id LIMIT ?", []any{after, limit},
		func(rows *sql.Rows) (Account, error) { return scanAccount(rows) })
}

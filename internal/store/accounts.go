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
	ErrAccountExists = errors.New("an account has that name or identity already")
)

// Account is an account and its one character.
type Account struct {
	ID           uint64
	Character    uint64
	Name         string // as shown
	NameKey      string // as compared
	PasswordHash string // empty for an external identity
	ExternalID   string
	Role         string
	Banned       bool
	BanReason    string
	TokenEpoch   uint64 // tokens of any other epoch are revoked
	LastChange   uint64 // the ID of its latest AccountChange
	Created      time.Time
}

const (
	accountColumns = `a.id, c.id, c.name, a.name_key, a.password_hash, a.external_id, a.role,
		a.banned, a.ban_reason, a.token_epoch, a.last_change, a.created_at`
	accountTables  = " FROM ss_accounts a JOIN ss_characters c ON c.account_id = a.id "
	selectAccounts = "SELECT " + accountColumns + accountTables
)

// scanAccount reads accountColumns, and any further columns into more.
func scanAccount(row interface{ Scan(...any) error }, more ...any) (Account, error) {
	var a Account
	var external sql.NullString
	var created int64
	err := row.Scan(append([]any{&a.ID, &a.Character, &a.Name, &a.NameKey, &a.PasswordHash, &external, &a.Role,
		&a.Banned, &a.BanReason, &a.TokenEpoch, &a.LastChange, &created}, more...)...)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoAccount
	}
	if err != nil {
		return Account{}, err
	}
	a.ExternalID, a.Created = external.String, time.UnixMilli(created)
	return a, nil
}

// CreateAccount stores a's names, credentials, role and time of creation, and
// returns it with its ids.
func (s *Store) CreateAccount(ctx context.Context, a Account) (Account, error) {
	var external any
	if a.ExternalID != "" {
		external = []byte(a.ExternalID)
	}
	err := s.transact(ctx, func(ctx context.Context, q querier) (err error) {
		a.ID, err = insertedID(q.ExecContext(ctx,
			"INSERT INTO ss_accounts (name_key, password_hash, external_id, role, created_at) VALUES (?, ?, ?, ?, ?)",
			[]byte(a.NameKey), a.PasswordHash, external, a.Role, a.Created.UnixMilli()))
		if err != nil {
			return err
		}
		a.Character, err = insertedID(q.ExecContext(ctx, "INSERT INTO ss_characters (account_id, name) VALUES (?, ?)", a.ID, a.Name))
		return err
	})
	if isDuplicate(err) {
		err = ErrAccountExists
	}
	if err != nil {
		return Account{}, err
	}
	return a, nil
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
	return s.accountBy(ctx, "name_key", key)
}

// AccountByExternalID returns the account of an external identity, or ErrNoAccount.
func (s *Store) AccountByExternalID(ctx context.Context, identity string) (Account, error) {
	return s.accountBy(ctx, "external_id", identity)
}

func (s *Store) accountBy(ctx context.Context, column, value string) (a Account, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		a, err = scanAccount(q.QueryRowContext(ctx, selectAccounts+"WHERE a."+column+" = ?", []byte(value)))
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

package store

import (
	"context"
	"fmt"
	"time"
)

// sweepBatch keeps a sweep's transactions too short to hold up a zone's commit.
const sweepBatch = 500

// Token is what is stored beside a login token's hash.
type Token struct {
	Epoch   uint64
	Expires time.Time
}

// IssueToken stores a token's hash, and leaves the account with at most keep
// tokens: the new one and those that expire last.
//
// Approve runs just before the commit, with the account's row held, and must not
// use the Store. If it fails, nothing changes and its error is returned.
func (s *Store) IssueToken(ctx context.Context, account uint64, hash [32]byte, expires time.Time, keep int, approve func(Account) error) error {
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		a, err := s.lockAccount(ctx, q, account)
		if err != nil {
			return err
		}
		if err := insertToken(ctx, q, a, hash, expires, keep); err != nil {
			return err
		}
		return approve(a)
	})
}

func insertToken(ctx context.Context, q querier, a Account, hash [32]byte, expires time.Time, keep int) error {
	if err := trimTokens(ctx, q, a.ID, keep-1); err != nil {
		return err
	}
	_, err := q.ExecContext(ctx, "INSERT INTO ss_tokens (hash, account_id, token_epoch, expires_at) VALUES (?, ?, ?, ?)",
		hash[:], a.ID, a.TokenEpoch, expires.UnixMilli())
	return err
}

// trimTokens deletes all but keep of the tokens of an account whose row is held.
func trimTokens(ctx context.Context, q querier, account uint64, keep int) error {
	const query = "SELECT hash FROM ss_tokens WHERE account_id = ? ORDER BY token_epoch DESC, expires_at DESC"
	hashes, err := readColumn(ctx, q, query, account)
	for i := keep; i < len(hashes) && err == nil; i++ {
		_, err = q.ExecContext(ctx, "DELETE FROM ss_tokens WHERE hash = ?", []byte(hashes[i]))
	}
	return err
}

// AccountByToken returns a token and its account as they were at one moment, or
// ErrNoAccount. The caller judges its epoch and expiry.
func (s *Store) AccountByToken(ctx context.Context, hash [32]byte) (a Account, t Token, err error) {
	const query = "SELECT " + accountColumns + ", t.token_epoch, t.expires_at" + accountTables + lastPlayed +
		"JOIN ss_tokens t ON t.account_id = a.id WHERE t.hash = ?"
	var expires int64
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		a, err = scanAccount(q.QueryRowContext(ctx, query, hash[:]), &t.Epoch, &expires)
		return err
	})
	t.Expires = time.UnixMilli(expires)
	return a, t, err
}

// SweepTokens deletes the tokens that expired before now.
func (s *Store) SweepTokens(ctx context.Context, now time.Time) error {
	return s.sweepRows(ctx, "ss_tokens", "expires_at", now)
}

// sweepRows deletes, a batch at a time, the rows whose column holds an earlier time.
func (s *Store) sweepRows(ctx context.Context, table, column string, before time.Time) error {
	query := fmt.Sprintf(s.pick(
		"DELETE FROM %[1]s WHERE rowid IN (SELECT rowid FROM %[1]s WHERE %[2]s < ? LIMIT %[3]d)",
		"DELETE FROM %[1]s WHERE %[2]s < ? ORDER BY %[2]s LIMIT %[3]d"), table, column, sweepBatch)
	for deleted := int64(sweepBatch); deleted == sweepBatch; {
		err := s.transact(ctx, func(ctx context.Context, q querier) error {
			result, err := q.ExecContext(ctx, query, before.UnixMilli())
			if err == nil {
				deleted, err = result.RowsAffected()
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

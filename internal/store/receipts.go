package store

import (
	"context"
	"database/sql"
	"fmt"
)

const (
	// MaxIdempotencyKey is in bytes.
	MaxIdempotencyKey = 255
	// receiptsPerPurge keeps one deletion short.
	receiptsPerPurge = 1000
)

// Receipt is the answer that a job gave to a request with an idempotency key.
type Receipt struct {
	Job, Key string
	Digest   string // of the request's arguments
	Answer   string // opaque to the store
	At       int64  // in Unix milliseconds
}

// Receipts returns the one receipt of a job's key, or none.
func (l *Lease) Receipts(ctx context.Context, job, key string) ([]Receipt, error) {
	found, err := readPage(ctx, l.s, "SELECT digest, answer, created_at FROM ss_receipts WHERE job = ? AND request_key = ?",
		[]any{l.s.exact(job), l.s.exact(key)}, func(rows *sql.Rows) (Receipt, error) {
			r := Receipt{Job: job, Key: key}
			err := rows.Scan(&r.Digest, &r.Answer, &r.At)
			return r, err
		})
	if err != nil {
		return nil, fmt.Errorf("read an idempotency key: %w", err)
	}
	return found, nil
}

// writeReceipts fails the commit if a key is taken, so that no job's changes are stored twice.
func (s *Store) writeReceipts(ctx context.Context, q querier, receipts []Receipt) error {
	b := s.newBatch(q, "INSERT INTO ss_receipts (job, request_key, digest, answer, created_at) VALUES ", "(?,?,?,?,?)", "")
	for _, r := range receipts {
		b.add(ctx, s.exact(r.Job), s.exact(r.Key), s.exact(r.Digest), s.exact(r.Answer), r.At)
	}
	err := b.flush(ctx)
	if isDuplicate(err) {
		return refusef("a job would run twice for one idempotency key")
	}
	return err
}

// PurgeReceipts deletes the receipts from before a time, in Unix milliseconds.
func (l *Lease) PurgeReceipts(ctx context.Context, before int64) error {
	s := l.s
	for {
		old, err := readPage(ctx, s, "SELECT job, request_key FROM ss_receipts WHERE created_at < ? LIMIT ?", []any{before, receiptsPerPurge},
			func(rows *sql.Rows) (r Receipt, err error) {
				err = rows.Scan(&r.Job, &r.Key)
				return r, err
			})
		if err != nil || len(old) == 0 {
			return err
		}
		err = s.transact(ctx, func(ctx context.Context, q querier) error {
			b := s.newDeletes(q, "ss_receipts", "(job = ? AND request_key = ? AND created_at < ?)")
			for _, r := range old {
				b.add(ctx, s.exact(r.Job), s.exact(r.Key), before)
			}
			return b.flush(ctx)
		})
		if err != nil {
			return err
		}
	}
}

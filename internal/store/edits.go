package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// MaxEditNote bounds an Edit's Reason and its From, in bytes.
const MaxEditNote = 255

// ErrLoaded means that a character was loaded after its epoch was read.
var ErrLoaded = errors.New("the character has been loaded since")

// Edit is an operator's change to one value. It is stored in the transaction that makes the change.
type Edit struct {
	ID           uint64 // unset in a new one
	At           int64  // in Unix milliseconds
	Character    uint64 // or 0
	Object       string // or empty
	Key          string // empty for a change to an account or a name
	Was, Value   string // empty for none
	Reason, From string
}

func (s *Store) writeEdits(ctx context.Context, q querier, edits []Edit) error {
	b := s.newBatch(q, "INSERT INTO ss_edits (created_at, character_id, object, name, was, value, reason, caller) VALUES ", "(?,?,?,?,?,?,?,?)", "")
	for _, e := range edits {
		from := strings.ToValidUTF8(e.From[:min(len(e.From), MaxEditNote)], "")
		b.add(ctx, e.At, int64(e.Character), s.exact(e.Object), s.exact(e.Key), s.exact(e.Was), s.exact(e.Value), s.exact(e.Reason), s.exact(from))
	}
	return b.flush(ctx)
}

// CharacterEpoch returns the epoch of a character's last load, or ErrNotFound.
func (l *Lease) CharacterEpoch(ctx context.Context, id uint64) (epoch uint64, err error) {
	err = l.s.read(ctx, func(ctx context.Context, q querier) error {
		return q.QueryRowContext(ctx, "SELECT c.epoch FROM ss_characters c WHERE c.id = ? AND "+notDeleted, int64(id)).Scan(&epoch)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return epoch, err
}

// EditCharacter changes a value of a character that is in no zone. The caller reads the epoch first, and
// then checks that the character is offline. If a zone has loaded it since, the result is ErrLoaded.
// decide gets the character's values. If its Edit changes nothing, nothing is stored.
func (l *Lease) EditCharacter(ctx context.Context, id, epoch uint64, decide func(values map[string]string) (Edit, error)) error {
	s := l.s
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		// Raising the epoch shuts out a last commit of a zone that has lost its state.
		result, err := q.ExecContext(ctx, "UPDATE ss_characters SET epoch = epoch + 1 WHERE id = ? AND epoch = ?", int64(id), epoch)
		if err != nil {
			return err
		}
		if n, err := result.RowsAffected(); err != nil {
			return err
		} else if n == 0 {
			return ErrLoaded
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		stored, err := readValues(ctx, q, "SELECT name, value FROM ss_character_values WHERE character_id = ?", int64(id))
		if err != nil {
			return err
		}
		edit, err := decide(stored)
		if err != nil || edit.Was == edit.Value {
			return err
		}
		values := s.newValueWriter(q, "ss_character_values", "character_id")
		values.write(ctx, id, map[string]string{edit.Key: edit.Value})
		if err := values.flush(ctx); err != nil {
			return err
		}
		return s.writeEdits(ctx, q, []Edit{edit})
	})
}

// Edits returns the newest edits with ids below before: those of a character, of an object, or else all.
func (s *Store) Edits(ctx context.Context, character uint64, object string, before uint64, limit int) ([]Edit, error) {
	where, args := "id < ?", []any{int64(before)}
	if character != 0 || object != "" {
		where, args = where+" AND character_id = ? AND object = ?", append(args, int64(character), s.exact(object))
	}
	edits, err := readPage(ctx, s, "SELECT id, created_at, character_id, object, name, was, value, reason, caller FROM ss_edits WHERE "+
		where+" ORDER BY id DESC LIMIT ?", append(args, limit), func(rows *sql.Rows) (e Edit, err error) {
		err = rows.Scan(&e.ID, &e.At, &e.Character, &e.Object, &e.Key, &e.Was, &e.Value, &e.Reason, &e.From)
		return e, err
	})
	if err != nil {
		return nil, fmt.Errorf("read the operators' edits: %w", err)
	}
	return edits, nil
}

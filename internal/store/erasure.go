package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// DeletionJob is the job in which a world clears what it has stored of a character.
const DeletionJob = "character_deleted"

// OwnInstanceKey is the key of the instances that are a character's own.
func OwnInstanceKey(character uint64) string { return "uid:" + strconv.FormatUint(character, 10) }

// Deletion is a deleted character whose erasure can take its next step.
type Deletion struct {
	Character uint64
	JobDone   bool // false if its DeletionJob has yet to be stored
}

// Deletions returns up to limit Deletions, of characters with ids above after, by rising id.
func (l *Lease) Deletions(ctx context.Context, after uint64, limit int) ([]Deletion, error) {
	const query = "SELECT d.character_id, d.job_id > 0 FROM ss_deleted d WHERE d.erased = 0 AND d.character_id > ? " +
		"AND NOT EXISTS (SELECT 1 FROM ss_jobs j WHERE j.id = d.job_id) ORDER BY d.character_id LIMIT ?"
	return readPage(ctx, l.s, query, []any{after, limit}, func(rows *sql.Rows) (d Deletion, err error) {
		err = rows.Scan(&d.Character, &d.JobDone)
		return d, err
	})
}

// ScheduleDeletionJob stores a deleted character's job, unless an earlier call has.
func (l *Lease) ScheduleDeletionJob(ctx context.Context, character uint64, due int64) error {
	s := l.s
	return s.transact(ctx, func(ctx context.Context, q querier) error {
		var job uint64
		if err := q.QueryRowContext(ctx, "SELECT job_id FROM ss_deleted WHERE character_id = ?"+s.forUpdate(), character).Scan(&job); err != nil || job != 0 {
			return err
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		var account uint64
		var name string
		if err := q.QueryRowContext(ctx, "SELECT account_id, name FROM ss_characters WHERE id = ?", character).Scan(&account, &name); err != nil {
			return err
		}
		args, _ := json.Marshal(map[string]any{"uid": character, "account": account, "name": name}) // of numbers and a string
		job, err := insertedID(q.ExecContext(ctx, "INSERT INTO ss_jobs (name, args, due) VALUES (?, ?, ?)", s.exact(DeletionJob), s.exact(string(args)), due))
		if err == nil {
			_, err = q.ExecContext(ctx, "UPDATE ss_deleted SET job_id = ? WHERE character_id = ?", job, character)
		}
		return err
	})
}

// ownedRows is the rows of a table that have one owner.
type ownedRows struct {
	table, column string
	owner         any
}

// Erase removes all that is stored of a deleted character, and its account with the last one. No zone may
// have the character or run one of its own instances. After an error it can be called again.
func (l *Lease) Erase(ctx context.Context, character uint64) error {
	if err := l.erase(ctx, character); err != nil {
		return fmt.Errorf("erase character %d: %w", character, err)
	}
	return nil
}

func (l *Lease) erase(ctx context.Context, character uint64) error {
	s := l.s
	var kept []string
	err := s.transact(ctx, func(ctx context.Context, q querier) error {
		// Locking the posts' counter waits for any commit that is still posting to the character.
		_, err := readColumn(ctx, q, "SELECT name FROM ss_counters WHERE name = 'post'"+s.forUpdate())
		return err
	})
	if err == nil {
		err = s.read(ctx, func(ctx context.Context, q querier) (err error) {
			kept, err = s.keptMaps(ctx, q)
			return err
		})
	}
	if err != nil {
		return err
	}
	owned := []ownedRows{
		{"ss_character_values", "character_id", character}, {"ss_posts", "recipient", character},
		{"ss_returns", "character_id", character}, {"ss_edits", "character_id", character},
	}
	for _, name := range kept {
		owned = append(owned, ownedRows{"ss_kept_values", "instance", s.exact(keptOwner(name, OwnInstanceKey(character)))})
	}
	// A transaction deletes at most purgeRows, so that it holds up no commit for long.
	for done := false; !done && err == nil; {
		err = s.transact(ctx, func(ctx context.Context, q querier) error {
			var account uint64
			err := q.QueryRowContext(ctx, "SELECT account_id FROM ss_characters WHERE id = ?"+s.forUpdate(), character).Scan(&account)
			if done = errors.Is(err, sql.ErrNoRows); done {
				return nil
			} else if err != nil {
				return err
			}
			if err := l.check(ctx, q); err != nil {
				return err
			}
			room := int64(purgeRows)
			for _, rows := range owned {
				n, err := s.deleteSome(ctx, q, rows, room)
				if room -= n; err != nil || room == 0 {
					return err
				}
			}
			done = true
			return s.eraseCharacterRow(ctx, q, account, character)
		})
	}
	return err
}

// deleteSome returns how many rows it deleted, which is at most limit.
func (s *Store) deleteSome(ctx context.Context, q querier, rows ownedRows, limit int64) (int64, error) {
	query := fmt.Sprintf(s.pick("DELETE FROM %[1]s WHERE rowid IN (SELECT rowid FROM %[1]s WHERE %[2]s = ? LIMIT ?)",
		"DELETE FROM %[1]s WHERE %[2]s = ? LIMIT ?"), rows.table, rows.column)
	result, err := q.ExecContext(ctx, query, rows.owner, limit)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (s *Store) eraseCharacterRow(ctx context.Context, q querier, account, character uint64) error {
	if _, err := readColumn(ctx, q, "SELECT id FROM ss_accounts WHERE id = ?"+s.forUpdate(), account); err != nil {
		return err
	}
	var other uint64
	err := q.QueryRowContext(ctx, "SELECT COALESCE(MIN(id), 0) FROM ss_characters WHERE account_id = ? AND id <> ?", account, character).Scan(&other)
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = q.ExecContext(ctx, query, args...)
		}
	}
	exec("DELETE FROM ss_characters WHERE id = ?", character)
	exec("UPDATE ss_deleted SET erased = 1 WHERE character_id = ?", character)
	// The character's renames and its deletion stay in ss_account_changes, for gateways that have yet
	// to read them. They hold no name. The account's other changes move to a character that remains.
	const accountWide = " WHERE character_id = ? AND kind NOT IN ('" + CharacterRenamed + "', '" + CharacterDeleted + "')"
	if other != 0 {
		exec("UPDATE ss_account_changes SET character_id = ?"+accountWide, other, character)
		return err
	}
	exec("DELETE FROM ss_account_changes"+accountWide, character)
	exec("DELETE FROM ss_counters WHERE name IN (?, ?)", s.accountCounter(newestLogin, account), s.accountCounter(kickedLogin, account))
	exec("DELETE FROM ss_accounts WHERE id = ?", account)
	return err
}

// keptMaps lists the maps that have kept values, including any that the world has
// dropped. It steps through the index from map to map, and reads one row of each.
func (s *Store) keptMaps(ctx context.Context, q querier) (maps []string, err error) {
	for from := ""; ; {
		first, err := readColumn(ctx, q, "SELECT instance FROM ss_kept_values WHERE instance >= ? ORDER BY instance LIMIT 1", s.exact(from))
		if err != nil || len(first) == 0 {
			return maps, err
		}
		name, _, _ := strings.Cut(first[0], "/")
		maps, from = append(maps, name), name+"0" // the character that follows the slash
	}
}

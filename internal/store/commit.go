package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	// commitRate is the slowest database that a large commit gives time for,
	// in bytes a second. Without it a big enough commit could never finish.
	commitRate = 256 << 10
	// rowCost is what a row counts for in that sum, besides its data.
	rowCost = 64
)

// Commit applies c whole or not at all. Repeating the last commit is harmless,
// so after an error the caller sends the same one again, until it gets nil or
// an ErrRefused. A refusal after a failed try does not say whether that try
// took effect; loading again does.
func (l *Lease) Commit(ctx context.Context, c *Commit) error {
	size, err := c.measure()
	switch {
	case err != nil:
	case l.s.mysql:
		err = l.s.transactOn(ctx, l.s.db, l.s.commitLimit(size), func(ctx context.Context, q querier) error { return l.apply(ctx, q, c) })
	default:
		err = l.commitInGroup(ctx, c, size)
	}
	if isBadData(err) {
		err = refusef("%w", err)
	}
	if err != nil {
		return fmt.Errorf("commit %d of zone %q: %w", c.Number, c.Zone, err)
	}
	return nil
}

// commitLimit is how long a transaction of that many bytes may take.
func (s *Store) commitLimit(size int) time.Duration {
	return s.timeout + time.Duration(size/commitRate)*time.Second
}

func (l *Lease) apply(ctx context.Context, q querier, c *Commit) error {
	q = &failStop{querier: q}
	s, zone := l.s, l.s.exact(c.Zone)
	// The lock waits for an earlier try that may still be committing.
	var epoch, number, committer uint64
	err := q.QueryRowContext(ctx, "SELECT epoch, commit_number, commit_epoch FROM ss_zones WHERE name = ?"+s.forUpdate(), zone).
		Scan(&epoch, &number, &committer)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return refusef("the zone was never loaded")
	case err != nil:
		return err
	case c.Number == number && c.Epoch == committer && number > 0:
		return nil
	}
	if err := l.check(ctx, q); err != nil {
		return err
	}
	switch {
	case c.Epoch != epoch:
		return refusef("the zone has been loaded again (epoch %d, not %d)", epoch, c.Epoch)
	case c.Number != number+1:
		return refusef("the zone's last stored commit is %d", number)
	}
	if _, err := q.ExecContext(ctx, "UPDATE ss_zones SET commit_number = ?, commit_epoch = ? WHERE name = ?", c.Number, c.Epoch, zone); err != nil {
		return err
	}
	table, column, owner := zoneValues(c.Zone, c.Kept)
	values := s.newValueWriter(q, table, column)
	values.write(ctx, s.exact(owner), c.Values)
	if err := values.flush(ctx); err != nil {
		return err
	}
	if err := s.writeCharacters(ctx, q, c.Characters); err != nil {
		return err
	}
	if err := s.writeObjects(ctx, q, c.Objects); err != nil {
		return err
	}
	if err := s.writeInstances(ctx, q, c); err != nil {
		return err
	}
	if err := s.writeJobs(ctx, q, c.Jobs, c.JobRuns); err != nil {
		return err
	}
	if err := s.writeReceipts(ctx, q, c.Receipts); err != nil {
		return err
	}
	if err := s.writeEdits(ctx, q, c.Edits); err != nil {
		return err
	}
	if err := s.deletePosts(ctx, q, c.Delivered); err != nil {
		return err
	}
	return s.writePosts(ctx, q, c.Posts)
}

func (s *Store) writeCharacters(ctx context.Context, q querier, list []CharacterChange) error {
	changes, err := mergeChanges(list)
	if err != nil {
		return err
	}
	// An upsert of rows that exist is the one way, common to all three
	// databases, to give many rows different values in a statement.
	places := s.newBatch(q, "INSERT INTO ss_characters (id, account_id, name, zone, x, y, z, facing, last_played) VALUES ",
		"(?,?,'',?,?,?,?,?,?)", s.upsert("id", "zone", "x", "y", "z", "facing", "last_played"))
	now := time.Now().UnixMilli()
	values := s.newValueWriter(q, "ss_character_values", "character_id")
	returns := s.newBatch(q, "INSERT INTO ss_returns (character_id, zone, x, y, z, facing) VALUES ",
		"(?,?,?,?,?,?)", s.upsert("character_id", "zone", "x", "y", "z", "facing"))
	returned := s.newDeletes(q, "ss_returns", "character_id = ?")
	// Locks are taken in the order of ids, so commits cannot deadlock.
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(changes)), places.maxArgs) {
		stored, err := s.lockCharacters(ctx, q, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			change := changes[id]
			switch row, ok := stored[id]; {
			case !ok:
				return refusef("character %d does not exist", id)
			case row.epoch != change.Epoch:
				return refusef("character %d has been loaded again (epoch %d, not %d)", id, row.epoch, change.Epoch)
			}
			if at := change.Location; at.Zone != "" {
				places.add(ctx, id, stored[id].account, s.exact(at.Zone), at.X, at.Y, at.Z, at.Facing, now)
			}
			if at := change.Return; at != nil && at.Zone != "" {
				returns.add(ctx, id, s.exact(at.Zone), at.X, at.Y, at.Z, at.Facing)
			} else if at != nil {
				returned.add(ctx, id)
			}
			values.write(ctx, id, change.Values)
		}
	}
	for _, b := range []*batch{places, returns, returned} {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	return values.flush(ctx)
}

// mergeChanges folds a character's changes into one; the later ones win.
func mergeChanges(list []CharacterChange) (map[uint64]CharacterChange, error) {
	changes := make(map[uint64]CharacterChange, len(list))
	for _, change := range list {
		if earlier, ok := changes[change.ID]; ok {
			if earlier.Epoch != change.Epoch {
				return nil, refusef("character %d appears with two epochs", change.ID)
			}
			values := map[string]string{}
			maps.Copy(values, earlier.Values)
			maps.Copy(values, change.Values)
			change.Values, change.Return = values, cmp.Or(change.Return, earlier.Return)
			if change.Location.Zone == "" {
				change.Location = earlier.Location
			}
		}
		changes[change.ID] = change
	}
	return changes, nil
}

type lockedCharacter struct{ account, epoch uint64 }

func (s *Store) lockCharacters(ctx context.Context, q querier, ids []uint64) (map[uint64]lockedCharacter, error) {
	args := make([]any, len(ids))
	for i, id := range ids {
		args[i] = int64(id)
	}
	stored := make(map[uint64]lockedCharacter, len(ids))
	// A scan of the table would wait for the characters of other zones.
	return stored, eachRow(ctx, q, "SELECT id, account_id, epoch FROM ss_characters"+s.pick("", " FORCE INDEX (PRIMARY)")+
		" WHERE id IN ("+repeated("?", ",", len(ids))+")"+s.forUpdate(), args, func(rows *sql.Rows) error {
		var id uint64
		var row lockedCharacter
		err := rows.Scan(&id, &row.account, &row.epoch)
		stored[id] = row
		return err
	})
}

// valueWriter sets and deletes the stored values of zones, characters or shared objects.
type valueWriter struct {
	s             *Store
	sets, deletes *batch
}

func (s *Store) newValueWriter(q querier, table, owner string) valueWriter {
	deletes := s.newDeletes(q, table, "("+owner+" = ? AND name = ?)")
	sets := s.newBatch(q, "INSERT INTO "+table+" ("+owner+", name, value) VALUES ", "(?,?,?)", s.upsert(owner+", name", "value"))
	return valueWriter{s, sets, deletes}
}

func (w valueWriter) write(ctx context.Context, owner any, values map[string]string) {
	for name, value := range values {
		if value == "" {
			w.deletes.add(ctx, owner, w.s.exact(name))
		} else {
			w.sets.add(ctx, owner, w.s.exact(name), w.s.exact(value))
		}
	}
}

func (w valueWriter) flush(ctx context.Context) error {
	if err := w.sets.flush(ctx); err != nil {
		return err
	}
	return w.deletes.flush(ctx)
}

func (s *Store) deletePosts(ctx context.Context, q querier, delivered []uint64) error {
	ids := slices.Compact(slices.Sorted(slices.Values(delivered)))
	b := s.newBatch(q, "DELETE FROM ss_posts WHERE id IN (", "?", ")")
	for _, id := range ids {
		b.add(ctx, int64(id))
	}
	if err := b.flush(ctx); err != nil {
		return err
	}
	if b.affected != int64(len(ids)) {
		return refusef("a post would be delivered twice")
	}
	return nil
}

// writePosts draws ids from a row that stays locked until the commit ends. With
// AUTO_INCREMENT a lower id could appear later, behind a reader's position.
func (s *Store) writePosts(ctx context.Context, q querier, posts []Post) error {
	if len(posts) == 0 {
		return nil
	}
	_, err := q.ExecContext(ctx, "UPDATE ss_counters SET value = value + ? WHERE name = 'post'", len(posts))
	if err != nil {
		return err
	}
	var last int64
	if err := q.QueryRowContext(ctx, "SELECT value FROM ss_counters WHERE name = 'post'").Scan(&last); err != nil {
		return err
	}
	b := s.newBatch(q, "INSERT INTO ss_posts (id, recipient, topic, data, relays) VALUES ", "(?,?,?,?,?)", "")
	id := last - int64(len(posts))
	for some := range slices.Chunk(posts, b.maxArgs) {
		// Look for deleted recipients only once the counter's row is locked. An erasure waits for
		// that lock, so it either sees these posts or is seen here.
		deleted, err := deletedRecipients(ctx, q, some)
		if err != nil {
			return err
		}
		for _, p := range some {
			if id++; !deleted[p.To] {
				b.add(ctx, id, p.To, s.exact(p.Topic), s.exact(p.Data), p.Chain)
			}
		}
		if b.err != nil {
			return b.err
		}
	}
	return b.flush(ctx)
}

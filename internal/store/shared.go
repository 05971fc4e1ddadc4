package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// A shared object is its rows in ss_shared_values, so one without values takes no
// room. ss_claims has a row for each object that a zone holds, with the epoch that
// the zone's commits must show.

const (
	// MaxObjectName is in bytes.
	MaxObjectName = 128
	// maxListBytes bounds the values that one call of ListObjects returns.
	maxListBytes = 4 << 20
)

// ErrListTooLarge is an ErrRefused.
var ErrListTooLarge = fmt.Errorf("%w: those objects hold more than %d MiB together; ask for fewer with limit", ErrRefused, maxListBytes>>20)

// Object is a shared object. In a Commit, Values has what changed, and an empty value deletes its key.
type Object struct {
	Name   string
	Epoch  uint64 // 0 if it was only read
	Values map[string]string
}

// Claim returns the named objects under an epoch, which shuts out those who claimed
// them under a lower one. The caller never uses an epoch twice; see Start.
func (l *Lease) Claim(ctx context.Context, names []string, epoch uint64) ([]Object, error) {
	s, names := l.s, slices.Sorted(slices.Values(names)) // the order in which commits lock them
	objects := make([]Object, len(names))
	err := s.transact(ctx, func(ctx context.Context, q querier) error {
		// The higher epoch stays, in case a try that timed out gets here late.
		claims := s.newBatch(q, "INSERT INTO ss_claims (object, epoch) VALUES ", "(?,?)",
			s.pick(" ON CONFLICT (object) DO UPDATE SET epoch = MAX(epoch, excluded.epoch)", " ON DUPLICATE KEY UPDATE epoch = GREATEST(epoch, VALUES(epoch))"))
		for _, name := range names {
			claims.add(ctx, s.exact(name), epoch)
		}
		if err := claims.flush(ctx); err != nil {
			return err
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		values, err := s.objectValues(ctx, q, names...)
		for i, name := range names {
			objects[i] = Object{name, epoch, values[name]}
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("claim shared objects: %w", err)
	}
	return objects, nil
}

// DropClaims deletes the claims of objects that no zone holds, unless they have been claimed again.
func (l *Lease) DropClaims(ctx context.Context, objects []Object) error {
	return l.s.transact(ctx, func(ctx context.Context, q querier) error {
		b := l.s.newDeletes(q, "ss_claims", "(object = ? AND epoch = ?)")
		for _, o := range sortedObjects(objects) {
			b.add(ctx, l.s.exact(o.Name), o.Epoch)
		}
		return b.flush(ctx)
	})
}

func sortedObjects(objects []Object) []Object {
	return slices.SortedFunc(slices.Values(objects), func(a, b Object) int { return cmp.Compare(a.Name, b.Name) })
}

// objectValues returns the values of each named object. It asks for many at once, since a claim holds its locks meanwhile.
func (s *Store) objectValues(ctx context.Context, q querier, names ...string) (map[string]map[string]string, error) {
	values := make(map[string]map[string]string, len(names))
	for chunk := range slices.Chunk(names, maxArgsSQLite) {
		args := make([]any, len(chunk))
		for i, name := range chunk {
			args[i], values[name] = s.exact(name), map[string]string{}
		}
		err := eachRow(ctx, q, "SELECT object, name, value FROM ss_shared_values"+s.pick("", " FORCE INDEX (PRIMARY)")+
			" WHERE object IN ("+repeated("?", ",", len(args))+")", args, func(rows *sql.Rows) error {
			var object, name, value string
			if err := rows.Scan(&object, &name, &value); err != nil {
				return err
			}
			values[object][name] = value
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ReadObject returns an object's committed values, of which there may be none.
func (l *Lease) ReadObject(ctx context.Context, name string) (values map[string]string, err error) {
	err = l.s.read(ctx, func(ctx context.Context, q querier) error {
		all, err := l.s.objectValues(ctx, q, name)
		values = all[name]
		return err
	})
	return values, err
}

// Listing asks for objects by name.
type Listing struct {
	Prefix     string
	After      string // the last name of the page before, or empty
	Limit      int
	Descending bool
}

// listQuery reads only the rows that it returns, however many objects there are.
func (s *Store) listQuery(ask Listing) (query string, args []any) {
	from, to, order := ask.Prefix, ask.Prefix+"\xff", "" // no UTF-8 has that byte
	switch {
	case ask.Descending && ask.After != "":
		to, order = min(to, ask.After), " DESC"
	case ask.Descending:
		order = " DESC"
	case ask.After != "":
		from = max(from, ask.After+"\x00")
	}
	// With DISTINCT, or without the COUNT, MySQL and MariaDB gather every name in the range before they apply the limit.
	// Without the hints, MySQL scans a table that has grown since its statistics were taken.
	byKey := s.pick("", " FORCE INDEX (PRIMARY)")
	query = "SELECT v.object, v.name, v.value FROM (SELECT object, COUNT(*) AS n FROM ss_shared_values" + byKey +
		" WHERE object >= ? AND object < ? GROUP BY object ORDER BY object" + order + " LIMIT ?) o " + s.pick("CROSS JOIN", "STRAIGHT_JOIN") + " ss_shared_values v" + byKey + " ON v.object = o.object"
	return query, []any{s.exact(from), s.exact(to), ask.Limit}
}

// ListObjects returns objects in the byte order of their names, as of one moment.
func (l *Lease) ListObjects(ctx context.Context, ask Listing) (objects []Object, err error) {
	query, args := l.s.listQuery(ask)
	err = l.s.read(ctx, func(ctx context.Context, q querier) error {
		objects = nil
		found, size := map[string]map[string]string{}, 0
		return eachRow(ctx, q, query, args, func(rows *sql.Rows) error {
			var object, name, value string
			if err := rows.Scan(&object, &name, &value); err != nil {
				return err
			}
			if size += len(name) + len(value) + rowCost; size > maxListBytes {
				return ErrListTooLarge
			}
			if found[object] == nil {
				found[object] = map[string]string{}
				objects = append(objects, Object{Name: object, Values: found[object]})
			}
			found[object][name] = value
			return nil
		})
	})
	if objects = sortedObjects(objects); ask.Descending {
		slices.Reverse(objects)
	}
	return objects, err
}

func (s *Store) writeObjects(ctx context.Context, q querier, changes []Object) error {
	values := s.newValueWriter(q, "ss_shared_values", "object")
	for chunk := range slices.Chunk(sortedObjects(changes), maxArgsSQLite) {
		names, epochs := make([]any, len(chunk)), make(map[string]uint64, len(chunk))
		for i, o := range chunk {
			names[i] = s.exact(o.Name)
		}
		err := eachRow(ctx, q, "SELECT object, epoch FROM ss_claims"+s.pick("", " FORCE INDEX (PRIMARY)")+
			" WHERE object IN ("+repeated("?", ",", len(names))+")"+s.forUpdate(), names, func(rows *sql.Rows) error {
			var name string
			var epoch uint64
			err := rows.Scan(&name, &epoch)
			epochs[name] = epoch
			return err
		})
		if err != nil {
			return err
		}
		for i, o := range chunk {
			if epoch, claimed := epochs[o.Name]; !claimed || epoch != o.Epoch {
				return refusef("the shared object %q is no longer this zone's (epoch %d, not %d)", o.Name, epoch, o.Epoch)
			}
			values.write(ctx, names[i], o.Values)
		}
	}
	return values.flush(ctx)
}

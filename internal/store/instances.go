package store

import (
	"context"
	"database/sql"
	"fmt"
)

const (
	// MaxInstanceKey is in bytes.
	MaxInstanceKey = 128
	// purgeRows is how many rows of an ended instance or a deleted character one transaction deletes.
	purgeRows = 2000
)

// Instance is one run of a map under a key.
type Instance struct {
	Zone     string // the run's id, which is never used again
	Serial   uint64 // a later run has a higher one
	Map, Key string
	Stage    Stage
}

// Stage is how far an instance has come. It never goes back.
type Stage int

// The stages. A Closed instance takes nobody new. An Ended one has made its last commit.
const (
	Running Stage = iota
	Closed
	Ended
)

// LoadInstance is LoadZone for an instance. With kept, its values are those that
// belong to its map and key, and outlast the run.
func (l *Lease) LoadInstance(ctx context.Context, run Instance, kept bool) (Zone, error) {
	zone := Zone{Name: run.Zone}
	if kept {
		zone.Kept = keptOwner(run.Map, run.Key)
	}
	return l.loadZone(ctx, zone, func(ctx context.Context, q querier, zone *Zone) error {
		return q.QueryRowContext(ctx, "SELECT COALESCE(MAX(stage), 0) FROM ss_instances WHERE zone = ?", l.s.exact(run.Zone)).Scan(&zone.Stage)
	})
}

// keptOwner names the owner of an instance's kept values. No map's name has a slash.
func keptOwner(mapName, key string) string { return mapName + "/" + key }

// zoneValues tells where a zone's values are: the table, its column for the owner, and the owner.
func zoneValues(zone, kept string) (table, column, owner string) {
	if kept != "" {
		return "ss_kept_values", "instance", kept
	}
	return "ss_zone_values", "zone", zone
}

func (s *Store) writeInstances(ctx context.Context, q querier, c *Commit) error {
	b := s.newBatch(q, "INSERT INTO ss_instances (zone, serial, map, instance_key) VALUES ", "(?,?,?,?)", s.upsert("zone", "serial"))
	for _, run := range c.Instances {
		b.add(ctx, s.exact(run.Zone), run.Serial, s.exact(run.Map), s.exact(run.Key))
	}
	if err := b.flush(ctx); err != nil || c.Stage == Running {
		return err
	}
	_, err := q.ExecContext(ctx, "UPDATE ss_instances SET stage = ? WHERE zone = ?", int(c.Stage), s.exact(c.Zone))
	return err
}

// PurgeInstance deletes the rows of an instance that has ended. Kept values stay.
func (l *Lease) PurgeInstance(ctx context.Context, zone string) error {
	s := l.s
	for more := true; more; {
		err := s.transact(ctx, func(ctx context.Context, q querier) error {
			if err := l.check(ctx, q); err != nil {
				return err
			}
			n, err := s.deleteSome(ctx, q, ownedRows{"ss_zone_values", "zone", s.exact(zone)}, purgeRows)
			if more = n == purgeRows; more || err != nil {
				return err
			}
			if _, err := q.ExecContext(ctx, "DELETE FROM ss_zones WHERE name = ?", s.exact(zone)); err != nil {
				return err
			}
			_, err = q.ExecContext(ctx, "DELETE FROM ss_instances WHERE zone = ?", s.exact(zone))
			return err
		})
		if err != nil {
			return fmt.Errorf("delete the instance %q: %w", zone, err)
		}
	}
	return nil
}

func readInstances(ctx context.Context, q querier) ([]Instance, error) {
	return readRows(ctx, q, "SELECT zone, serial, map, instance_key, stage FROM ss_instances ORDER BY serial", nil, func(rows *sql.Rows) (run Instance, err error) {
		err = rows.Scan(&run.Zone, &run.Serial, &run.Map, &run.Key, &run.Stage)
		return run, err
	})
}

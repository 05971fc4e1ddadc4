package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// copyTimeout is far beyond what any SQLite file should need.
const copyTimeout = 24 * time.Hour

// Copy moves all data from a SQLite database to an empty MySQL one, where
// worldMigrations make the game's tables. The rows go over in one transaction
// and are counted before it commits, so a copy that died can be run again.
// It fails with ErrHeld while anything else has the source open.
func Copy(ctx context.Context, from, to *Store, worldMigrations fs.FS) error {
	if from.path == "" || !to.mysql {
		return fmt.Errorf("cannot copy %s to %s: the source must be SQLite and the target MySQL or MariaDB", from, to)
	}
	err := from.alone(ctx, func(from *Store) error {
		target, err := to.Acquire(ctx)
		if err != nil {
			return err
		}
		defer target.Release()
		return target.keepDuring(ctx, func() error {
			return bounded(ctx, copyTimeout, func(ctx context.Context) error {
				return copier{from, to, target}.run(ctx, worldMigrations)
			})
		})
	})
	if err != nil {
		return fmt.Errorf("cannot copy to %s: %w", to, err)
	}
	return nil
}

type copier struct {
	from, to *Store
	target   *Lease
}

func (c copier) run(ctx context.Context, world fs.FS) error {
	if err := c.checkWorld(ctx, world); err != nil {
		return err
	}
	if err := c.reserveTarget(ctx); err != nil {
		return err
	}
	if err := c.target.MigrateWorld(ctx, world); err != nil {
		return err
	}
	source, err := c.from.reads.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = source.Rollback() }()
	tables, err := c.from.contentTables(ctx, source)
	if err != nil {
		return err
	}
	if tables, err = c.tablesInTarget(ctx, source, tables); err != nil {
		return err
	}
	if err := c.prepareTables(ctx, source, tables); err != nil {
		return err
	}
	return c.to.transactOn(ctx, c.to.slow, copyTimeout, func(ctx context.Context, target querier) error {
		_, err := target.ExecContext(ctx, "SET foreign_key_checks = 0, wait_timeout = 600, sql_mode = '"+strictMode+",NO_AUTO_VALUE_ON_ZERO'")
		if err != nil {
			return err
		}
		for _, table := range tables {
			if err := c.copyTable(ctx, source, target, table); err != nil {
				return fmt.Errorf("table %s: %w", table, flatError{err})
			}
		}
		return c.target.check(ctx, target)
	})
}

// checkWorld makes sure that the files describe the source's tables as they are.
func (c copier) checkWorld(ctx context.Context, world fs.FS) error {
	list, err := c.from.readMigrations(world)
	if err != nil {
		return err
	}
	stored, err := c.from.worldProgress(ctx)
	if err != nil {
		return err
	}
	for _, m := range list {
		if len(stored) > 0 && !stored[m.name].finished {
			return fmt.Errorf("migrations/%s has not run on the source: start the server on it once with this world", m.file)
		}
	}
	return nil
}

// reserveTarget refuses a target with data. It marks the target until the copy succeeds,
// so that a second try does not take the rows that migrations seeded for someone's data.
func (c copier) reserveTarget(ctx context.Context) error {
	return c.to.transact(ctx, func(ctx context.Context, q querier) error {
		var resumed bool
		if err := q.QueryRowContext(ctx, "SELECT COUNT(*) FROM ss_counters WHERE name = 'copy'").Scan(&resumed); err != nil {
			return err
		}
		tables, err := c.to.contentTables(ctx, q)
		if err != nil {
			return err
		}
		for _, table := range tables {
			if table == "ss_counters" || resumed && !slices.Contains(dataTables(), table) {
				continue
			}
			if err := checkEmpty(ctx, q, table); err != nil {
				return err
			}
		}
		_, err = q.ExecContext(ctx, "INSERT IGNORE INTO ss_counters (name, value) VALUES ('copy', 1)")
		return err
	})
}

func hasRows(ctx context.Context, q querier, table string) (used bool, err error) {
	err = q.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM "+quoteName(table)+")").Scan(&used)
	return used, err
}

func checkEmpty(ctx context.Context, q querier, table string) error {
	used, err := hasRows(ctx, q, table)
	if used {
		return fmt.Errorf("it already has data in %s: name an empty database, which no gateway uses yet", table)
	}
	return err
}

// contentTables lists the server's tables of data, and the game's.
func (s *Store) contentTables(ctx context.Context, q querier) ([]string, error) {
	tables, err := readColumn(ctx, q, s.pick(
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY 1`,
		"SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE' ORDER BY 1"))
	return slices.DeleteFunc(tables, func(t string) bool { return slices.Contains(bookkeepingTables(), t) }), err
}

// tablesInTarget leaves out empty tables that the target lacks, such as those of a
// world that the source once served. It fails if such a table has rows.
func (c copier) tablesInTarget(ctx context.Context, source querier, tables []string) (wanted []string, err error) {
	present, err := c.to.contentTables(ctx, c.to.slow)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if slices.ContainsFunc(present, func(t string) bool { return strings.EqualFold(t, table) }) {
			wanted = append(wanted, table)
			continue
		}
		if used, err := hasRows(ctx, source, table); err != nil {
			return nil, err
		} else if used {
			return nil, fmt.Errorf("no migration makes the game's table %s there: name the world whose migrations create it, or drop the table", table)
		}
		c.to.log.Info("left out an empty table that no migration makes", "table", table)
	}
	return wanted, nil
}

// prepareTables checks that the target can take the tables, and carries over
// their next ids, so that the id of a deleted row is not given out again.
func (c copier) prepareTables(ctx context.Context, source querier, tables []string) error {
	triggers, err := readColumn(ctx, c.to.slow, "SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema = DATABASE()")
	if err != nil {
		return err
	}
	if len(triggers) > 0 {
		return fmt.Errorf("the trigger %s would fire for every copied row: drop it, copy again, then create it anew", triggers[0])
	}
	for _, table := range tables {
		var last int64
		if err := source.QueryRowContext(ctx, "SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = ?", table).Scan(&last); err != nil {
			return err
		}
		if last > 0 {
			if _, err := c.to.slow.ExecContext(ctx, fmt.Sprintf("ALTER TABLE %s AUTO_INCREMENT = %d", quoteName(table), last+1)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c copier) copyTable(ctx context.Context, source, target querier, table string) error {
	columns, err := readColumn(ctx, source, "SELECT name FROM pragma_table_info(?)", table)
	if err != nil {
		return err
	}
	for i := range columns {
		columns[i] = quoteName(columns[i])
	}
	name := quoteName(table)
	if table != "ss_counters" && slices.Contains(dataTables(), table) {
		err = checkEmpty(ctx, target, table) // a gateway may have written since reserveTarget
	} else {
		_, err = target.ExecContext(ctx, "DELETE FROM "+name) // rows that migrations seeded give way to the source's
	}
	if err != nil {
		return err
	}
	b := c.to.newBatch(target, "INSERT INTO "+name+" ("+strings.Join(columns, ",")+") VALUES ", "("+repeated("?", ",", len(columns))+")", "")
	// The + keeps the driver from reading text as a time.
	err = eachRow(ctx, source, "SELECT +"+strings.Join(columns, ", +")+" FROM "+name, nil, func(rows *sql.Rows) error {
		row, err := scanRow(rows, len(columns))
		if err != nil {
			return err
		}
		for i, value := range row {
			switch v := value.(type) {
			case []byte:
				row[i] = append([]byte{}, v...) // a nil slice would be NULL
			case string:
				if !utf8.ValidString(v) {
					row[i] = []byte(v)
				}
			}
		}
		b.add(ctx, row...)
		return b.err
	})
	if err == nil {
		err = b.flush(ctx)
	}
	if err != nil {
		return err
	}
	var want, got int64
	if err := source.QueryRowContext(ctx, "SELECT COUNT(*) FROM "+name).Scan(&want); err != nil {
		return err
	}
	if err := target.QueryRowContext(ctx, "SELECT COUNT(*) FROM "+name).Scan(&got); err != nil {
		return err
	}
	if got != want {
		return fmt.Errorf("%d of %d rows arrived: check that nothing else writes to the target", got, want)
	}
	c.to.log.Info("copied a table", "table", table, "rows", got)
	return nil
}

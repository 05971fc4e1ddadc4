package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-sql-driver/mysql"
)

// progress is how far a world's migration has come.
type progress struct {
	checksum   string // of the statements that are done
	statements int
	// inDoubt says that the next statement was begun and may have happened.
	inDoubt, finished bool
}

// MigrateWorld applies the .sql files of folder that have not run yet, in the
// order of their names. A nil or missing folder has none.
func (l *Lease) MigrateWorld(ctx context.Context, folder fs.FS) error {
	list, err := l.s.readMigrations(folder)
	if err != nil || len(list) == 0 {
		return err
	}
	stored, err := l.s.worldProgress(ctx)
	if err != nil {
		return fmt.Errorf("cannot read which migrations have run: %w", err)
	}
	return l.keepDuring(ctx, func() error {
		for _, m := range list {
			if p := stored[m.name]; p.finished {
				if p.checksum != m.checksums()[len(m.statements)] {
					l.s.log.Warn("a migration changed after it ran, and will not run again: put the change in a new file",
						"file", "migrations/"+m.file)
				}
				continue
			}
			err := bounded(ctx, migrationTimeout, func(ctx context.Context) error { return l.runMigration(ctx, m) })
			if err != nil {
				return err
			}
			l.s.log.Info("applied a migration", "file", "migrations/"+m.file)
		}
		return nil
	})
}

func (s *Store) worldProgress(ctx context.Context) (stored map[string]progress, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) (err error) {
		stored, err = readProgress(ctx, q)
		return err
	})
	return stored, err
}

func readProgress(ctx context.Context, q querier) (map[string]progress, error) {
	stored := map[string]progress{}
	return stored, eachRow(ctx, q, "SELECT name, checksum, statements, in_doubt, finished FROM ss_world_migrations", nil,
		func(rows *sql.Rows) error {
			var name string
			var p progress
			err := rows.Scan(&name, &p.checksum, &p.statements, &p.inDoubt, &p.finished)
			stored[name] = p
			return err
		})
}

// migrator runs one file on a connection of its own.
type migrator struct {
	migration
	l    *Lease
	conn *sql.Conn
	sums []string
}

func (l *Lease) runMigration(ctx context.Context, m migration) error {
	conn, err := l.s.slow.Conn(ctx)
	if err != nil {
		return fmt.Errorf("migrations/%s: %w", m.file, err)
	}
	// Closing it undoes an open transaction and whatever the file has set.
	defer discard(conn)
	r := migrator{m, l, conn, m.checksums()}
	run := r.runWhole
	if l.s.mysql {
		run = r.runStepwise
	}
	err = run(ctx)
	if named := (flatError{}); err != nil && !errors.As(err, &named) {
		err = fmt.Errorf("migrations/%s: %w", m.file, err)
	}
	return err
}

func (r migrator) exec(ctx context.Context, query string, args ...any) error {
	_, err := r.conn.ExecContext(ctx, query, args...)
	return err
}

func (r migrator) runStatement(ctx context.Context, i int) error {
	if err := r.exec(ctx, r.statements[i].text); err != nil {
		return r.failure(i, err)
	}
	return nil
}

// record notes that n statements are done.
func (r migrator) record(ctx context.Context, n int, inDoubt bool) error {
	return r.exec(ctx, "INSERT INTO ss_world_migrations (name, checksum, statements, in_doubt, finished) VALUES (?,?,?,?,?)"+
		r.l.s.upsert("name", "checksum", "statements", "in_doubt", "finished"),
		r.l.s.exact(r.name), r.sums[n], n, inDoubt, n == len(r.statements))
}

// runWhole is for SQLite, where a file is one transaction.
func (r migrator) runWhole(ctx context.Context) error {
	// Opening PRAGMAs come first: foreign_keys has no effect in a transaction.
	next := 0
	for ; next < len(r.statements) && r.statements[next].word(0) == "PRAGMA"; next++ {
		if err := r.runStatement(ctx, next); err != nil {
			return err
		}
	}
	if err := r.exec(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err := r.l.check(ctx, r.conn); err != nil {
		return err
	}
	if stored, err := readProgress(ctx, r.conn); err != nil || stored[r.name].finished {
		return err
	}
	for ; next < len(r.statements); next++ {
		if err := r.runStatement(ctx, next); err != nil {
			return err
		}
	}
	if err := r.record(ctx, next, false); err != nil {
		return err
	}
	if err := r.exec(ctx, "COMMIT"); err != nil {
		return err
	}
	return r.l.s.checkFiles()
}

// runStepwise is for MySQL, which cannot roll back a change to a table.
func (r migrator) runStepwise(ctx context.Context) error {
	// The lock outlasts a dead process until its last statement has ended.
	if err := (migrationLock{}).SessionLock(ctx, r.conn); err != nil {
		return err
	}
	stored, err := readProgress(ctx, r.conn)
	p := stored[r.name]
	if err != nil || p.finished {
		return err
	}
	if p.statements > 0 && (p.statements >= len(r.sums) || r.sums[p.statements] != p.checksum) {
		return fmt.Errorf("its first %d statements ran before it failed, and have been changed since: "+
			"put them back, or undo them by hand and delete the file's row from ss_world_migrations", p.statements)
	}
	if err := r.prepareSession(ctx); err != nil {
		return err
	}
	for i, st := range r.statements {
		switch {
		case i >= p.statements:
			err = r.step(ctx, i, i == p.statements && p.inDoubt)
		case st.word(0) == "SET":
			err = r.runStatement(ctx, i) // its effect ended with the last session
		}
		if err != nil {
			return err
		}
	}
	return r.record(ctx, len(r.statements), false)
}

func (r migrator) prepareSession(ctx context.Context) error {
	var charset string
	if err := r.conn.QueryRowContext(ctx, "SELECT @@character_set_database").Scan(&charset); err != nil {
		return err
	}
	if charset != "utf8mb4" {
		r.l.s.log.Warn("new tables will not hold every player's text: run ALTER DATABASE CHARACTER SET utf8mb4", "now", charset)
	}
	if r.native {
		return nil
	}
	return r.exec(ctx, "SET sql_mode = '"+portableMode+"'")
}

// step records "in doubt", runs statement i, and records "done". A change of rows commits
// together with both records. A change of tables commits "in doubt" by itself, so a later
// start that finds that record takes MySQL's "already exists" for success.
func (r migrator) step(ctx context.Context, i int, inDoubt bool) error {
	if err := r.exec(ctx, "BEGIN"); err != nil {
		return err
	}
	if err := r.record(ctx, i, true); err != nil {
		return err
	}
	if err := r.l.check(ctx, r.conn); err != nil {
		return err
	}
	err := r.runStatement(ctx, i)
	if err != nil && (!inDoubt || r.statements[i].writesRows() || !isAlreadyDone(err)) {
		// A plain refusal leaves no doubt, and the next start must fail again.
		var refusal *mysql.MySQLError
		if !inDoubt && errors.As(err, &refusal) && r.exec(ctx, "ROLLBACK") == nil {
			_ = r.record(ctx, i, false)
		}
		return err
	}
	if err := r.record(ctx, i+1, false); err != nil {
		return err
	}
	return r.exec(ctx, "COMMIT")
}

// isAlreadyDone matches MySQL's answers to a change of tables made twice.
func isAlreadyDone(err error) bool {
	return isMySQL(err,
		1050, 1060, 1061, 1068, 1304, 1359, 1537, 1826, 3822, // the table, column, key, routine or constraint exists
		1051, 1054, 1091, 1146, 1176, 1305, 1360, 3940, 4092) // what is dropped or renamed is gone
}

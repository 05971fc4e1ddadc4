package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/superserver/superserver/internal/pause"
)

// MySQL does not roll DDL back, so every statement in these files must be
// harmless when it runs again.
//
//go:embed schema
var schemaFiles embed.FS

// schemaVersion is the number of the last file in each schema folder.
const schemaVersion = 3

// deadlockTries are for processes that start together on an empty MySQL database.
// They meet at ss_schema before any of them has the migration's lock.
const deadlockTries = 10

// dataTables are the server's tables that a copy carries over, and
// bookkeepingTables those that describe one particular database.
func dataTables() []string {
	return []string{
		"ss_accounts", "ss_characters", "ss_tokens", "ss_account_changes", "ss_character_values",
		"ss_zones", "ss_zone_values", "ss_posts", "ss_counters", "ss_receipts", "ss_edits",
		"ss_shared_values", "ss_claims", "ss_jobs", "ss_instances", "ss_kept_values", "ss_returns",
		"ss_deleted",
	}
}

func bookkeepingTables() []string { return []string{"ss_schema", "ss_lease", "ss_world_migrations"} }

// migrate brings the server's own tables up to date. It writes nothing when
// they are, so it needs no right to change tables on an ordinary start.
func (s *Store) migrate(ctx context.Context) error {
	version, err := s.upgradeIfOld(ctx)
	for tries := 1; tries < deadlockTries && isMySQL(err, errDeadlock) && pause.For(ctx, pollInterval); tries++ {
		version, err = s.upgradeIfOld(ctx)
	}
	switch {
	case isMySQL(err, errTableDenied, errDatabaseDenied):
		return fmt.Errorf("cannot set up the tables of %s: %w; GRANT ALL on the database to this user", s, err)
	case err != nil:
		return fmt.Errorf("cannot set up the tables of %s: %w; it is safe to try again", s, err)
	case version > schemaVersion:
		return fmt.Errorf("%s has schema %d, newer than this program's %d: upgrade superserver, or restore an older backup",
			s, version, schemaVersion)
	}
	return nil
}

func (s *Store) upgradeIfOld(ctx context.Context) (version int64, err error) {
	if version, err = s.storedVersion(ctx); err != nil || version >= schemaVersion {
		return version, err
	}
	failure := bounded(ctx, migrationTimeout, s.upgrade)
	// Losing the race against another process is no failure.
	if version, err = s.storedVersion(ctx); version < schemaVersion && failure != nil {
		err = failure
	}
	return version, err
}

func (s *Store) storedVersion(ctx context.Context) (version int64, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		return q.QueryRowContext(ctx, "SELECT COALESCE(MAX(version_id), 0) FROM ss_schema").Scan(&version)
	})
	if err != nil && (isMySQL(err, errNoTable) || strings.Contains(err.Error(), "no such table")) {
		return 0, nil
	}
	return version, err
}

func (s *Store) upgrade(ctx context.Context) error {
	if s.mysql {
		s.preferUnicode(ctx)
	}
	// goose would create its table and first row in two steps, and could not
	// recover from dying between them. On SQLite the unique key also rolls
	// back the loser when two processes apply the same file.
	for _, statement := range []string{
		"CREATE TABLE IF NOT EXISTS ss_schema (id " + s.pick("INTEGER", "BIGINT AUTO_INCREMENT") + " PRIMARY KEY, " +
			"version_id BIGINT NOT NULL UNIQUE, is_applied BOOLEAN NOT NULL, tstamp DATETIME DEFAULT CURRENT_TIMESTAMP)",
		"INSERT INTO ss_schema (version_id, is_applied) VALUES (0, 1)" + s.upsert("version_id", "is_applied"),
	} {
		if _, err := s.slow.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	files, err := fs.Sub(schemaFiles, s.pick("schema/sqlite", "schema/mysql"))
	if err != nil {
		return err
	}
	dialect := goose.DialectSQLite3
	options := []goose.ProviderOption{goose.WithTableName("ss_schema"), goose.WithDisableGlobalRegistry(true)}
	if s.mysql {
		dialect = goose.DialectMySQL
		options = append(options, goose.WithSessionLocker(migrationLock{}))
	}
	provider, err := goose.NewProvider(dialect, s.slow, files, options...)
	if err != nil {
		return err
	}
	if s.mysql {
		_, err = provider.Up(ctx)
		return err
	}
	// While a table is rebuilt, a game's foreign keys must not cascade, and its views must not follow
	// the table's temporary name. The pool is one connection, so these settings apply to goose too.
	if _, err := s.slow.ExecContext(ctx, "PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON"); err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	_, restoring := s.slow.ExecContext(ctx, "PRAGMA foreign_keys = ON; PRAGMA legacy_alter_table = OFF")
	return errors.Join(err, restoring)
}

// preferUnicode makes a still empty database hold any text by default, for the
// game's tables to inherit. If that is not allowed, MigrateWorld warns.
func (s *Store) preferUnicode(ctx context.Context) {
	_ = bounded(ctx, s.timeout, func(ctx context.Context) error {
		var change bool
		err := s.slow.QueryRowContext(ctx, "SELECT @@character_set_database <> 'utf8mb4' AND NOT EXISTS "+
			"(SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE())").Scan(&change)
		if change {
			_, err = s.slow.ExecContext(ctx, "ALTER DATABASE"+unicodeDefaults)
		}
		return err
	})
}

// migrationLock lets one MySQL session at a time change a database's tables.
type migrationLock struct{}

func (migrationLock) SessionLock(ctx context.Context, conn *sql.Conn) error {
	var got sql.NullInt64
	// A lock's name is at most 64 characters, and is shared by all databases.
	err := conn.QueryRowContext(ctx, "SELECT GET_LOCK(CONCAT('ss_migrate.', HEX(CRC32(DATABASE()))), ?)",
		int(migrationTimeout.Seconds())).Scan(&got)
	if err == nil && got.Int64 != 1 {
		err = errors.New("another process is still changing the tables")
	}
	return err
}

// SessionUnlock has nothing to do: the slow pool closes each connection after use.
func (migrationLock) SessionUnlock(context.Context, *sql.Conn) error { return nil }

// Package store keeps accounts, characters, zones and a game's own tables in
// SQLite, MariaDB or MySQL, with the same behaviour on each.
//
// The database owns all state; a Store holds only connections and is safe for
// concurrent use. World state is reached through a Lease, of which a database
// has one at a time. Every call is bounded in time and ends with its context.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"time"
)

const (
	// defaultLease outlasts a long pause of a healthy server, yet lets a
	// standby take over before players give up.
	defaultLease = 8 * time.Second
	// defaultTimeout exceeds maxIdle, so that one call can outwait the locks
	// of a frozen server.
	defaultTimeout = 15 * time.Second
	// migrationTimeout leaves room to index a large table.
	migrationTimeout = time.Hour
	// pollInterval paces the waits for another process.
	pollInterval = 50 * time.Millisecond
)

// Config says which database to open.
type Config struct {
	// URL is sqlite:PATH, mysql://… or mariadb://…. Empty means the SQLite
	// file superserver.db in Dir.
	URL string
	Dir string
	Log *slog.Logger
	// MustExist refuses to create the file or database, for tools that read one.
	MustExist bool
	// KeepSchema leaves the schema as it is, older or newer. Only Backup may then be used.
	KeepSchema bool
	// Lease is how long a silent server keeps the database; 8 s by default.
	Lease time.Duration
	// Timeout bounds one call to a silent database; 15 s by default.
	Timeout time.Duration
}

// Store is an open database.
type Store struct {
	// db takes every write. On SQLite it is a single connection, so nothing
	// inside a transaction may use it again.
	db *sql.DB
	// reads serves reads outside transactions, which need not queue behind writes.
	reads *sql.DB
	// game serves scripts, so that they cannot use up the connections of commits.
	game *sql.DB
	// slow has no time limit of its own: it is for migrations, copies and locks.
	slow *sql.DB
	// renewals serves the lease, which must not queue behind commits.
	renewals *sql.DB
	// anchor keeps a SQLite database open, in memory or in its files, while the pools are empty.
	anchor *sql.DB
	files  *openFiles // nil in memory and on MySQL
	// drop removes a scratch database, and is nil for any other.
	drop func() error

	mysql       bool
	path        string // of the SQLite file; empty in memory and on MySQL
	description string
	log         *slog.Logger
	demoted     func(writable time.Time) // see sessionConnector
	lease       time.Duration
	timeout     time.Duration
}

// Open connects to a database and brings its schema up to date.
func Open(ctx context.Context, cfg Config) (*Store, error) {
	s := newStore(cfg)
	url := strings.TrimSpace(cfg.URL)
	scheme, rest, _ := strings.Cut(url, ":")
	var err error
	switch scheme = strings.ToLower(scheme); {
	case url == "":
		err = s.openFile(ctx, filepath.Join(cfg.Dir, "superserver.db"), cfg.MustExist)
	case scheme == "sqlite" && strings.TrimPrefix(rest, "//") != "":
		err = s.openFile(ctx, strings.TrimPrefix(rest, "//"), cfg.MustExist)
	case (scheme == "mysql" || scheme == "mariadb") && strings.HasPrefix(rest, "//"):
		err = s.openMySQL(ctx, rest[2:], cfg.MustExist)
	default:
		// The text is not repeated, because it may hold a password.
		err = errors.New("the database URL is not understood: write " + urlForm + " or sqlite:PATH")
	}
	if err == nil && cfg.KeepSchema {
		return s, nil
	}
	return s.finishOpen(ctx, err)
}

// OpenMemory returns an empty SQLite database that vanishes on Close.
func OpenMemory(ctx context.Context) (*Store, error) {
	s := newStore(Config{})
	return s.finishOpen(ctx, s.openMemory(ctx))
}

func newStore(cfg Config) *Store {
	return &Store{
		log:     cmp.Or(cfg.Log, slog.New(slog.DiscardHandler)),
		lease:   cmp.Or(max(cfg.Lease, 0), defaultLease),
		timeout: cmp.Or(max(cfg.Timeout, 0), defaultTimeout),
	}
}

func (s *Store) finishOpen(ctx context.Context, err error) (*Store, error) {
	if err == nil {
		err = s.migrate(ctx)
	}
	if err != nil {
		err = s.NameFullDisk(err)
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// Close closes the connections, and drops a scratch database. Release any Lease first.
func (s *Store) Close() error {
	var errs []error
	pools := []*sql.DB{s.game, s.reads, s.slow, s.renewals, s.db}
	if gone := s.checkFiles(); errors.Is(gone, ErrFilesGone) {
		// The anchor stays open for as long as the process lives. Closing the last connection
		// would write the log into the database and delete the side files, whoever's they are now.
		errs = append(errs, cmp.Or(s.rescue(gone, 0), gone))
	} else {
		s.files.expect(nil) // the side files go with the last connection
		pools = append(pools, s.anchor)
	}
	for _, db := range pools {
		if db != nil {
			errs = append(errs, db.Close())
		}
	}
	if s.drop != nil {
		errs = append(errs, s.drop())
	}
	return errors.Join(errs...)
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	err := s.read(ctx, func(ctx context.Context, q querier) error {
		var n int
		return q.QueryRowContext(ctx, "SELECT COUNT(*) FROM ss_lease").Scan(&n)
	})
	if err != nil {
		return fmt.Errorf("%s does not answer: %w", s, err)
	}
	return nil
}

// String describes the database without secrets.
func (s *Store) String() string { return s.description }

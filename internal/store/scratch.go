package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
)

// scratchMark is in the name of every scratch database, between the URL's name and a random part.
const scratchMark = "_ss_test_"

// OpenScratch makes a new database on a MySQL server, for one test; Close drops it. The
// URL's own database is never opened: its name only begins the new one's.
func OpenScratch(ctx context.Context, url string) (*Store, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(url), "://")
	if !oneOf(strings.ToLower(scheme), "mysql", "mariadb") {
		return nil, errors.New("a scratch database is on MySQL or MariaDB: write " + urlForm + ", or leave it out for SQLite")
	}
	s := newStore(Config{})
	return s.finishOpen(ctx, s.openScratch(ctx, rest))
}

func (s *Store) openScratch(ctx context.Context, url string) error {
	cfg, literal, err := s.configureMySQL(url)
	if err != nil {
		return err
	}
	prefix := cfg.DBName
	cfg.DBName, s.description = "", "the MySQL server at "+cfg.Addr
	if err := s.logIn(ctx, cfg, literal); err != nil {
		return s.explain(cfg, err)
	}
	grant := "GRANT ALL ON " + quoteName(prefix+`\_%`) + ".*"

	// A world's SQL can name any database, so only the user's rights keep it from a real one.
	var games []string
	err = s.onServer(ctx, cfg, func(ctx context.Context, q querier) (err error) {
		games, err = readColumn(ctx, q, "SELECT table_schema FROM information_schema.tables "+
			"WHERE table_name = 'ss_lease' AND INSTR(table_schema, ?) = 0", scratchMark)
		return err
	})
	if err != nil {
		return s.explain(cfg, err)
	}
	if len(games) > 0 {
		return fmt.Errorf("the user %q can reach a game's database, %q, so no test runs as that user: "+
			"make one for tests alone, with a right such as GRANT ALL ON `scratch\\_%%`.*", cfg.User, games[0])
	}

	name := prefix + scratchMark + strings.ToLower(rand.Text()[:12])
	// Not cut short by ctx, which would leave it unknown whether there is a database to drop.
	run := func(statement string) error { return s.execOnServer(context.WithoutCancel(ctx), cfg, statement) }
	switch err := run("CREATE DATABASE " + quoteName(name) + unicodeDefaults); {
	case isMySQL(err, errDatabaseDenied):
		return fmt.Errorf("cannot make a scratch database on %s: %w; have an administrator run %s TO this user", s, err, grant)
	case err != nil:
		return s.explain(cfg, err)
	}
	s.drop = func() error {
		if err := run("DROP DATABASE " + quoteName(name)); err != nil {
			return fmt.Errorf("cannot drop the scratch database %s: %w; drop it by hand", name, err)
		}
		return nil
	}
	scratch := cfg.Clone()
	scratch.DBName = name
	s.description = describeMySQL(scratch)
	s.openPools(scratch)
	return nil
}

package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/scripts"
)

type databaseFlags struct {
	Data     string `env:"SUPERSERVER_DATA" default:"data" help:"The folder for the SQLite database, the development CA and the admin token."`
	Database string `env:"SUPERSERVER_DATABASE" placeholder:"URL" help:"mysql://user:password@host:port/name (default: SQLite in the data folder)."`
}

func (f *databaseFlags) config() store.Config {
	return store.Config{URL: f.Database, Dir: f.Data, Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
}

func (f *databaseFlags) open(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, f.config())
}

// openExisting is open that makes no new database after a slip in its name.
func (f *databaseFlags) openExisting(ctx context.Context) (*store.Store, error) {
	cfg := f.config()
	cfg.MustExist = true
	return store.Open(ctx, cfg)
}

type backupCommand struct {
	databaseFlags
	File string `arg:"" help:"The copy to make, which must not exist."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	s, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Backup(ctx, c.File); err != nil {
		return err
	}
	fmt.Printf("Copied %s to %s.\n", s, c.File)
	return nil
}

type migrateCommand struct {
	databaseFlags
	To    string `env:"SUPERSERVER_TO" placeholder:"URL" help:"An empty MySQL or MariaDB database to copy everything into. Stop the server first."`
	World string `env:"SUPERSERVER_WORLD" placeholder:"DIR" help:"The world whose own tables go along (default: the sample world)."`
}

func (c *migrateCommand) Run(ctx context.Context) error {
	open := c.openExisting
	if c.To == "" {
		open = c.open
	}
	from, err := open(ctx)
	if err != nil {
		return err
	}
	defer from.Close()
	if c.To == "" {
		fmt.Printf("The tables of %s are up to date.\n", from)
		return nil
	}
	world, err := openWorld(c.World)
	if err != nil {
		return err
	}
	if world == nil {
		world = scripts.World()
	}
	to, err := (&databaseFlags{Database: c.To}).open(ctx)
	if err != nil {
		return err
	}
	defer to.Close()
	if err := store.Copy(ctx, from, to, store.MigrationsOf(world)); err != nil {
		return err
	}
	fmt.Printf("Copied %s to %s. Start the server with that as its --database.\n", from, to)
	return nil
}

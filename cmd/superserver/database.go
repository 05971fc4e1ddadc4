package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/superserver/superserver/cmd/superserver/internal/config"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/scripts"
)

type databaseFlags struct {
	Data                 string `env:"SUPERSERVER_DATA" path:"" default:"data" help:"The folder for the SQLite database, the development CA and the admin token."`
	Database             string `env:"SUPERSERVER_DATABASE" placeholder:"URL" help:"mysql://user:password@host:port/name (default: SQLite in the data folder)."`
	DatabaseFile         string `env:"SUPERSERVER_DATABASE_FILE" path:"" placeholder:"FILE" help:"A file that holds that URL."`
	DatabasePasswordFile string `env:"SUPERSERVER_DATABASE_PASSWORD_FILE" path:"" placeholder:"FILE" help:"A file that holds the URL's password."`

	namedIn *config.File // the settings file, if DatabaseFile came from it
}

// AfterApply is called by kong.
func (f *databaseFlags) AfterApply(r *settingsFile) error {
	if _, named := r.file.Find("database_file"); named {
		f.namedIn = r.file
	}
	return nil
}

// url returns the database's URL, with the parts that are in files.
func (f *databaseFlags) url() (url string, err error) {
	if url = f.Database; f.DatabaseFile != "" {
		if url != "" {
			return "", errors.New("both database and database_file are set: remove one")
		}
		if url, err = readSecret("database_file", f.DatabaseFile); f.namedIn != nil {
			url = f.namedIn.Database(url)
		}
	}
	if err != nil || f.DatabasePasswordFile == "" {
		return url, err
	}
	password, err := readSecret("database_password_file", f.DatabasePasswordFile)
	if err != nil {
		return "", err
	}
	return config.WithPassword(url, password)
}

func (f *databaseFlags) open(ctx context.Context) (*store.Store, error) {
	return f.connect(ctx, store.Config{})
}

// openExisting is open that makes no new database after a slip in its name.
func (f *databaseFlags) openExisting(ctx context.Context) (*store.Store, error) {
	return f.connect(ctx, store.Config{MustExist: true})
}

func (f *databaseFlags) connect(ctx context.Context, cfg store.Config) (*store.Store, error) {
	url, err := f.url() // first, since the secrets may be root's alone
	if err == nil {
		err = actAsOwnerOf(f.Data)
	}
	if err != nil {
		return nil, err
	}
	cfg.URL, cfg.Dir, cfg.Log = url, f.Data, slog.New(slog.NewTextHandler(os.Stderr, nil))
	return store.Open(ctx, cfg)
}

type backupCommand struct {
	databaseFlags
	File string `arg:"" help:"The copy to make, which must not exist."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	// A backup that is taken before an upgrade must still open in the earlier release.
	s, err := c.connect(ctx, store.Config{MustExist: true, KeepSchema: true})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := actAsCaller(); err != nil { // the copy is theirs, and so is the folder that it goes to
		return err
	}
	if err := s.Backup(ctx, c.File); err != nil {
		return err
	}
	fmt.Printf("Copied %s to %s.\n", s, c.File)
	return nil
}

type migrateCommand struct {
	databaseFlags
	To    string `env:"SUPERSERVER_TO" placeholder:"URL" help:"An empty MySQL or MariaDB database to copy everything into. Stop the server first, with any gateways."`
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

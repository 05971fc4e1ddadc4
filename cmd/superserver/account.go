package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/store"
)

type accountCommand struct {
	databaseFlags
	passwordFlags
	Add      accountAdd      `cmd:"" help:"Add an account. The password comes from a prompt or SUPERSERVER_PASSWORD."`
	List     accountList     `cmd:"" help:"List the accounts."`
	Ban      accountBan      `cmd:"" help:"Ban an account, and end its session."`
	Unban    accountUnban    `cmd:"" help:"Lift a ban."`
	Password accountPassword `cmd:"" help:"Set an account's password, from a prompt or SUPERSERVER_PASSWORD."`
	Role     accountRole     `cmd:"" help:"Set an account's role, which scripts see as player.role."`
	Rename   accountRename   `cmd:"" help:"Rename an account, a character, or both: whichever has the name."`
	Export   accountExport   `cmd:"" help:"Print all that is stored about an account, as JSON."`
	Delete   accountDelete   `cmd:"" help:"Delete an account with its characters, for good."`

	rule accounts.PasswordRule
}

// readRule is for the commands that set a password.
func (c *accountCommand) readRule() (err error) {
	warnings := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	c.rule, err = accounts.NewPasswordRule(c.MinPassword, c.PasswordBlocklist, warnings)
	return err
}

// change does one thing to the accounts and, if that works, says so.
func (c *accountCommand) change(ctx context.Context, done string, do func(*accounts.Service) error) error {
	s, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := do(accounts.New(accounts.Config{Store: s, Passwords: c.rule})); err != nil {
		return err
	}
	fmt.Print(done)
	return nil
}

// byOperator has a change recorded for `admin edits`, with this command in place of a caller's address.
func byOperator(ctx context.Context) context.Context {
	return store.ByOperator(ctx, "superserver account")
}

type accountName struct {
	Name string `arg:"" help:"The account's name, or one of its characters'."`
}

type accountAdd struct {
	Name string `arg:"" help:"The name of the account and of its first character."`
	Role string `default:"player" help:"The role that scripts see."`
}

func (c *accountAdd) Run(ctx context.Context, parent *accountCommand) error {
	if err := parent.readRule(); err != nil {
		return err
	}
	password, err := readPassword(ctx, true)
	if err != nil {
		return err
	}
	s, err := parent.open(ctx) // the first account may come before the first start
	if err != nil {
		return err
	}
	defer s.Close()
	account, err := accounts.New(accounts.Config{Store: s, Passwords: parent.rule}).Add(ctx, c.Name, password, c.Role)
	if err == nil {
		fmt.Printf("Added %s, as %s, to %s.\n", account.Name, account.Role, s)
	}
	return err
}

type accountList struct{}

func (accountList) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "", func(s *accounts.Service) error {
		table := newTable()
		fmt.Fprintln(table, "UID\tROLE\tSTATUS\tNAME")
		for a, err := range s.List(ctx) {
			if err != nil {
				return err
			}
			status, note := "active", ""
			if a.ExternalID != "" {
				note = fmt.Sprintf("  identity %q", a.ExternalID)
			}
			if a.GuestHash != "" {
				note = "  guest"
			}
			if a.CharacterName != a.Name {
				note += fmt.Sprintf("  character %q", a.CharacterName)
			}
			if a.Banned {
				status = "banned"
			}
			if a.BanReason != "" {
				note += fmt.Sprintf("  reason %q", a.BanReason)
			}
			fmt.Fprintf(table, "%d\t%s\t%s\t%s%s\n", a.Character, a.Role, status, a.Name, note)
		}
		return table.Flush()
	})
}

type accountBan struct {
	accountName
	Reason string `placeholder:"TEXT" help:"What the player is told."`
}

func (c *accountBan) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "Banned "+c.Name+".\n", func(s *accounts.Service) error { return s.Ban(byOperator(ctx), c.Name, c.Reason) })
}

type accountUnban struct{ accountName }

func (c *accountUnban) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "Unbanned "+c.Name+".\n", func(s *accounts.Service) error { return s.Unban(byOperator(ctx), c.Name) })
}

type accountPassword struct{ accountName }

func (c *accountPassword) Run(ctx context.Context, parent *accountCommand) error {
	if err := parent.readRule(); err != nil {
		return err
	}
	return parent.change(ctx, "Set the password of "+c.Name+".\n", func(s *accounts.Service) error {
		if _, err := s.Find(ctx, c.Name); err != nil {
			return err
		}
		password, err := readPassword(ctx, true)
		if err != nil {
			return err
		}
		return s.SetPassword(ctx, c.Name, password)
	})
}

type accountRole struct {
	accountName
	Role string `arg:"" help:"A word such as gm, or player for none."`
}

func (c *accountRole) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "Set the role of "+c.Name+".\n", func(s *accounts.Service) error { return s.SetRole(ctx, c.Name, c.Role) })
}

package main

import (
	"context"
	"fmt"

	"github.com/superserver/superserver/internal/accounts"
)

type accountCommand struct {
	databaseFlags
	Add      accountAdd      `cmd:"" help:"Add an account. The password comes from a prompt or SUPERSERVER_PASSWORD."`
	List     accountList     `cmd:"" help:"List the accounts."`
	Ban      accountBan      `cmd:"" help:"Ban an account, and end its session."`
	Unban    accountUnban    `cmd:"" help:"Lift a ban."`
	Password accountPassword `cmd:"" help:"Set an account's password, from a prompt or SUPERSERVER_PASSWORD."`
	Role     accountRole     `cmd:"" help:"Set an account's role, which scripts see as player.role."`
}

// change does one thing to the accounts and, if that works, says so.
func (c *accountCommand) change(ctx context.Context, done string, do func(*accounts.Service) error) error {
	s, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := do(accounts.New(accounts.Config{Store: s})); err != nil {
		return err
	}
	fmt.Print(done)
	return nil
}

type accountName struct {
	Name string `arg:"" help:"The account's name."`
}

type accountAdd struct {
	accountName
	Role string `default:"player" help:"The role that scripts see."`
}

func (c *accountAdd) Run(ctx context.Context, parent *accountCommand) error {
	password, err := readPassword(ctx, true)
	if err != nil {
		return err
	}
	s, err := parent.open(ctx) // the first account may come before the first start
	if err != nil {
		return err
	}
	defer s.Close()
	account, err := accounts.New(accounts.Config{Store: s}).Add(ctx, c.Name, password, c.Role)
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
	return parent.change(ctx, "Banned "+c.Name+".\n", func(s *accounts.Service) error { return s.Ban(ctx, c.Name, c.Reason) })
}

type accountUnban struct{ accountName }

func (c *accountUnban) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "Unbanned "+c.Name+".\n", func(s *accounts.Service) error { return s.Unban(ctx, c.Name) })
}

type accountPassword struct{ accountName }

func (c *accountPassword) Run(ctx context.Context, parent *accountCommand) error {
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

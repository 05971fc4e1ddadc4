package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/text/printable"
)

// These commands exist twice: under `account` they work on the database, and under `admin` through the admin port.

type adminBan struct {
	whom
	Reason string `placeholder:"TEXT" help:"What the player is told."`
}

func (c *adminBan) Run(ctx context.Context, server *admin.Client) error {
	who, err := c.who()
	if err == nil {
		err = server.Ban(ctx, admin.Ban{Who: who, Reason: c.Reason})
	}
	if err == nil {
		fmt.Println("The account is banned.")
	}
	return err
}

type adminUnban struct{ whom }

func (c *adminUnban) Run(ctx context.Context, server *admin.Client) error {
	who, err := c.who()
	if err == nil {
		err = server.Unban(ctx, who)
	}
	if err == nil {
		fmt.Println("The account may log in again.")
	}
	return err
}

type accountRename struct {
	accountName
	New string `arg:"" help:"The new name."`
}

func (c *accountRename) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "", func(s *accounts.Service) error { return printRenamed(s.Rename(byOperator(ctx), c.Name, c.New)) })
}

type adminRename accountRename

func (c *adminRename) Run(ctx context.Context, server *admin.Client) error {
	return printRenamed(server.Rename(ctx, admin.Rename{Who: admin.Who{Name: c.Name}, To: c.New}))
}

func printRenamed(done accounts.Renamed, err error) error {
	if err != nil {
		return err
	}
	what := "account and its character"
	if !done.Account {
		what = "character"
	} else if !done.Character {
		what = "account"
	}
	fmt.Printf("Renamed the %s to %s.\n", what, printable.Text(done.Name))
	return nil
}

type accountExport struct{ accountName }

func (c *accountExport) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "", func(s *accounts.Service) error { return printExport(s.Export(ctx, c.Name)) })
}

type adminExport accountExport

func (c *adminExport) Run(ctx context.Context, server *admin.Client) error {
	return printExport(server.Export(ctx, admin.Who{Name: c.Name}))
}

func printExport(export any, err error) error {
	if err != nil {
		return err
	}
	return printEncoded(json.MarshalIndent(export, "", "  "))
}

type deletion struct {
	Name      string `arg:"" help:"The account's own name, or with --character a character's."`
	Character bool   `help:"Delete only the character of that name."`
}

type accountDelete struct{ deletion }

func (c *accountDelete) Run(ctx context.Context, parent *accountCommand) error {
	return parent.change(ctx, "", func(s *accounts.Service) error {
		if c.Character {
			return c.print(s.DeleteOne(byOperator(ctx), c.Name))
		}
		return c.print(s.Delete(byOperator(ctx), c.Name))
	})
}

type adminDelete struct{ deletion }

func (c *adminDelete) Run(ctx context.Context, server *admin.Client) error {
	return c.print(server.Delete(ctx, admin.Delete{Who: admin.Who{Name: c.Name}, Character: c.Character}))
}

func (d deletion) print(done accounts.Deleted, err error) error {
	if err != nil {
		return err
	}
	what := "account"
	if d.Character {
		what = "character"
	}
	fmt.Printf("Deleted the %s %s (uid %s). A running server erases it now, and a stopped one when it starts.\n",
		what, printable.Text(done.Name), strings.Trim(fmt.Sprint(done.UIDs), "[]"))
	return nil
}

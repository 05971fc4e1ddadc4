package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/superserver/superserver/internal/admin"
)

// whom names a character.
type whom struct {
	Name string `arg:"" help:"The character's name."`
	UID  bool   `help:"NAME is a uid."`
}

func (w whom) who() (admin.Who, error) {
	if !w.UID {
		return admin.Who{Name: w.Name}, nil
	}
	uid, err := strconv.ParseUint(w.Name, 10, 63)
	if err != nil || uid == 0 {
		return admin.Who{}, misuse(fmt.Sprintf("%q is no uid: give a number from 1, or leave out --uid", w.Name))
	}
	return admin.Who{UID: uid}, nil
}

func (w whom) uid(ctx context.Context, server *admin.Client) (uint64, error) {
	if !w.UID {
		return server.UID(ctx, w.Name)
	}
	who, err := w.who()
	return who.UID, err
}

type adminFind struct {
	jsonFlag
	Text  string `arg:"" optional:"" help:"The start of a name, a uid or an external identity."`
	After string `placeholder:"NAME" help:"Go on from the page before."`
}

func (c *adminFind) Run(ctx context.Context, server *admin.Client) error {
	list, err := server.Characters(ctx, c.Text, c.After)
	if err != nil {
		return err
	}
	rows := [][]any{{"UID", "ACCOUNT", "ROLE", "STATE", "WHERE", "NAME"}}
	for _, found := range list.Characters {
		rows = append(rows, []any{found.UID, found.Account.ID, found.Account.Role, stateOf(found), whereabouts(found), found.Name})
	}
	return printPage(c.JSON, list, rows, list.Next)
}

func stateOf(c admin.Character) string {
	switch {
	case c.Account.Banned:
		return "banned"
	case c.Online:
		return "online"
	}
	return "offline"
}

func whereabouts(c admin.Character) string {
	if c.Instance != "" {
		return fmt.Sprintf("%s (%s)", c.Map, c.Instance)
	}
	return cmp.Or(c.Map, "-")
}

type adminCharacter struct {
	jsonFlag
	whom
}

func (c *adminCharacter) Run(ctx context.Context, server *admin.Client) error {
	uid, err := c.uid(ctx, server)
	if err != nil {
		return err
	}
	d, err := server.Character(ctx, uid)
	if err != nil {
		return err
	}
	rows := [][]any{{"Name", d.Name}, {"UID", d.UID}, {"State", stateOf(d.Character)}}
	if d.Account.BanReason != "" {
		rows = append(rows, []any{"Banned for", d.Account.BanReason})
	}
	if rows = append(rows, []any{"Where", whereabouts(d.Character)}); d.Saved != nil {
		rows = append(rows, []any{"Last saved at", fmt.Sprintf("%g, %g in %s", d.Saved.X, d.Saved.Y, d.Saved.Zone)})
	}
	rows = append(rows, [][]any{
		{"Account", d.Account.ID}, {"Account's name", d.Account.Name}, {"Role", d.Account.Role}, {"Identity", cmp.Or(d.Account.Identity, "-")},
		{"Created", d.Account.Created.Format(time.RFC3339)}, {"Waiting posts", d.WaitingPosts},
	}...)
	for _, other := range d.Others {
		rows = append(rows, []any{"Other character", fmt.Sprintf("%s (uid %d)", other.Name, other.UID)})
	}
	rows = append(rows, nil, []any{"KEY", "VALUE"})
	return printPage(c.JSON, d, append(rows, valueRows(d.Values)...), "")
}

func valueRows(values map[string]json.RawMessage) (rows [][]any) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, []any{key, shortJSON(values[key], wideCell)})
	}
	return rows
}

type adminPosts struct {
	jsonFlag
	whom
	After uint64 `placeholder:"ID" help:"Go on from the page before."`
}

func (c *adminPosts) Run(ctx context.Context, server *admin.Client) error {
	uid, err := c.uid(ctx, server)
	if err != nil {
		return err
	}
	list, err := server.Posts(ctx, uid, c.After)
	if err != nil {
		return err
	}
	rows := [][]any{{"ID", "TOPIC", "DATA"}}
	for _, p := range list.Posts {
		rows = append(rows, []any{p.ID, p.Topic, shortJSON(p.Data, wideCell)})
	}
	return printPage(c.JSON, list, rows, list.Next)
}

type adminShared struct {
	jsonFlag
	Prefix string `arg:"" optional:"" help:"The start of their names, such as guild:."`
	After  string `placeholder:"NAME" help:"Go on from the page before."`
}

func (c *adminShared) Run(ctx context.Context, server *admin.Client) error {
	list, err := server.Shared(ctx, c.Prefix, c.After)
	if err != nil {
		return err
	}
	rows := [][]any{{"OBJECT", "KEY", "VALUE"}}
	for _, o := range list.Objects {
		for _, row := range valueRows(o.Values) {
			rows = append(rows, append([]any{o.Name}, row...))
		}
	}
	return printPage(c.JSON, list, rows, list.Next)
}

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/printable"
)

type adminCommand struct {
	Admin string `env:"SUPERSERVER_ADMIN" default:"127.0.0.1:9734" help:"The server's admin port, as host:port."`
	Data  string `env:"SUPERSERVER_DATA" default:"data" help:"The server's data folder, which holds the admin token."`

	Status   adminStatus   `cmd:"" help:"Show the server's state and its zones. Exits with 1 unless it is ready for players."`
	Players  adminPlayers  `cmd:"" help:"List who is online, with round trip and loss."`
	Kick     adminKick     `cmd:"" help:"End a player's session. They may log in again, unless you ban the account."`
	Announce adminAnnounce `cmd:"" help:"Send every player a line of text."`
	Reload   adminReload   `cmd:"" help:"Read the scripts and the certificate again. Exits with 1 if either fails."`
}

// ProvideClient is how kong gives each subcommand its client.
func (c *adminCommand) ProvideClient() (*admin.Client, error) {
	return admin.NewClient(c.Admin, c.Data)
}

type jsonFlag struct {
	JSON bool `help:"Print JSON."`
}

type adminStatus struct{ jsonFlag }

func (c *adminStatus) Run(ctx context.Context, server *admin.Client) error {
	status, err := server.Status(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(status)
	} else {
		err = printStatus(status)
	}
	if err == nil && status.Problem != "" {
		return errReported
	}
	return err
}

func printStatus(s admin.Status) error {
	state := "ready"
	if s.Problem != "" {
		state = "NOT READY: " + s.Problem
	}
	expiry := fmt.Sprintf("expires %s, in %.0f days", s.CertificateExpiry.UTC().Format(time.DateOnly), time.Until(s.CertificateExpiry).Hours()/24)
	if time.Now().After(s.CertificateExpiry) {
		expiry = "EXPIRED " + s.CertificateExpiry.UTC().Format(time.DateOnly)
	}
	rows := [][]any{
		{"State", state},
		{"Version", s.Version},
		{"Up for", wholeSeconds(s.Uptime)},
		{"Database", s.Database},
		{"Certificate", expiry},
		{"Sessions", s.Sessions},
		{"Events", s.Events},
		{"Script errors", s.ScriptErrors},
		{},
		{"ZONE", "PLAYERS", "NPCS", "TASKS", "QUEUED", "HELD", "MEAN TICK"},
	}
	for _, z := range s.Zones {
		rows = append(rows, []any{z.Name, z.Players, z.NPCs, z.Tasks, z.Queued, z.Held, fmt.Sprintf("%.2f ms", 1000*z.TickSeconds/float64(max(z.Ticks, 1)))})
	}
	return printRows(rows)
}

type adminPlayers struct {
	jsonFlag
	Find string `arg:"" optional:"" help:"Part of a name, or a zone."`
	Sort string `enum:"name,round_trip,loss" default:"name" help:"name, or worst first by round_trip or loss."`
}

func (c *adminPlayers) Run(ctx context.Context, server *admin.Client) error {
	list, err := server.Players(ctx, c.Find, c.Sort)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(list)
	}
	// The name is last, so that a wide or right-to-left one moves no other column.
	rows := [][]any{{"UID", "ZONE", "ROUND TRIP", "LOSS", "PATH", "ADDRESS", "ONLINE", "NAME"}}
	for _, p := range list.Players {
		roundTrip := "-"
		if p.RoundTrip > 0 {
			roundTrip = fmt.Sprintf("%.1f ms", 1000*p.RoundTrip)
		}
		rows = append(rows, []any{
			p.UID, cmp.Or(p.Zone, "-"), roundTrip, fmt.Sprintf("%.1f%%", 100*p.Loss),
			p.Path, cmp.Or(p.Address, "-"), wholeSeconds(p.Online), cmp.Or(p.Name, "-"),
		})
	}
	return printRows(rows)
}

type adminKick struct {
	Name   string `arg:"" optional:"" help:"The player's name."`
	UID    uint64 `placeholder:"N" help:"The player's uid, in place of a name."`
	Reason string `placeholder:"TEXT" help:"What the player is told."`
}

func (c *adminKick) Validate() error {
	if (c.Name == "") == (c.UID == 0) {
		return misuse("give the player's name or --uid, and not both")
	}
	return nil
}

func (c *adminKick) Run(ctx context.Context, server *admin.Client) error {
	kicked, err := server.Kick(ctx, admin.Kick(*c))
	if err == nil {
		fmt.Printf("Kicked %s (uid %d).\n", printable.Text(cmp.Or(kicked.Name, "a player")), kicked.UID)
	}
	return err
}

type adminAnnounce struct {
	Text []string `arg:"" help:"What to say."`
}

func (c *adminAnnounce) Run(ctx context.Context, server *admin.Client) error {
	players, err := server.Announce(ctx, strings.Join(c.Text, " "))
	if err == nil {
		fmt.Printf("Announced to everyone online (%d).\n", players)
	}
	return err
}

type adminReload struct{}

func (adminReload) Run(ctx context.Context, server *admin.Client) error {
	if err := server.Reload(ctx); err != nil {
		return fmt.Errorf("not reloaded: %w", err)
	}
	fmt.Println("Reloaded the scripts and the certificate.")
	return nil
}

func wholeSeconds(seconds float64) time.Duration { return time.Duration(seconds) * time.Second }

// printRows prints a table whose cells can do nothing to a terminal.
func printRows(rows [][]any) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable.Text(fmt.Sprint(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

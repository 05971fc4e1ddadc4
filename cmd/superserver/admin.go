package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/text/printable"
)

type adminCommand struct {
	Admin string `env:"SUPERSERVER_ADMIN" default:"127.0.0.1:9734" help:"The server's admin port, as host:port."`
	Data  string `env:"SUPERSERVER_DATA" default:"data" help:"The server's data folder, which holds the admin token."`

	Status    adminStatus    `cmd:"" help:"Show the server's state and its zones. Exits with 1 unless it is ready for players."`
	Players   adminPlayers   `cmd:"" help:"List who is online, with round trip and loss."`
	Instances adminInstances `cmd:"" help:"List the running instances of maps, the fullest first."`
	Kick      adminKick      `cmd:"" help:"End a player's session. They may log in again, unless you ban the account."`
	Announce  adminAnnounce  `cmd:"" help:"Send every player a line of text."`
	Reload    adminReload    `cmd:"" help:"Read the scripts and the certificate again. Exits with 1 if either fails."`
	Drain     adminDrain     `cmd:"" help:"Send a gateway's players to the others, and take no more. Returns when it is empty."`
	Resume    adminResume    `cmd:"" help:"Let a drained gateway take players again."`

	Job   adminJob   `cmd:"" group:"Jobs" help:"Run a job, and print its answer as JSON. Exits with 1 unless it succeeds."`
	Jobs  adminJobs  `cmd:"" group:"Jobs" help:"Count the stored jobs, and list those that fail."`
	Retry adminRetry `cmd:"" group:"Jobs" help:"Try failing jobs again now."`

	Find      adminFind      `cmd:"" group:"Support" help:"Find characters, online or not."`
	Character adminCharacter `cmd:"" group:"Support" help:"Show a character's account, whereabouts and private values."`
	Posts     adminPosts     `cmd:"" group:"Support" help:"List the posts that wait for a character."`
	Shared    adminShared    `cmd:"" group:"Support" help:"List shared objects, with their values."`
	Set       adminSet       `cmd:"" group:"Support" help:"Set a private value of a character, online or not, or of a shared object."`
	Add       adminAdd       `cmd:"" group:"Support" help:"Add to such a value, whatever play does to it meanwhile."`
	Edits     adminEdits     `cmd:"" group:"Support" help:"List the changes that operators made, with what each replaced."`
	Ban       adminBan       `cmd:"" group:"Support" help:"Ban a character's account, and end its session."`
	Unban     adminUnban     `cmd:"" group:"Support" help:"Lift a ban."`
	Rename    adminRename    `cmd:"" group:"Support" help:"Rename an account, a character, or both: whichever has the name."`
	Export    adminExport    `cmd:"" group:"Support" help:"Print all that is stored about an account, as JSON."`
	Delete    adminDelete    `cmd:"" group:"Support" help:"Delete an account with its characters, for good."`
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
		err = printJSON(status)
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
	rows := [][]any{{"State", state}}
	for _, warning := range s.Warnings {
		rows = append(rows, []any{"Warning", warning})
	}
	if s.Name != "" {
		rows = append(rows, []any{"Asked", s.Role + " " + s.Name}, []any{"Manager", cmp.Or(s.Manager, "none")})
	}
	rows = append(rows, [][]any{
		{"Version", s.Version},
		{"Up for", wholeSeconds(s.Uptime)},
		{"Database", s.Database},
		{"Certificate", expiry(s.CertificateExpiry)},
		{"Sessions", s.Sessions},
		{"Events", s.Events},
		{"Script errors", s.ScriptErrors},
	}...)
	if len(s.Gateways) > 0 {
		rows = append(rows, nil, []any{"GATEWAY", "SESSIONS", "VERSION", "STATE"})
	}
	for _, g := range s.Gateways {
		rows = append(rows, []any{g.Name, g.Sessions, cmp.Or(g.Version, "-"), cmp.Or(g.Problem, "ready")})
	}
	if len(s.Jobs) > 0 {
		rows = append(rows, nil, []any{"JOB", "STORED", "FAILING", "ERROR"})
	}
	for _, job := range s.Jobs {
		rows = append(rows, []any{job.Name, job.Stored, job.Failing, cmp.Or(job.Error, "-")})
	}
	if len(s.Zones) > 0 {
		rows = append(rows, nil, zoneHeadings("INSTANCES"))
	}
	for _, z := range s.Zones {
		var instances any = "-"
		if z.Instances != nil {
			instances = *z.Instances
		}
		rows = append(rows, zoneRow(z, instances))
	}
	return printRows(rows)
}

func zoneHeadings(last string) []any {
	return []any{"ZONE", "PLAYERS", "NPCS", "TASKS", "QUEUED", "HELD", "MEAN TICK", last}
}

func zoneRow(z admin.Zone, last any) []any {
	return []any{z.Name, z.Players, z.NPCs, z.Tasks, z.Queued, z.Held, fmt.Sprintf("%.2f ms", 1000*z.TickSeconds/float64(max(z.Ticks, 1))), last}
}

type adminInstances struct {
	jsonFlag
	Find string `arg:"" optional:"" help:"Part of a map's name, of a key or of a zone's id."`
}

func (c *adminInstances) Run(ctx context.Context, server *admin.Client) error {
	list, err := server.Instances(ctx, c.Find)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(list)
	}
	rows := [][]any{zoneHeadings("KEY")}
	for _, in := range list.Instances {
		rows = append(rows, zoneRow(in.Zone, in.Key))
	}
	return printRows(rows)
}

func expiry(at time.Time) string {
	switch day := at.UTC().Format(time.DateOnly); {
	case at.IsZero():
		return "unknown"
	case time.Now().After(at):
		return "EXPIRED " + day
	default:
		return fmt.Sprintf("expires %s, in %.0f days", day, time.Until(at).Hours()/24)
	}
}

type adminPlayers struct {
	jsonFlag
	Find string `arg:"" optional:"" help:"Part of a name, or a zone, a map, an instance's key or a gateway."`
	Sort string `enum:"name,round_trip,loss" default:"name" help:"name, or worst first by round_trip or loss."`
}

func (c *adminPlayers) Run(ctx context.Context, server *admin.Client) error {
	list, err := server.Players(ctx, c.Find, c.Sort)
	if err != nil {
		return err
	}
	for _, gateway := range list.Silent {
		fmt.Fprintf(os.Stderr, "The gateway %s does not answer, so its players are missing.\n", printable.Text(gateway))
	}
	if c.JSON {
		return printJSON(list)
	}
	// The name is last, so that a wide or right-to-left one moves no other column.
	rows := [][]any{{"UID", "ZONE", "ROUND TRIP", "LOSS", "PATH", "ADDRESS", "ONLINE", "NAME"}}
	for _, p := range list.Players {
		rows = append(rows, []any{
			p.UID, cmp.Or(p.Zone, "-"), roundTripOf(p), lossOf(p),
			p.Path, cmp.Or(p.Address, "-"), wholeSeconds(p.Online), cmp.Or(p.Name, "-"),
		})
	}
	if len(list.Players) > 0 && list.Players[0].Gateway != "" {
		rows[0] = slices.Insert(rows[0], 1, any("GATEWAY"))
		for i, p := range list.Players {
			rows[i+1] = slices.Insert(rows[i+1], 1, any(p.Gateway))
		}
	}
	return printRows(rows)
}

func roundTripOf(p admin.Player) string {
	const recent = 10 // seconds
	switch {
	case p.RoundTrip == 0:
		return "-"
	case p.RoundTripAge > recent:
		return fmt.Sprintf("%.1f ms, %s ago", 1000*p.RoundTrip, wholeSeconds(p.RoundTripAge))
	}
	return fmt.Sprintf("%.1f ms", 1000*p.RoundTrip)
}

func lossOf(p admin.Player) string {
	if p.Path == "tcp" || p.Path == "websocket" { // where TCP hides it
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*p.Loss)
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

type adminReload struct {
	Here bool `help:"In a cluster, only in this process. A standby checks its scripts."`
}

func (c *adminReload) Run(ctx context.Context, server *admin.Client) error {
	reload, done := server.Reload, "Reloaded the scripts and the certificate."
	if c.Here {
		reload, done = server.ReloadHere, "Reloaded."
	}
	reloaded, err := reload(ctx)
	if err != nil {
		return fmt.Errorf("not reloaded: %w", err)
	}
	fmt.Println(done)
	for _, warning := range reloaded.Warnings {
		fmt.Fprintln(os.Stderr, "Warning:", printable.Text(warning))
	}
	return nil
}

type adminDrain struct {
	Over  time.Duration `default:"10s" help:"The time over which the players leave, up to 1h."`
	Force bool          `help:"Drain it even if no other gateway takes logins."`
}

func (c *adminDrain) Run(ctx context.Context, server *admin.Client) error {
	players, err := server.Drain(ctx, c.Over, c.Force)
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted: the gateway keeps the players that it has, and takes no more until `superserver admin resume`")
	case err == nil && c.Force:
		fmt.Printf("Drained; the players (%d) return as soon as a gateway takes logins.\n", players)
	case err == nil:
		fmt.Printf("Drained; the players (%d) return at other gateways.\n", players)
	}
	return err
}

type adminResume struct{}

func (adminResume) Run(ctx context.Context, server *admin.Client) error {
	err := server.Resume(ctx)
	if err == nil {
		fmt.Println("The gateway takes players again.")
	}
	return err
}

func wholeSeconds(seconds float64) time.Duration { return time.Duration(seconds) * time.Second }

// printRows prints a table whose cells can do nothing to a terminal.
func printRows(rows [][]any) error {
	table := newTable()
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable.Text(fmt.Sprint(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/bench"
)

type benchCommand struct {
	Scenario  string        `default:"town" enum:"town,crowd,npcs,sleepers,shop,bank,branches" help:"town: groups of 50 walk. crowd: all walk in one view. npcs, sleepers: a town among NPCs that walk, or only wait. shop: all buy without pause. bank, branches: all pay into one shared object, from one zone or from eight."`
	Transport string        `default:"udp" enum:"udp,websocket" help:"udp: datagrams and the feed. websocket: one WebSocket over TLS for each player."`
	Players   int           `placeholder:"N" help:"How many log in (default: 1000 in town, 500 in crowd, shop and bank, 200 in the others)."`
	Walking   []int         `placeholder:"N" help:"How many of them are active (default: all). Several numbers make one phase each."`
	NPCs      int           `name:"npcs" default:"10000" help:"How many NPCs, where the scenario has them."`
	Seconds   float64       `default:"10" help:"How long to measure."`
	RoundTrip time.Duration `placeholder:"120ms" help:"Play through a relay that adds this round trip."`
	JSON      bool          `name:"json" help:"Print the figures as JSON, one line to a phase."`

	Pin      bool   `group:"With a server of its own" help:"Keep the server on one core, with all its processes, and the generator on another."`
	Database string `group:"With a server of its own" placeholder:"URL" help:"A scratch database (default: a temporary SQLite one)."`
	Gateways int    `group:"With a server of its own" placeholder:"N" help:"Repeat the run on a manager and N gateways, and compare that with serve. It needs nats-server on the PATH."`

	Server     string `group:"With a running server" placeholder:"URL" help:"Its login. The accounts bench-0, bench-1, … are made there, and stay."`
	Admin      string `group:"With a running server" default:"http://127.0.0.1:9734" help:"Its admin port."`
	Data       string `group:"With a running server" default:"data" help:"A folder with its admin.token, and its ca.pem if it has a private CA."`
	WriteWorld string `group:"With a running server" placeholder:"DIR" help:"Only write the world that the scenario needs, to serve there."`
}

func withScheme(scheme, url string) string {
	if url != "" && !strings.Contains(url, "://") {
		url = scheme + "://" + url
	}
	return strings.TrimSuffix(url, "/")
}

func (c *benchCommand) config() (cfg bench.Config, err error) {
	cfg = bench.Config{
		Scenario: c.Scenario, Transport: c.Transport, Players: c.Players, Walking: c.Walking, NPCs: c.NPCs, RoundTrip: c.RoundTrip,
		Duration: time.Duration(c.Seconds * float64(time.Second)), Pin: c.Pin, Gateways: c.Gateways, Database: c.Database,
		Server: withScheme("https", c.Server), Admin: withScheme("http", c.Admin),
	}
	if err := cfg.Check(); err != nil {
		return cfg, misuse(err.Error())
	}
	if c.Server == "" {
		cfg.Executable, err = os.Executable()
		return cfg, err
	}
	if _, err := os.Stat(filepath.Join(c.Data, "ca.pem")); err == nil {
		cfg.CAFile = filepath.Join(c.Data, "ca.pem")
	}
	if cfg.AdminToken, err = admin.ReadToken(c.Data); err != nil {
		return cfg, fmt.Errorf("%w: give the server's data folder with --data DIR", err)
	}
	return cfg, nil
}

func (c *benchCommand) Run(ctx context.Context) error {
	if c.WriteWorld != "" {
		return bench.WriteWorld(c.WriteWorld, c.Scenario)
	}
	cfg, err := c.config()
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		cfg.Progress = func(line string) { fmt.Fprintf(os.Stderr, "\r%-60s\r", line) }
	}
	reports, err := bench.Run(ctx, cfg)
	if cfg.Progress != nil {
		cfg.Progress("")
	}
	for _, report := range reports {
		if !c.JSON {
			report.Print(os.Stdout)
		} else if err := json.NewEncoder(os.Stdout).Encode(report); err != nil {
			return err
		}
	}
	return err
}

package admin

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

// Status is the state of the process that was asked, and of its world.
type Status struct {
	Role     string    `json:"role"`           // "serve", "gateway", "manager" or "standby"
	Name     string    `json:"name,omitempty"` // in a cluster
	Version  string    `json:"version"`
	Time     time.Time `json:"time"`
	Uptime   float64   `json:"uptime_seconds"`
	Problem  string    `json:"problem"` // why /readyz fails, or the manager tells nothing; else empty
	Database string    `json:"database"`
	World
}

// World is what the manager knows. Its totals count from the start of the manager, or of each gateway.
type World struct {
	Started  time.Time `json:"started,omitzero"`   // zero while no manager answers
	Manager  string    `json:"manager,omitempty"`  // in a cluster
	Gateways []Gateway `json:"gateways,omitempty"` // in a cluster
	Zones    []Zone    `json:"zones"`              // one for each map
	Jobs     []Job     `json:"jobs,omitempty"`
	Warnings []string  `json:"warnings,omitempty"` // problems that leave it ready
	Traffic            // of all gateways, with the first of their certificates to expire

	Events       uint64 `json:"events"`
	Commits      uint64 `json:"commits"`
	ScriptErrors uint64 `json:"script_errors"`
}

// Traffic is what gateways know.
type Traffic struct {
	CertificateExpiry time.Time `json:"certificate_expiry,omitzero"`
	Sessions          int       `json:"sessions"`
	BytesIn           uint64    `json:"bytes_in"`
	BytesOut          uint64    `json:"bytes_out"`
}

// Gateway is one gateway's part of a Status.
type Gateway struct {
	Name    string    `json:"name"`
	Version string    `json:"version"`
	Started time.Time `json:"started,omitzero"` // zero if it does not answer
	Problem string    `json:"problem"`          // why it takes no players; empty if it does
	Traffic
}

// Zone is one zone, or in a Status the sum of a map's instances.
type Zone struct {
	Name        string  `json:"name"`
	Players     int     `json:"players"`
	NPCs        int     `json:"npcs"`
	Tasks       int     `json:"tasks"`
	Queued      int     `json:"queued"`
	Held        int     `json:"held"`
	Ticks       uint64  `json:"ticks"`
	TickSeconds float64 `json:"tick_seconds"`        // what they took together
	Instances   *int    `json:"instances,omitempty"` // of a map that runs as instances
}

func zoneOf(z oversee.ZoneStats) Zone {
	return Zone{z.Name, z.Players, z.NPCs, z.Tasks, z.Queued, z.Held, z.Ticks, z.TickTime.Seconds(), nil}
}

// Job sums up the stored jobs of one name.
type Job struct {
	Name    string `json:"name"`
	Stored  int    `json:"stored"`
	Failing int    `json:"failing"`
	Error   string `json:"error"` // the error of one failing job
}

func (s *Server) status(r *http.Request) (Status, error) {
	status := Status{Role: "standby", Version: s.cfg.Version, Time: time.Now(), Uptime: time.Since(s.started).Seconds(), Database: s.cfg.Store.String()}
	m := s.cfg.Manager()
	switch {
	case s.cfg.Node == nil:
		status.Role = "serve"
	case s.cfg.Gateway != nil:
		status.Role = "gateway"
	case m != nil:
		status.Role = "manager"
	}
	if s.cfg.Node != nil {
		status.Name = s.cfg.Node.Name()
	}
	var unknown error
	if m != nil {
		status.World, _ = s.world(m, r) // which cannot fail
	} else if status.World, unknown = s.askWorld(r.Context()); unknown != nil {
		status.Zones = []Zone{}
	}
	if err := cmp.Or(s.ready(r.Context()), unknown); err != nil {
		status.Problem = err.Error()
	}
	return status, nil
}

// askWorld is for a process of a cluster that does not run the world.
func (s *Server) askWorld(ctx context.Context) (World, error) {
	ctx, cancel := context.WithTimeout(ctx, forwardTimeout)
	defer cancel()
	return call[World](ctx, s.cfg.Node.AskManager, worldPath, nil)
}

func (s *Server) world(m oversee.World, r *http.Request) (World, error) {
	stats := m.Stats()
	world := World{Started: stats.Started, Warnings: stats.Warnings(), Events: stats.Events, Commits: stats.Commits.Count, ScriptErrors: stats.ScriptErrors}
	for _, z := range stats.ByMap() {
		zone := zoneOf(z.ZoneStats)
		if z.Instanced != nil {
			zone.Instances = &z.Instanced.Instances
		}
		world.Zones = append(world.Zones, zone)
	}
	for _, name := range slices.Sorted(maps.Keys(stats.Jobs)) {
		job := stats.Jobs[name]
		world.Jobs = append(world.Jobs, Job{name, job.Stored, job.Failing, job.Error})
	}
	for _, reply := range askGateways(r.Context(), s, gatewayPath, s.gateway, struct{}{}) {
		g := reply.value
		if g.Name = reply.gateway; reply.err != nil {
			g.Problem = reply.err.Error()
		} else if world.CertificateExpiry.IsZero() || g.CertificateExpiry.Before(world.CertificateExpiry) {
			world.CertificateExpiry = g.CertificateExpiry
		}
		world.Sessions, world.BytesIn, world.BytesOut = world.Sessions+g.Sessions, world.BytesIn+g.BytesIn, world.BytesOut+g.BytesOut
		if s.cfg.Node != nil {
			world.Gateways = append(world.Gateways, g)
		}
	}
	if s.cfg.Node != nil {
		world.Manager = s.cfg.Node.Name()
	}
	return world, nil
}

func (s *Server) gateway(context.Context, struct{}) (Gateway, error) {
	stats := s.cfg.Gateway.Stats()
	g := Gateway{Version: s.cfg.Version, Started: s.started, Traffic: Traffic{
		s.cfg.Certificate.Expiry(), stats.Sessions, stats.DatagramBytesIn, stats.DatagramBytesOut + stats.FeedBytesOut,
	}}
	if err := s.cfg.Closed(); err != nil {
		g.Problem = err.Error()
	}
	return g, nil
}

package admin

import (
	"net/http"
	"time"
)

// Status is the server's state. Its totals count from the start.
type Status struct {
	Version           string    `json:"version"`
	Uptime            float64   `json:"uptime_seconds"`
	Problem           string    `json:"problem"` // why /readyz fails; empty if it does not
	Database          string    `json:"database"`
	CertificateExpiry time.Time `json:"certificate_expiry"`
	Sessions          int       `json:"sessions"`
	Zones             []Zone    `json:"zones"`

	Events       uint64 `json:"events"`
	Commits      uint64 `json:"commits"`
	ScriptErrors uint64 `json:"script_errors"`
	BytesIn      uint64 `json:"bytes_in"`
	BytesOut     uint64 `json:"bytes_out"`
}

// Zone is one zone's part of a Status.
type Zone struct {
	Name        string  `json:"name"`
	Players     int     `json:"players"`
	NPCs        int     `json:"npcs"`
	Tasks       int     `json:"tasks"`
	Queued      int     `json:"queued"`
	Held        int     `json:"held"`
	Ticks       uint64  `json:"ticks"`
	TickSeconds float64 `json:"tick_seconds"` // what they took together
}

func (s *Server) status(r *http.Request) (Status, error) {
	problem := ""
	if err := s.ready(r.Context()); err != nil {
		problem = err.Error()
	}
	g, m := s.cfg.Gateway.Stats(), s.cfg.Manager.Stats()
	status := Status{
		Version: s.version, Uptime: time.Since(s.started).Seconds(), Problem: problem,
		Database: s.cfg.Store.String(), CertificateExpiry: s.cfg.CertificateExpiry(), Sessions: g.Sessions,
		Events: m.Events, Commits: m.Commits.Count, ScriptErrors: m.ScriptErrors,
		BytesIn: g.DatagramBytesIn, BytesOut: g.DatagramBytesOut + g.FeedBytesOut,
	}
	for _, z := range m.Zones {
		status.Zones = append(status.Zones, Zone{z.Name, z.Players, z.NPCs, z.Tasks, z.Queued, z.Held, z.Ticks, z.TickTime.Seconds()})
	}
	return status, nil
}

type scriptError struct {
	Where     string    `json:"where"`
	Zone      string    `json:"zone"`
	In        string    `json:"in"`
	Message   string    `json:"message"`
	Traceback string    `json:"traceback"`
	At        time.Time `json:"at"`
	Count     uint64    `json:"count"`
}

func (s *Server) scriptErrors(*http.Request) (map[string][]scriptError, error) {
	list := []scriptError{}
	for _, e := range s.cfg.Manager.ScriptErrors() {
		list = append(list, scriptError(e))
	}
	return map[string][]scriptError{"errors": list}, nil
}

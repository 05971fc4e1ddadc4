package proctest

import (
	"path/filepath"
	"testing"
)

// Cluster starts gateways and managers that share a database, a NATS and a data
// folder, and so one development CA and one admin token.
type Cluster struct {
	NATS *NATS
	// Flags are given to both roles, after --database and --nats.
	Flags []string

	t              testing.TB
	data, database string
}

// NewCluster starts NATS alone.
func NewCluster(t testing.TB, database string) *Cluster {
	t.Helper()
	return &Cluster{NATS: StartNATS(t, ""), t: t, data: filepath.Join(t.TempDir(), "data"), database: database}
}

// NewServer describes a gateway or a manager, and does not start it.
func (c *Cluster) NewServer(command string, flags ...string) *Server {
	s := NewServer(c.t, "--database", c.database, "--nats", c.NATS.URL())
	s.Command, s.Data, s.Flags = command, c.data, append(append(s.Flags, c.Flags...), flags...)
	return s
}

// Manager starts a manager, which either runs the world or stands by.
func (c *Cluster) Manager(flags ...string) *Server {
	c.t.Helper()
	s := c.NewServer("manager", flags...)
	s.Start()
	return s
}

// Gateway starts a gateway, and waits until it has joined a manager.
func (c *Cluster) Gateway(flags ...string) *Server {
	c.t.Helper()
	s := c.NewServer("gateway", flags...)
	s.Start()
	s.AwaitLog("joined the manager", 1)
	return s
}

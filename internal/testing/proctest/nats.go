package proctest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// NATS is a real nats-server on loopback, through any number of restarts.
type NATS struct {
	*Process // the latest
	Address  string

	t             testing.TB
	program, file string
}

// StartNATS starts a nats-server with a configuration file's text, which may be empty.
func StartNATS(t testing.TB, configuration string) *NATS {
	t.Helper()
	n := &NATS{t: t, program: testtool.Need(t, "nats-server", "apt-get install nats-server"), file: filepath.Join(t.TempDir(), "nats.conf")}
	n.Configure(configuration)
	n.Start()
	return n
}

// Configure replaces the configuration file's text. A server that runs reloads it.
func (n *NATS) Configure(configuration string) {
	n.t.Helper()
	if err := os.WriteFile(n.file, []byte(configuration+"\n"), 0o600); err != nil {
		n.t.Fatal(err)
	}
	if n.Process != nil && !n.Exited() {
		const reloaded = "Reloaded server configuration"
		before := strings.Count(n.Stderr(), reloaded)
		n.Signal(syscall.SIGHUP)
		n.AwaitLog(reloaded, before+1)
	}
}

// Start starts the server, on its earlier port if it ran before.
func (n *NATS) Start() {
	n.t.Helper()
	first := n.Process == nil
	servertest.Eventually(n.t, "nats-server has its port", func() bool {
		if first {
			n.Address = fmt.Sprint("127.0.0.1:", randomPort())
		}
		host, port, _ := strings.Cut(n.Address, ":")
		n.Process = Command{Program: n.program, Args: []string{"--config", n.file, "--addr", host, "--port", port}}.Start(n.t)
		ready := func() bool { return strings.Contains(n.Stderr(), "Server is ready") }
		servertest.Eventually(n.t, "nats-server starts or ends", func() bool { return ready() || n.Exited() })
		if !ready() && !strings.Contains(n.Stderr(), "address already in use") {
			n.t.Fatalf("nats-server did not start: %s", n.Stderr())
		}
		return ready()
	})
}

// URL is how a client without TLS or credentials reaches it.
func (n *NATS) URL() string { return "nats://" + n.Address }

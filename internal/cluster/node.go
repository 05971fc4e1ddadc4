// Package cluster joins gateways and a manager that are separate processes. It
// carries their links, and the admin port's questions, over NATS.
//
// It discovers and elects nothing. The database's lease names the manager, and
// that name is the subject on which the manager listens. A Node's methods may
// be called from any goroutine.
package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
)

// Config describes a process's part in a cluster. Only CAFile may be empty.
type Config struct {
	URL    string // of NATS; several are separated by commas
	CAFile string // that NATS's certificate is checked against, in place of the system's
	Name   string // this process, as others log it
	Build  string // its version, for the message that refuses a link

	// Holder reads from the database who holds its lease.
	Holder func(context.Context) (store.Holder, error)
	// Answer answers another process's question.
	Answer func(ctx context.Context, question []byte) []byte
	Log    *slog.Logger
}

// Node is a process's connection to NATS.
type Node struct {
	cfg        Config
	servers    servers
	version    int // of the link
	queueLimit int // for each link
	timing     timing
	counters   counters

	conn      atomic.Pointer[nats.Conn] // the latest; see redial
	closed    chan struct{}             // says that conn has closed for good
	failures  failures
	holder    atomic.Pointer[store.Holder] // as last read
	awaySince atomic.Pointer[time.Time]    // nil while NATS is connected
	complaint atomic.Pointer[string]       // the last error of NATS's that was logged
	expiry    atomic.Pointer[time.Time]    // of NATS's certificate
	hub       atomic.Pointer[Hub]

	ctx    context.Context // ends with Close
	stop   context.CancelFunc
	asking chan struct{} // a place for each question being answered
	mu     sync.Mutex    // orders the start of work and Close
	work   sync.WaitGroup
}

// Connect fails if NATS cannot be reached now. Later it reconnects without end.
func Connect(cfg Config) (*Node, error) {
	servers, err := parseServers(cfg.URL, cfg.CAFile != "")
	if err != nil {
		return nil, err
	}
	n := &Node{
		cfg: cfg, servers: servers, version: link.Version, queueLimit: maxQueued, timing: defaultTiming,
		closed: make(chan struct{}, 1), asking: make(chan struct{}, maxQuestions),
	}
	conn, err := n.connect()
	if err != nil {
		return nil, servers.explain(err)
	}
	n.conn.Store(conn)
	if !n.noteCertificate(conn) && !servers.local() {
		cfg.Log.Warn("the link to NATS is not encrypted, and carries all that players do: write its URL as tls://", "nats", servers.String())
	}
	n.ctx, n.stop = context.WithCancel(context.Background())
	n.background(n.redial)
	return n, nil
}

// Name is the Config's.
func (n *Node) Name() string { return n.cfg.Name }

// readHolder falls back on the last answer, since a lease cannot change hands
// while the database is away.
func (n *Node) readHolder(ctx context.Context) (store.Holder, error) {
	ctx, cancel := context.WithTimeout(ctx, n.timing.answer)
	defer cancel()
	holder, err := n.cfg.Holder(ctx)
	if err == nil {
		n.holder.Store(&holder)
		return holder, nil
	}
	if last := n.holder.Load(); last != nil {
		return *last, nil
	}
	return holder, fmt.Errorf("cannot read from the database who the manager is: %w", err)
}

// background runs work that Close waits for, and reports false after Close.
func (n *Node) background(work func()) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ctx.Err() != nil {
		return false
	}
	n.work.Go(work)
	return true
}

// Close breaks every link, after the batches already sent, and leaves NATS.
func (n *Node) Close() {
	n.mu.Lock()
	n.stop()
	n.mu.Unlock()
	n.work.Wait()
	n.conn.Load().Close() // which writes what it has buffered
}

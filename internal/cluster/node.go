// Package cluster joins gateways and a manager that are separate processes. It
// carries their links, and the admin port's questions, over NATS.
//
// It discovers and elects nothing. The database's lease names the manager, and
// that name is the subject on which the manager listens. A Node's methods may
// be called from any goroutine.
package cluster

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/certs"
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
	nats       *nats.Conn
	version    int // of the link
	queueLimit int // for each link
	timing     timing
	counters   counters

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
	n := &Node{cfg: cfg, version: link.Version, queueLimit: maxQueued, timing: defaultTiming, asking: make(chan struct{}, maxQuestions)}
	options := []nats.Option{
		nats.Name(cfg.Name), nats.CustomInboxPrefix(inboxPrefix), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause),
		// What waited out an outage would only arrive on a link that has broken.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(pingEvery), nats.MaxPingsOutstanding(maxPings),
		nats.FlusherTimeout(writeTimeout), nats.ReconnectOnFlusherError(),
		nats.DisconnectErrHandler(n.disconnected), nats.ReconnectHandler(n.reconnected),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { n.complain(err) }),
	}
	if cfg.CAFile != "" {
		options = append(options, nats.ClientTLSConfig(nil, func() (*x509.CertPool, error) { return certs.Pool(cfg.CAFile) }))
	}
	if n.nats, err = nats.Connect(servers.withSecrets(), options...); err != nil {
		return nil, servers.explain(err)
	}
	if !n.noteCertificate(n.nats) && !servers.local() {
		cfg.Log.Warn("the link to NATS is not encrypted, and carries all that players do: write its URL as tls://", "nats", servers.String())
	}
	n.ctx, n.stop = context.WithCancel(context.Background())
	return n, nil
}

func (n *Node) disconnected(_ *nats.Conn, err error) {
	since := time.Now()
	// A silent server was out of reach for as long as it took to notice.
	switch {
	case errors.Is(err, nats.ErrStaleConnection):
		since = since.Add(-maxPings * pingEvery)
	case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, net.ErrClosed): // the client closes a socket that took half a write
		since = since.Add(-writeTimeout)
	}
	if n.awaySince.CompareAndSwap(nil, &since) {
		n.cfg.Log.Warn("lost the connection to NATS; still trying", "error", err)
	}
}

func (n *Node) reconnected(c *nats.Conn) {
	n.awaySince.Store(nil)
	n.complaint.Store(nil)
	n.noteCertificate(c)
	n.cfg.Log.Info("NATS is back", "nats", c.ConnectedAddr())
}

// noteCertificate reports whether the connection has one.
func (n *Node) noteCertificate(c *nats.Conn) bool {
	state, err := c.TLSConnectionState()
	if err == nil {
		n.expiry.Store(&state.PeerCertificates[0].NotAfter)
	}
	return err == nil
}

// complain logs an error once, though each retry repeats it.
func (n *Node) complain(err error) {
	text := err.Error()
	if last := n.complaint.Swap(&text); last == nil || *last != text {
		n.cfg.Log.Error("NATS reports an error", "error", err)
	}
}

// Name is the Config's.
func (n *Node) Name() string { return n.cfg.Name }

// ErrAway is why nothing can be sent.
var ErrAway = errors.New("NATS cannot be reached")

// Away returns for how long NATS has been out of reach, and 0 while it is not.
func (n *Node) Away() time.Duration {
	if since := n.awaySince.Load(); since != nil {
		return max(time.Since(*since), 1)
	}
	return 0
}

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
	n.nats.Close() // which writes what it has buffered
}

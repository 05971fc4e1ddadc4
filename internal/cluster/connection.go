package cluster

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/pause"
)

// connect makes a connection that reconnects by itself after most errors.
func (n *Node) connect(more ...nats.Option) (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name(n.cfg.Name), nats.CustomInboxPrefix(inboxPrefix), nats.NoCallbacksAfterClientClose(),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause),
		// Buffer nothing during an outage: it would arrive on a link that has broken by then.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(pingEvery), nats.MaxPingsOutstanding(maxPings),
		nats.FlusherTimeout(writeTimeout), nats.ReconnectOnFlusherError(),
		nats.DisconnectErrHandler(n.disconnected), nats.ReconnectHandler(n.reconnected),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { n.reconnectFailed(err) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { n.complain(err) }),
		nats.ClosedHandler(n.closedForGood),
	}
	if n.cfg.CAFile != "" {
		options = append(options, nats.ClientTLSConfig(nil, func() (*x509.CertPool, error) { return certs.Pool(n.cfg.CAFile) }))
	}
	return nats.Connect(n.servers.withSecrets(), append(options, more...)...)
}

func (n *Node) closedForGood(c *nats.Conn) {
	n.disconnected(c, nil) // which the client does not call if a write failed at the same moment
	n.closed <- struct{}{} // never blocks, since redial empties the channel before it connects again
}

// redial replaces each connection that closes for good, until Close. The NATS
// client gives up when a server sends an error that it does not know, such as
// "Maximum Payload Violation". The old connection's links break at their next heartbeat.
func (n *Node) redial() {
	for {
		select {
		case <-n.ctx.Done():
			return
		case <-n.closed:
		}
		for pause.For(n.ctx, retryPause) {
			// While NATS is away, this returns a connection that is reconnecting.
			conn, err := n.connect(nats.RetryOnFailedConnect(true), nats.ConnectHandler(n.reconnected))
			if err == nil {
				n.conn.Store(conn)
				break
			}
			n.reconnectFailed(err)
		}
		if h := n.hub.Load(); h != nil {
			if err := h.listen(); err != nil {
				n.complain(err)
			}
		}
	}
}

// ErrAway is why nothing can be sent.
var ErrAway = errors.New("NATS cannot be reached")

// Away returns for how long NATS has been out of reach, and 0 while it is not.
func (n *Node) Away() time.Duration {
	if since := n.awaySince.Load(); since != nil {
		return max(time.Since(*since), 1)
	}
	return 0
}

func (n *Node) disconnected(c *nats.Conn, err error) {
	err = cmp.Or(err, c.LastError(), nats.ErrConnectionClosed) // a connection that closes for good passes no error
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
	n.failures.forget()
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

func (n *Node) reconnectFailed(err error) {
	if n.failures.isNew(err) {
		n.cfg.Log.Error("cannot reconnect to NATS; still trying", "error", n.servers.explain(err))
	}
}

// failures are the causes for which reconnecting has failed in this outage, so
// that each is logged once, also when several servers fail in turn.
type failures struct {
	mu     sync.Mutex
	causes []string
}

// isNew takes errors that differ only in their digits for one cause, since each
// try has another port and time.
func (f *failures) isNew(err error) bool {
	cause := strings.Join(strings.FieldsFunc(err.Error(), unicode.IsDigit), "")
	f.mu.Lock()
	defer f.mu.Unlock()
	if slices.Contains(f.causes, cause) {
		return false
	}
	f.causes = append(f.causes[max(len(f.causes)+1-maxFailures, 0):], cause)
	return true
}

func (f *failures) forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.causes = nil
}

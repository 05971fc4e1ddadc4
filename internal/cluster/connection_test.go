//go:build unix

package cluster_test

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/link/linktest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// A reload to smallPayloads tells no client of the new limit. NATS answers a
// message over it with violation, at which its client closes for good.
const (
	smallPayloads = "max_payload: 500\n"
	tooLarge      = 600
	violation     = "Maximum Payload Violation"
)

// provoke has NATS close the connection of a node that has no link. A link's
// heartbeat could fail first, and the client would then reconnect without the error.
func (r *rig) provoke(n *cluster.Node) {
	r.t.Helper()
	before := r.logged(violation)
	ctx, cancel := context.WithTimeout(r.t.Context(), servertest.Patience)
	defer cancel()
	if _, err := n.AskManager(ctx, make([]byte, tooLarge)); err == nil {
		r.t.Fatal("a question over the limit was answered")
	}
	r.awaitLogged(violation, before+1)
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withTLS is the configuration that serves a certificate of the folder.
func withTLS(dir, name string) string {
	return fmt.Sprintf("tls { cert_file: %q, key_file: %q }\n", filepath.Join(dir, name), filepath.Join(dir, "server-key.pem"))
}

// newTLSRig also returns a folder with ca.pem, server.pem, and expired.pem for the same key.
func newTLSRig(t *testing.T) (*rig, string) {
	dir := t.TempDir()
	pair, err := certs.Development(dir)
	noError(t, err)
	ca, err := tls.LoadX509KeyPair(filepath.Join(dir, "ca.pem"), filepath.Join(dir, "ca-key.pem"))
	noError(t, err)
	served, _ := pair.TLSConfig().GetCertificate(nil)
	expired := *served.Leaf
	expired.NotAfter = time.Now().Add(-time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, &expired, ca.Leaf, expired.PublicKey, ca.PrivateKey)
	noError(t, err)
	noError(t, os.WriteFile(filepath.Join(dir, "expired.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))

	r := newRig(t, withTLS(dir, "server.pem"))
	r.caFile = filepath.Join(dir, "ca.pem")
	return r, dir
}

func TestBothRolesRedialAConnectionThatNATSClosedForGood(t *testing.T) {
	r := newRig(t, "")
	r.answer = func(_ context.Context, question []byte) []byte { return question }
	gateway, manager := r.node("gateway"), r.node("manager")
	_, joins := r.hostJoins(manager)
	r.Configure(smallPayloads)
	r.provoke(manager)
	r.provoke(gateway)

	u := runUplink(t, gateway)
	u.awaitLink()
	if u.join(1); linktest.Next(t, joins) != 1 {
		t.Error("the manager got another join")
	}
	if answer, err := gateway.AskManager(t.Context(), []byte("echo")); string(answer) != "echo" {
		t.Errorf("the manager answered %q: %v", answer, err)
	}
	r.awaitLogged("NATS is back", 2)
	if gateway.Away() != 0 || manager.Away() != 0 {
		t.Errorf("NATS counts as away for %s and %s", gateway.Away(), manager.Away())
	}
}

func TestALinkWhoseConnectionNATSClosedIsMadeAgain(t *testing.T) {
	r := newRig(t, "")
	ends, joins := r.hostJoins(r.node("manager"))
	u := runUplink(t, r.node("gateway"))
	u.awaitLink()
	u.join(1)
	linktest.Next(t, joins)
	r.Configure(smallPayloads)

	linktest.Next(t, ends).Send(&link.Down{Closed: []link.Closed{{Text: strings.Repeat("x", tooLarge)}}})
	u.restarts(1)
	r.awaitLogged("lost the connection to NATS", 1)
	r.awaitLogged("joined the manager", 2)
	if u.join(2); linktest.Next(t, joins) != 2 {
		t.Error("the manager got another join")
	}
}

func TestARedialOutlastsWhatIsInItsWayAndAManagerMayStartMeanwhile(t *testing.T) {
	r, dir := newTLSRig(t)
	gateway, manager := r.node("gateway"), r.node("manager")
	r.holder.Store("earlier")
	r.Configure(smallPayloads + withTLS(dir, "expired.pem"))
	noError(t, os.Rename(r.caFile, r.caFile+".away"))
	r.provoke(manager)
	r.awaitLogged("--nats-ca FILE", 1)
	ends := r.host(manager, nil)

	noError(t, os.Rename(r.caFile+".away", r.caFile))
	r.awaitLogged("certificate has expired", 1)
	if manager.Away() == 0 {
		t.Error("NATS does not count as away")
	}
	r.Configure(withTLS(dir, "server.pem"))
	r.awaitLogged("NATS is back", 1)
	r.dial(gateway)
	linktest.Next(t, ends)
}

func TestEachCauseOfAFailedReconnectIsLoggedOnceInAnOutage(t *testing.T) {
	r, dir := newTLSRig(t)
	n := r.node("gateway")
	for outage := 1; outage <= 2; outage++ {
		r.Kill()
		r.awaitLogged("connection refused", outage)
		r.Configure(withTLS(dir, "expired.pem"))
		r.Start()
		r.awaitLogged("renew its certificate", outage)
		// The error holds the time, which these tries see change.
		r.AwaitLog("TLS handshake error", 6)
		if times := r.logged("certificate has expired"); times != outage {
			t.Errorf("in %d outages the expiry was logged %d times", outage, times)
		}
		r.Configure(withTLS(dir, "server.pem"))
		servertest.Eventually(t, "NATS is back", func() bool { return n.Away() == 0 })
	}
}

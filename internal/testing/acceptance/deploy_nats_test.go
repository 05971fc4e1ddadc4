//go:build unix

package acceptance_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/superserver/superserver/certs"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// natsSecret is in every password, beside characters that a URL would misread.
const natsSecret = "hunter2"

func natsPassword(user string) string { return user + " @,/%41:#?" + natsSecret }

// packaged is a folder that stands for /etc/nats and /etc/superserver.
type packaged struct {
	t             *testing.T
	dir, database string
}

func newPackaged(t *testing.T) packaged {
	p := packaged{t, t.TempDir(), testdb.SQLite(t)}
	_, err := certs.Development(p.dir)
	noError(t, err)
	noError(t, os.Link(p.in("ca.pem"), p.in("nats-ca.pem")))
	noError(t, os.Mkdir(p.in("secrets"), 0o700))
	p.write("passwords.conf", fmt.Sprintf("GATEWAY_PASSWORD: %q\nMANAGER_PASSWORD: %q\n", natsPassword("gateway"), natsPassword("manager")))
	for _, user := range []string{"gateway", "manager"} {
		p.write("secrets/nats-"+user+"-password", natsPassword(user)+"\n")
	}
	return p
}

func (p packaged) in(name string) string { return filepath.Join(p.dir, name) }

func (p packaged) write(name, text string) {
	noError(p.t, os.WriteFile(p.in(name), []byte(text), 0o600))
}

// install copies a file of deploy/, with edits given as old, new, and returns its path.
func (p packaged) install(name string, edits ...string) string {
	content, err := os.ReadFile("../../../deploy/" + name)
	noError(p.t, err)
	for i := 0; i < len(edits); i += 2 {
		mentions(p.t, string(content), edits[i])
	}
	p.write(filepath.Base(name), strings.NewReplacer(edits...).Replace(string(content)))
	return p.in(filepath.Base(name))
}

// startNATS runs a configuration, and returns the free port that it took for clients.
func (p packaged) startNATS(file string) (broker *proctest.Process, address string) {
	program := testtool.Need(p.t, "nats-server", "apt-get install nats-server")
	broker = proctest.Command{Program: program, Args: []string{"--config", file, "--port", "-1"}, Dir: p.dir}.Start(p.t)
	return broker, p.listening(broker, "client")
}

func (p packaged) listening(broker *proctest.Process, kind string) string {
	var found []string
	servertest.Eventually(p.t, "nats-server listens or ends", func() bool {
		found = regexp.MustCompile(kind + ` connections on (\S+)\n`).FindStringSubmatch(broker.Stderr())
		return found != nil || broker.Exited()
	})
	if found == nil {
		p.t.Fatal("nats-server refused its configuration")
	}
	return found[1]
}

// role describes a gateway or a manager that has the packaged settings, but for NATS's addresses.
func (p packaged) role(role string, addresses []string, edits ...string) *proctest.Server {
	user := "tls://" + role + "@"
	file := p.install(role+".toml", append(edits, user+"localhost:9730", user+strings.Join(addresses, ","+user))...)
	s := proctest.NewServer(p.t, "--config", file, "--database", p.database)
	s.Command, s.Data = role, p.in("data")
	return s
}

// walkThrough starts a gateway, and has a player walk there.
func walkThrough(t *testing.T, gateway *proctest.Server) {
	t.Helper()
	gateway.Start()
	gateway.AwaitLog("joined the manager", 1)
	ana := servertest.Join(t, gateway.ClientConfig("ana"))
	at := ana.Position()
	ana.Walk(at.X+0.5, at.Y)
}

func TestPackagedNATSAllowsBothRolesAllThatTheyDo(t *testing.T) {
	t.Parallel()
	p := newPackaged(t)
	broker, address := p.startNATS(p.install("nats/nats.conf"))
	manager, standby, gateway := p.role("manager", []string{address}), p.role("manager", []string{address}), p.role("gateway", []string{address})
	manager.Start()
	standby.Start()
	walkThrough(t, gateway)
	for _, s := range []*proctest.Server{gateway, standby} { // each asks the manager, which asks the gateway
		mentions(t, succeeds(t, proctest.Command{Args: []string{"admin", "--admin", s.Admin, "--data", s.Data, "players"}}), "ana")
	}
	manager.Stop()
	gateway.AwaitLog("joined the manager", 2)
	for _, process := range []*proctest.Process{broker, manager.Process, standby.Process, gateway.Process} {
		if said := process.Stdout() + process.Stderr(); strings.Contains(said, "Violation") || strings.Contains(said, natsSecret) {
			t.Errorf("a log shows a refusal or a password:\n%s", said)
		}
	}
}

func TestPackagedNATSKeepsEachRoleToItsOwnSubjects(t *testing.T) {
	t.Parallel()
	p := newPackaged(t)
	broker, address := p.startNATS(p.install("nats/nats.conf"))
	for user, others := range map[string][]struct{ publish, subscribe string }{
		"gateway": {{"superserver.link.A.down", "superserver.link.A.up"}, {"superserver.link.A.ask", "superserver.manager.A.hello"}, {"mail", ">"}},
		"manager": {{"superserver.link.B.up", "superserver.link.B.down"}, {"news", "news"}},
	} {
		conn, err := nats.Connect("tls://"+address, nats.UserInfo(user, natsPassword(user)), nats.RootCAs(p.in("ca.pem")),
			nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
		noError(t, err)
		defer conn.Close()
		for _, other := range others {
			noError(t, conn.Publish(other.publish, nil))
			_, err := conn.SubscribeSync(other.subscribe)
			noError(t, err)
			broker.AwaitLog(fmt.Sprintf("Publish Violation - User %q, Subject %q", user, other.publish), 1)
			broker.AwaitLog(fmt.Sprintf("Subscription Violation - User %q, Subject %q", user, other.subscribe), 1)
		}
	}
}

func TestMistakeInJoiningNATSIsOneLineWithNoSecret(t *testing.T) {
	t.Parallel()
	p := newPackaged(t)
	_, address := p.startNATS(p.install("nats/nats.conf"))
	const ca = `nats_ca = "nats-ca.pem"`
	for name, mistake := range map[string]struct {
		address string
		edits   []string
		says    string
	}{
		"wrong password":   {address, []string{"nats-gateway-password", "nats-manager-password"}, "check the user in --nats and the password"},
		"no password":      {address, []string{"nats_password_file", "#"}, "check the user in --nats and the password"},
		"no CA":            {address, []string{ca, ""}, "give the CA of its certificate"},
		"missing CA":       {address, []string{"nats-ca.pem", "lost.pem"}, "lost.pem"},
		"plain-text URL":   {address, []string{ca, "", "tls://gateway@localhost:9730", "nats://gateway@" + address}, "give the CA of its certificate"},
		"NATS without TLS": {proctest.StartNATS(t, "").Address, nil, "give nats-server a certificate"},
	} {
		gateway := p.role("gateway", []string{mistake.address}, mistake.edits...)
		if gateway.TryStart() {
			t.Fatalf("%s: the gateway started", name)
		}
		result := gateway.Wait()
		failsInOneLine(t, result, 1, mistake.address, mistake.says)
		if strings.Contains(result.Stdout+result.Stderr, natsSecret) {
			t.Errorf("%s: the password was printed", name)
		}
	}

	// Gateways and managers change to TLS whenever NATS asks, so a raw connection has to try plain text.
	conn, err := net.Dial("tcp", address)
	noError(t, err)
	defer conn.Close()
	noError(t, conn.SetDeadline(time.Now().Add(servertest.Patience)))
	_, err = fmt.Fprintf(conn, "CONNECT {\"user\":\"gateway\",\"pass\":%q}\r\nPING\r\n", natsPassword("gateway"))
	noError(t, err)
	if answer, err := io.ReadAll(conn); os.IsTimeout(err) || strings.Contains(string(answer), "PONG") {
		t.Errorf("NATS kept a client that speaks plain text, and said %q", answer)
	}
}

func TestPackagedNATSClusterCarriesOnWithoutOneOfThree(t *testing.T) {
	t.Parallel()
	p := newPackaged(t)
	file := p.install("nats/nats.conf", `#include "cluster.conf"`, `include "cluster.conf"`)
	var brokers []*proctest.Process
	var addresses, routes []string
	for range 3 {
		p.install("nats/cluster.conf", `"10.0.0.1:6222"`, `"127.0.0.1:-1"`,
			`"nats://10.0.0.1:6222", "nats://10.0.0.2:6222", "nats://10.0.0.3:6222"`, strings.Join(routes, ","))
		broker, address := p.startNATS(file)
		brokers, addresses = append(brokers, broker), append(addresses, address)
		routes = append(routes, `"nats://`+p.listening(broker, "route")+`"`)
	}
	p.role("manager", addresses[1:2]).Start()
	brokers[0].Kill()
	walkThrough(t, p.role("gateway", []string{addresses[0], addresses[2]}))
}

//go:build unix

package acceptance_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
)

const passwordVariable = "SUPERSERVER_PASSWORD=" + servertest.Password

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func failsInOneLine(t *testing.T, result proctest.Result, status int, parts ...string) {
	t.Helper()
	if result.Status != status || strings.Count(result.Stderr, "\n") != 1 || !strings.HasPrefix(result.Stderr, "superserver: ") {
		t.Errorf("want the status %d and one line, got %d and:\n%s", status, result.Status, result.Stderr)
	}
	mentions(t, result.Stderr, parts...)
}

func succeeds(t *testing.T, command proctest.Command) (stdout string) {
	t.Helper()
	result := command.Run(t)
	if result.Status != 0 {
		t.Fatalf("%v ended with %d", command.Args, result.Status)
	}
	return result.Stdout
}

func TestServeNeedsNoConfigurationAndPrintsAJoinCommandThatWorks(t *testing.T) {
	t.Parallel()
	serve := proctest.Command{Args: []string{"serve"}, Dir: t.TempDir()}
	p := serve.Start(t)
	if p.Serving() {
		mentions(t, p.Stdout(), "https://127.0.0.1:9733", "udp 127.0.0.1:9731", "tcp 127.0.0.1:9732", "http://127.0.0.1:9734")
	} else { // a developer's own server may be running
		failsInOneLine(t, p.Wait(), 1, "127.0.0.1:973", "already in use")
		for _, port := range []string{"LOGIN", "EVENTS", "FEED", "ADMIN"} {
			serve.Env = append(serve.Env, "SUPERSERVER_"+port+"=127.0.0.1:0")
		}
		if p = serve.Start(t); !p.Serving() {
			t.Fatal("the server did not start")
		}
	}
	_, join, _ := strings.Cut(p.Stdout(), proctest.Binary(t)+" play ")
	join, _, _ = strings.Cut(join, "\n")
	played := succeeds(t, proctest.Command{
		Args: strings.Fields("play --json " + join), Dir: serve.Dir, Env: []string{passwordVariable}, Stdin: `{"event":"talk","text":"hello"}` + "\n",
	})
	mentions(t, played, `"type":"welcome"`, `"event":"talk","ok":true`)
	failsInOneLine(t, proctest.Command{Args: strings.Fields("play " + join), Dir: serve.Dir, Env: []string{passwordVariable}}.Run(t), 2, "--json")
	if runtime.GOOS == "linux" { // where this variable stands for the system's CAs
		succeeds(t, proctest.Command{
			Args: strings.Fields("play --json " + strings.Replace(join, "--ca data/ca.pem", "", 1)), Dir: serve.Dir,
			Env: []string{passwordVariable, "SSL_CERT_FILE=data/ca.pem"},
		})
	}
	p.Stop()

	// A secret is its owner's alone; the CA's certificate is there to be handed out.
	files, err := filepath.Glob(filepath.Join(serve.Dir, "data", "*"))
	noError(t, err)
	mentions(t, strings.Join(files, "\n"), "superserver.db", "admin.token", "ca.pem")
	for _, file := range files {
		info, err := os.Stat(file)
		noError(t, err)
		content, _ := os.ReadFile(file)
		public := strings.HasSuffix(file, ".pem") && !strings.Contains(string(content), "PRIVATE KEY")
		if info.Mode().Perm()&0o077 != 0 && !public {
			t.Errorf("%s has the mode %s", file, info.Mode())
		}
	}
}

func TestTerminateSavesPositionsAndPlayersReturn(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		b := openBank(t, url, 2, "")
		stop := b.flow("trade", b.traders...)
		b.awaitPayments(20)
		p := enrol(t, b.Server, "walker").join(t, b.Server)
		p.Walk(18, 15)
		b.Stop()
		if closed := servertest.Await[client.Closed](p, nil); closed.Reason != "restart" || closed.Final {
			t.Fatalf("the session ended as %+v", closed)
		}
		b.Start()
		if at := servertest.Await[client.Welcome](p, nil).Self.Position; at.X != 18 || at.Y != 15 {
			t.Errorf("the walker is back at %+v", at)
		}
		b.awaitReturn()
		stop()
		if n := b.auditLive(); n.unknownStored > 0 {
			t.Errorf("trades were stored whose players were never told: %+v", n)
		}
		expectNoFaults(b.t, b.Server)
	})
}

func TestTerminateEndsWhileTheDatabaseIsSilent(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, url string) {
		served, silence := url, func() func() { return blockCommits(t, url) }
		if !strings.HasPrefix(url, "sqlite:") {
			proxy := testdb.NewProxy(t, url)
			served, silence = proxy.URL(), func() func() {
				proxy.Stall()
				return proxy.Resume
			}
		}
		b := openBank(t, served, 2, "")
		stop := b.flow("trade", b.traders...)
		b.awaitPayments(20)
		resume := silence()
		told := time.Now()
		b.Signal(syscall.SIGTERM)
		awaitReadiness(t, b.Server, http.StatusServiceUnavailable)
		if result := b.Wait(); result.Status != 0 {
			t.Fatalf("the status is %d", result.Status)
		}
		t.Logf("it ended after %s", time.Since(told).Round(time.Millisecond))
		mentions(t, b.Stderr(), "stopping before the database answered")
		b.dropClients()
		stop()
		resume()
		b.Start()
		b.audit()
	})
}

func TestReloadSwapsScriptsAndKeepsThemAfterAMistake(t *testing.T) {
	t.Parallel()
	version := func(n int) string {
		return fmt.Sprintf(`event "version" { run = function() return { n = %d } end }`, n)
	}
	for _, how := range []string{"SIGHUP", "--watch"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			world := proctest.World(t, map[string]string{"rules/version.lua": version(1)})
			s := proctest.NewServer(t, "--world", world)
			if how == "--watch" {
				s.Flags = append(s.Flags, how)
			}
			s.Start()
			p := enrol(t, s, "ana").join(t, s)
			save := func(source string) { // by renaming, so that no reload meets half a file
				draft := filepath.Join(t.TempDir(), "draft")
				noError(t, os.WriteFile(draft, []byte(source), 0o600))
				noError(t, os.Rename(draft, filepath.Join(world, "rules", "version.lua")))
				if how == "SIGHUP" {
					s.Signal(syscall.SIGHUP)
				}
			}
			save(version(2))
			servertest.Eventually(t, "the new script runs", func() bool { return p.Do("version", nil) == `{"n":2}` })
			save("\nif then")
			s.AwaitLog("reload failed", 1)
			mentions(t, s.Stderr(), "rules/version.lua:2")
			if got := p.Do("version", nil); got != `{"n":2}` || p.Stats().Sessions != 1 {
				t.Errorf("after a failed reload: %s, in session %d", got, p.Stats().Sessions)
			}
			s.Stop()
		})
	}
}

func TestAWatchedSaveIsCheckedForMistakesThatStillLoad(t *testing.T) {
	t.Parallel()
	const script = "event \"who\" { run = function(player)\n return %s.name end }"
	world := proctest.World(t, map[string]string{"who.lua": fmt.Sprintf(script, "player")})
	s := proctest.Serve(t, "--world", world, "--watch")
	noError(t, os.WriteFile(filepath.Join(world, "who.lua"), fmt.Appendf(nil, script, "playr"), 0o600))
	s.AwaitLog("the scripts in use have a mistake", 1)
	mentions(t, s.Stderr(), "who.lua:2", "playr")
	s.Stop()
}

func TestFailedStartSaysWhatToDoInOneLine(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	t.Cleanup(func() { taken.Close() })
	takenUDP, err := net.ListenPacket("udp", "127.0.0.1:0")
	noError(t, err)
	t.Cleanup(func() { takenUDP.Close() })
	missing := filepath.Join(t.TempDir(), "missing")
	down := testdb.NewProxy(t, "mysql://game:hunter2secret@"+taken.Addr().String()+"/world")
	down.Down()
	for name, c := range map[string]struct{ flags, says []string }{
		"TCP port in use":        {[]string{"--feed", taken.Addr().String()}, []string{"already in use", "--feed"}},
		"UDP port in use":        {[]string{"--events", takenUDP.LocalAddr().String()}, []string{"already in use", "--events"}},
		"database hangs up":      {[]string{"--database", down.URL()}, []string{"127.0.0.1:", "check"}},
		"database not listening": {[]string{"--database", "mysql://game:hunter2secret@/world?socket=" + missing}, []string{missing, "check"}},
		"database URL malformed": {[]string{"--database", "postgres://game:hunter2secret@localhost/world"}, []string{"write mysql://"}},
		"Lua syntax error":       {[]string{"--world", proctest.World(t, map[string]string{"shop.lua": "\n\nif then"})}, []string{"shop.lua:3", "mend"}},
		"Lua error at load":      {[]string{"--world", proctest.World(t, map[string]string{"shop.lua": "\nevnt 'buy'"})}, []string{"shop.lua:2"}},
		"missing world":          {[]string{"--world", missing}, []string{missing, "superserver new"}},
		"missing certificate":    {[]string{"--tls-cert", missing, "--tls-key", missing}, []string{missing}},
	} {
		t.Run(name, func(t *testing.T) {
			command := proctest.Command{Args: append([]string{"serve"}, c.flags...)}
			for _, port := range []string{"LOGIN", "EVENTS", "FEED", "ADMIN"} {
				command.Env = append(command.Env, "SUPERSERVER_"+port+"=127.0.0.1:0")
			}
			result := command.Run(t)
			failsInOneLine(t, result, 1, c.says...)
			if strings.Contains(result.Stderr, "hunter2secret") || result.Stdout != "" {
				t.Errorf("it printed the password, or claimed to run: %+v", result)
			}
		})
	}
}

func TestMisuseExitsWithTwo(t *testing.T) {
	t.Parallel()
	for line, says := range map[string]string{
		"srve":                            "serve",
		"serve --wrld x":                  "--world",
		"serve --max-players many":        "--max-players",
		"serve --watch":                   "--world",
		"serve --nats nats://127.0.0.1:1": "--nats",
		"gateway":                         "--nats URL",
		"gateway --world x":               "--world",
		"manager":                         "--nats URL",
		"manager --login 127.0.0.1:0":     "--login",
		"account ban":                     "<name>",
		"account add ana":                 "SUPERSERVER_PASSWORD",
		"backup":                          "<file>",
	} {
		failsInOneLine(t, proctest.Command{Args: strings.Fields(line)}.Run(t), 2, says)
	}
	mentions(t, succeeds(t, proctest.Command{Args: []string{"--help"}}), "serve", "play", "gateway", "manager", "account", "backup", "migrate")
}

func TestPlaySpeaksJSONLines(t *testing.T) {
	t.Parallel()
	b := openBank(t, testdb.SQLite(t), 1, "")
	other := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(other.Close)
	play := proctest.Command{
		Args: []string{"play", "--json", "--server", b.URL(), "--server", other.Listener.Addr().String(), "--ca", b.CAFile(), "--name", "Ana", "--register"},
		Env:  []string{passwordVariable},
		Stdin: `{"event":"walk","x":17,"y":16.5}
{"event":"talk","text":"hello"}
{"event":"trade","args":{"id":1,"to":1,"amount":30}}
{"event":"trade","args":{"id":2,"to":1,"amount":5000}}
{"event":"fly"}
`,
	}
	mentions(t, succeeds(t, play), `"type":"welcome"`, `"name":"trader0"`, `"event":"walk","ok":true`, `"event":"trade","ok":true`,
		`"ok":false,"reason":"poor"`, `"reason":"`+events.ReasonUnknownEvent+`"`)
	servertest.Await(b.traders[0].player.Load(), func(said client.Talk) bool { return said.Name == "Ana" && said.Text == "hello" })

	play.Stdin = `{"event":"balance"}` + "\n"
	mentions(t, succeeds(t, play), `"x":17`, `"reply":{"gold":970}`)
	play.Args, play.Env = play.Args[:len(play.Args)-1], []string{"SUPERSERVER_PASSWORD=not the password"}
	failsInOneLine(t, play.Run(t), 1, "wrong name or password")
}

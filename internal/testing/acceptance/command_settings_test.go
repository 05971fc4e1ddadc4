//go:build unix

package acceptance_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

func withSettings(t *testing.T, text string, args ...string) proctest.Command {
	path := filepath.Join(t.TempDir(), "s.toml")
	noError(t, os.WriteFile(path, []byte(text), 0o600))
	return proctest.Command{Args: append([]string{"config", "--config", path}, args...)}
}

func TestFlagsBeatVariablesBeatAFileSavedOnWindows(t *testing.T) {
	t.Parallel()
	command := withSettings(t, "\ufeffview = 1\r\nspeed = 1\r\nMax-Players = 1\r\ndata = 'd'\r\n"+
		"trusted_proxies = ['10.0.0.5']\r\ndatabase = 'mysql://game:hunter2@/%@localhost/world'\r\n"+
		"nats = 'nats://gate:hunter2@127.0.0.1:1'\r\n", "--view", "3")
	command.Env = []string{"SUPERSERVER_VIEW=2", "SUPERSERVER_SPEED=2"}
	printed := succeeds(t, command)
	mentions(t, printed, "view = 3 ", "speed = 2 ", "max_players = 1 ", "s.toml:3", `["10.0.0.5/32"]`,
		filepath.Join(filepath.Dir(command.Args[2]), "d"), "mysql://game:(hidden)@localhost/world", "nats://(hidden)@127.0.0.1:1")
	if strings.Contains(printed, "hunter2") {
		t.Error("the password was printed")
	}
}

func TestMistakeInSettingsNamesItsLineAndTheWayOut(t *testing.T) {
	t.Parallel()
	for text, says := range map[string]string{
		"max_palyers = 1": `did you mean "max_players"`, "[tls]": "no sections", "stop_warning = 5": `"30s"`,
		`data = "C:\new"`: "single quotes", "world = “w”": "curly", "log_format = 'xml'": "text or json",
		"view\u00a0= 3": "no-break", "view = \u00a03": "U+00A0", "data = 'é' ３": "U+FF13", `data = "\é"`: "U+00E9",
	} {
		failsInOneLine(t, withSettings(t, "\n"+text).Run(t), 1, "s.toml:2", says)
	}
	failsInOneLine(t, withSettings(t, "database = 'mysql://game@localhost/w?ca=ca.pem'").Run(t), 1, "/ca.pem")
}

func TestPathsInADatabaseFileStartAtTheSettings(t *testing.T) {
	t.Parallel()
	command := withSettings(t, "database_file = 'secrets/url'")
	dir := filepath.Dir(command.Args[2])
	noError(t, os.Mkdir(filepath.Join(dir, "secrets"), 0o700))
	noError(t, os.WriteFile(filepath.Join(dir, "secrets", "url"), []byte("sqlite:world.db\r\n"), 0o600))
	command.Args[0] = "migrate"
	mentions(t, succeeds(t, command), filepath.Join(dir, "world.db"))
	noError(t, os.WriteFile(filepath.Join(dir, "secrets", "url"), []byte("mysql://game@localhost/w?ca=lost.pem"), 0o600))
	for _, args := range [][]string{{"config"}, {"account", "list"}} {
		result := proctest.Command{Args: append(args, command.Args[1:]...)}.Run(t)
		failsInOneLine(t, result, 1, filepath.Join(dir, "lost.pem"))
	}
}

func TestEveryLineOfThePackagedSettingsCanBeUncommented(t *testing.T) {
	t.Parallel()
	example, err := os.ReadFile("../../../deploy/superserver.toml")
	noError(t, err)
	command := withSettings(t, regexp.MustCompile(`(?m)^#(\w+ = )`).ReplaceAllString(string(example), "$1"), "--world", t.TempDir())
	secrets := filepath.Join(filepath.Dir(command.Args[2]), "secrets")
	succeeds(t, proctest.Command{Args: []string{"cert", "--dir", secrets, "play.example.com"}})
	noError(t, os.WriteFile(filepath.Join(secrets, "database-password"), []byte("p@ss/%41\r\n"), 0o600))
	noError(t, os.WriteFile(filepath.Join(secrets, "nats-gateway-password"), []byte("p@ss,/%41\r\n"), 0o600))
	noError(t, os.WriteFile(filepath.Join(secrets, "backend-token"), []byte("0123456789abcdef\r\n"), 0o600))
	noError(t, os.WriteFile(filepath.Join(secrets, "..", "common-passwords.txt"), []byte("password1\r\n"), 0o600))
	mentions(t, succeeds(t, command), "mysql://superserver@localhost", "nats.example.com:9730", "play.example.com:9731")
}

func TestTerminateWarnsPlayersAndEndsOnceTheyHaveLeft(t *testing.T) {
	t.Parallel()
	s := proctest.Serve(t, "--stop-warning", "10m")
	p := enrol(t, s, "ana").join(t, s)
	s.Signal(syscall.SIGTERM)
	mentions(t, servertest.Await(p, func(n client.Notice) bool { return n.Name == events.NoticeAnnouncement }).Data, "10 minutes")
	awaitReadiness(t, s, http.StatusServiceUnavailable)
	p.Close()
	if result := s.Wait(); result.Status != 0 {
		t.Errorf("the status is %d", result.Status)
	}
}

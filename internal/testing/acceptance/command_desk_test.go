//go:build unix

package acceptance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/server"
)

func TestTheAdminCommandIsASupportDesk(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, server.Config{Database: testdb.MariaDB(t), World: servertest.World(map[string]string{"game.lua": `
job "echo" { run = function(args) return args.say or reject("silent") end }
job "break" { run = function() post(2, "\27[2J", "\226\128\174") schedule("broken", now(), { n = 1 }) end }
job "broken" { run = function() error("\27[2Jon purpose") end }
job "tax" { cron = "30 4 29 2 *", run = function() end }`})})
	env := []string{"SUPERSERVER_ADMIN=" + s.Addrs().Admin.String(), "SUPERSERVER_DATA=" + s.Config.Data}
	run := func(args ...string) proctest.Result {
		return proctest.Command{Args: append([]string{"admin"}, args...), Env: env}.Run(t)
	}
	expect := func(status int, part string, args ...string) {
		t.Helper()
		got := run(args...)
		if all := strings.Join(strings.Fields(got.Stdout+got.Stderr), " "); got.Status != status || !strings.Contains(all, part) || strings.ContainsAny(all, "\x1b\u202e") {
			t.Errorf("%q: %#v; want %d with %q", args, got, status, part)
		}
	}
	s.Join("Anabel")
	s.Join("Ana").Close()

	expect(0, `{"ok":true,"reply":"a\u202e"}`, "job", "echo", "{\"say\": \"a\u202e\"}", "--key", "k")
	expect(1, "other arguments", "job", "echo", "--key", "k")
	expect(1, `{"ok":false,"reason":"silent"}`, "job", "echo")
	expect(1, "1 to 255", "job", "echo", "--key", "")
	expect(1, `did you mean "echo"`, "job", "ehco")
	expect(2, "not JSON", "job", "echo", "{say: 1}")

	expect(0, "1 1 player online", "find", "AN")
	expect(0, "gold was null, and is now 5.", "set", "ana", "gold", "5", "--expect", "null")
	expect(1, "is now 5 and not what was expected", "set", "ana", "gold", "6", "--expect", "4")
	expect(0, "gold was 5, and is now 3.", "add", "--uid", "2", "gold", "--reason", "refund", "--", "-2")
	expect(2, "is not JSON", "set", "ana", "title", "Knight")
	expect(2, "finite", "add", "ana", "gold", "NaN")
	expect(2, "no uid", "character", "--uid", "ana")
	expect(1, "no character is named", "character", "an")
	expect(0, "KEY VALUE gold 3", "character", "ANA")
	expect(0, "uid 2 gold 5 3 127.0.0.1", "edits", "ana")
	expect(0, "(302 bytes)", "set", "--object", "guild:Owls", "motto", `"`+strings.Repeat("x", 300)+`"`)
	expect(0, `guild:Owls motto "xxx`, "shared", "guild:")
	expect(0, strings.Repeat("x", 300), "edits", "--object", "guild:Owls", "--json")

	expect(0, `{"ok":true}`, "job", "break")
	expect(0, `\x1b[2J "\u202e"`, "posts", "ana")
	servertest.Eventually(t, "the job has failed", func() bool { return strings.Contains(run("jobs").Stdout, "on purpose") })
	expect(0, `{"n":1} game.lua:4: `, "jobs", "broken")
	expect(0, "-02-29T04:30:00Z", "jobs")
	servertest.Eventually(t, "the job is retried", func() bool { return strings.Contains(run("retry", "2").Stdout, "(1)") })
	expect(1, "no such job", "retry", "--job", "echo")
	expect(2, "give one of", "retry")

	expect(0, "banned", "ban", "ana", "--reason", "spam")
	expect(0, "Banned for spam", "character", "ana")
	expect(0, "log in again", "unban", "ana")
	expect(0, `uid 2 - {"banned":false} {"ban_reason":"spam"`, "edits", "ana")
}

func TestMistakesInABackendsOrAServicesSettingsShowNoSecret(t *testing.T) {
	t.Parallel()
	for text, says := range map[string]string{
		"backend_jobs = ['grant']":                       "--backend-token-file",
		"backend_token_file = 'short'":                   "at least 16",
		"[services.a]\nurl_file = 'short'":               `the service "a": its URL must be like`,
		"[services.a]\nurl_file = 'https://a/hunter2'":   "cannot read url_file",
		"[services.a]\nurl = 'a'\nheader_files.A = 'no'": "s.toml:1",
	} {
		command := withSettings(t, text)
		noError(t, os.WriteFile(filepath.Join(filepath.Dir(command.Args[2]), "short"), []byte("hunter2\r\n"), 0o600))
		if got := command.Run(t); got.Status != 1 || !strings.Contains(got.Stderr, says) || strings.Contains(got.Stdout+got.Stderr, "hunter2") {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

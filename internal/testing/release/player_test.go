//go:build unix

package release_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// player is a release's Go SDK, by way of its `play --json`.
type player struct {
	t      *testing.T
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Scanner
	stderr strings.Builder
	unread []map[string]any // lines that no expect has taken
}

// play registers a player if need be, and returns before the welcome.
func (r *release) play(t *testing.T, s *proctest.Server, name string) *player {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	p := &player{t: t, cmd: exec.CommandContext(ctx, r.binary(t), "play", "--json", "--server", s.URL(), "--ca", s.CAFile(), "--name", name, "--register")}
	p.cmd.Env, p.cmd.Stderr = []string{"SUPERSERVER_PASSWORD=" + servertest.Password}, &p.stderr
	out, err := p.cmd.StdoutPipe()
	noError(t, err)
	p.in, err = p.cmd.StdinPipe()
	noError(t, err)
	p.out = bufio.NewScanner(out)
	noError(t, p.cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait() // it was killed, or logoff has waited
	})
	return p
}

func (p *player) send(format string, args ...any) {
	p.t.Helper()
	_, err := fmt.Fprintf(p.in, format+"\n", args...)
	noError(p.t, err)
}

// expect takes the first line that has the fields of a JSON object. The feed and
// the verdicts come by different ways, so it also looks at lines that it has passed over.
func (p *player) expect(format string, args ...any) map[string]any {
	p.t.Helper()
	var want map[string]any
	noError(p.t, json.Unmarshal(fmt.Appendf(nil, format, args...), &want))
	defer time.AfterFunc(servertest.Patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	for i := 0; ; i++ {
		if i == len(p.unread) {
			if !p.out.Scan() {
				err := p.cmd.Wait()
				p.t.Fatalf("no %v came before the client ended (%v): %s\nIt had printed %v", want, err, &p.stderr, p.unread)
			}
			p.unread = append(p.unread, nil)
			noError(p.t, json.Unmarshal(p.out.Bytes(), &p.unread[i]))
		}
		if line := p.unread[i]; has(line, want) {
			p.unread = slices.Delete(p.unread, i, i+1)
			return line
		}
	}
}

func has(line, fields map[string]any) bool {
	for key, value := range fields {
		if !reflect.DeepEqual(line[key], value) {
			return false
		}
	}
	return true
}

// do sends one of the game's events, which must be accepted.
func (p *player) do(event, args string) {
	p.t.Helper()
	p.send(`{"event": %q, "args": %s}`, event, args)
	if verdict := p.expect(`{"type": "verdict", "event": %q}`, event); verdict["ok"] != true {
		p.t.Fatalf("%s %s: %v", event, args, verdict)
	}
}

func (p *player) logoff() {
	p.t.Helper()
	p.send(`{"event": "logoff"}`)
	p.expect(`{"type": "closed", "reason": "logoff"}`)
	noError(p.t, p.cmd.Wait())
}

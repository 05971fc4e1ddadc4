//go:build unix

package release_test

import (
	"strings"
	"testing"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// newServer describes a server on a copy of the test's world, and returns that copy too.
func newServer(t *testing.T, flags ...string) (_ *proctest.Server, world string) {
	world = proctest.World(t, contents(t, "testdata/world"))
	return proctest.NewServer(t, append(flags, "--world", world)...), world
}

// Each kind of event and of record is here once.
func TestAReleasesGoClientPlaysBesideTodays(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		s, _ := newServer(t)
		s.Start()
		ana := r.play(t, s, "ana")
		ana.expect(`{"type": "welcome", "name": "ana", "zone": "east", "x": 2.5, "y": 2.5}`)
		guide := ana.expect(`{"type": "enter", "kind": "guide"}`)["id"]
		bo := servertest.Join(t, s.ClientConfig("bo"))
		ana.expect(`{"type": "enter", "name": "bo"}`)

		ana.send(`{"event": "walk", "x": 3, "y": 2.5, "stop": true}`)
		ana.expect(`{"type": "verdict", "event": "walk", "ok": true, "x": 3}`)
		servertest.Await(bo, func(h client.Move) bool { return h.Name == "ana" && h.Position.X == 3 })
		ana.send(`{"event": "walk", "x": 30, "y": 2.5}`)
		ana.expect(`{"type": "verdict", "event": "walk", "ok": false, "x": 3}`)
		bo.Walk(2.5, 3)
		ana.expect(`{"type": "move", "name": "bo", "y": 3, "stop": true}`)

		ana.send(`{"event": "talk", "text": "¡hola!"}`)
		servertest.Await(bo, func(h client.Talk) bool { return h.Name == "ana" && h.Text == "¡hola!" })
		bo.Verdict(bo.Talk("hello"))
		ana.expect(`{"type": "talk", "name": "bo", "text": "hello"}`)
		ana.send(`{"event": "cast", "spell": "spark", "target": %v}`, guide)
		ana.expect(`{"type": "cast", "name": "ana", "spell": "spark", "target": %v}`, guide)
		ana.expect(`{"type": "change", "name": "ana", "changed": {"glow": "spark"}}`)
		ana.expect(`{"type": "notice", "name": "bang", "data": {"loud": true}}`)

		long := strings.Repeat("many datagrams ", 300)
		ana.send(`{"event": "echo", "args": {"text": %q}}`, long)
		ana.expect(`{"type": "verdict", "event": "echo", "ok": true, "reply": {"text": %q}}`, long)
		ana.expect(`{"type": "notice", "name": "echo", "data": {"text": %q}}`, long)
		ana.send(`{"event": "refuse"}`)
		ana.expect(`{"type": "verdict", "event": "refuse", "ok": false, "reason": "poor", "detail": "no gold"}`)

		ana.send(`{"event": "interact", "target": %v}`, guide)
		ana.expect(`{"type": "prompt", "text": "Where to?", "choices": ["Nowhere", "West"]}`)
		ana.send(`{"event": "answer", "choice": "West"}`)
		ana.expect(`{"type": "welcome", "zone": "west", "x": 7.5, "y": 8.5}`)
		bo.Do("cross", nil)
		ana.expect(`{"type": "enter", "name": "bo"}`)
		noError(t, bo.Logoff(t.Context()))
		ana.expect(`{"type": "leave", "name": "bo"}`)

		succeeds(t, proctest.Command{Args: []string{"account", "--data", s.Data, "ban", "ana", "--reason", "cheating"}})
		ana.expect(`{"type": "closed", "reason": "banned"}`)
		refused := proctest.Command{
			Program: r.binary(t), Env: []string{"SUPERSERVER_PASSWORD=" + servertest.Password},
			Args: []string{"play", "--json", "--server", s.URL(), "--ca", s.CAFile(), "--name", "ana"},
		}.Run(t)
		if refused.Status != 1 || !strings.Contains(refused.Stderr, "banned") || !strings.Contains(refused.Stderr, "cheating") {
			t.Errorf("a banned player's login ended as %+v", refused)
		}
	})
}

func TestAReleasesGoClientIsUnharmedByDoorsPushesAndRoots(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		files := contents(t, "testdata/world")
		files["trap.lua"] = `on("start", function() zone:block(5, 2) end)
			event "trap" { run = function(player) zone:block(5, 2, false) player:push(6.5, 2.5, 0.2) player:root(0.4) end }`
		s := proctest.NewServer(t, "--world", proctest.World(t, files))
		s.Start()
		ana := r.play(t, s, "ana")
		ana.expect(`{"type": "welcome", "x": 2.5}`)
		ana.send(`{"event": "trap"}`)
		ana.expect(`{"type": "change", "name": "ana", "speed": 0}`)
		ana.expect(`{"type": "move", "name": "ana", "x": 6.5}`)
		ana.expect(`{"type": "change", "name": "ana", "speed": 6}`)
		ana.send(`{"event": "walk", "x": 4.5, "y": 2.5}`)
		ana.expect(`{"type": "verdict", "event": "walk", "ok": true, "x": 4.5}`)
		ana.logoff()
	})
}

func TestAReleasesGoClientReturnsByItselfAfterTheUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		s, _ := newServer(t)
		s.Program = r.binary(t)
		s.Start()
		ana := r.play(t, s, "ana")
		ana.expect(`{"type": "welcome"}`)
		ana.do("keep", `{"values": {"gold": 7}}`)

		s.Stop()
		s.Program = ""
		s.Start()
		ana.expect(`{"type": "closed", "reason": "restart"}`)
		ana.expect(`{"type": "welcome"}`)
		ana.send(`{"event": "kept"}`)
		ana.expect(`{"type": "verdict", "event": "kept", "reply": {"own": {"gold": 7}, "zone": {"gold": 7}}}`)
		ana.logoff()
	})
}

// Package java_test builds the Java SDK and runs its checks against the real
// server. The checks are Java programs; they ask the test for what only Go can do.
package java_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
	"github.com/superserver/superserver/server"
)

var classes string

func TestMain(m *testing.M) {
	var err error
	if classes, err = os.MkdirTemp("", "superserver-java"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(classes)
	m.Run()
}

// compile builds the SDK as its module, and then the rest against it.
var compile = sync.OnceValue(func() error {
	for _, folders := range [][]string{{"src/main"}, {"src/test", "example"}} {
		args := []string{"-J-XX:TieredStopAtLevel=1", "-Xlint:all", "-Werror", "--release", "17", "-encoding", "UTF-8"}
		if folders[0] == "src/main" {
			args = append(args, "-Xdoclint:all,-missing", "-d", filepath.Join(classes, "sdk"))
		} else {
			args = append(args, "-cp", filepath.Join(classes, "sdk"), "-d", filepath.Join(classes, "checks"))
		}
		for _, folder := range folders {
			err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
				if strings.HasSuffix(path, ".java") {
					args = append(args, path)
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		if out, err := exec.Command("javac", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("javac: %w\n%s", err, out)
		}
	}
	return nil
})

func java(t *testing.T, args ...string) *exec.Cmd {
	testtool.Need(t, "javac", "install a JDK, version 17 or later")
	t.Parallel()
	if err := compile(); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(classes, "sdk") + string(os.PathListSeparator) + filepath.Join(classes, "checks")
	// With two cores or fewer Java would not use its common pool, which hides what depends on it.
	options := []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:ActiveProcessorCount=4", "-cp", path}
	return exec.CommandContext(t.Context(), "java", append(options, args...)...)
}

// A request is one line from Runner.java. Each gets one line of JSON in reply.
type request struct {
	Do      string
	Who     string
	Text    string
	Numbers []float64
}

type checks struct {
	in  *json.Decoder
	out *json.Encoder
}

func (c checks) reply(t *testing.T, value any) {
	if err := c.out.Encode(value); err != nil {
		t.Fatal(err)
	}
}

// serve lets one check run, and answers it until it ends.
func (c checks) serve(t *testing.T, answer func(request) any) {
	for c.reply(t, true); ; {
		var r request
		if err := c.in.Decode(&r); err != nil {
			t.Fatal("the Java program stopped: ", err)
		}
		switch r.Do {
		case "end":
			if r.Text != "" {
				t.Error(r.Text)
			}
			return
		case "log":
			t.Log(r.Text)
			c.reply(t, nil)
		default:
			c.reply(t, answer(r))
		}
	}
}

// run makes a subtest of each check in some Java classes.
func run(t *testing.T, each func(*testing.T, checks), names ...string) {
	cmd := java(t, append([]string{"superserver.client.Runner"}, names...)...)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	c := checks{json.NewDecoder(stdout), json.NewEncoder(stdin)}
	offered := 0
	for r := (request{}); c.in.Decode(&r) == nil && r.Do == "begin"; offered++ {
		ran := false
		t.Run(r.Text, func(t *testing.T) {
			ran = true
			each(t, c)
		})
		c.reply(t, ran)
	}
	_ = stdin.Close()
	if err := cmd.Wait(); err != nil || offered == 0 {
		t.Errorf("after %d checks, the Java program ended with %v", offered, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r", "")
}

// world has two zones of 40 by 16 tiles. The walls have an edge, a seam and a diagonal.
func world(t *testing.T) fs.FS {
	zone := func(wall func(x, y int) bool) string {
		var tiles []string
		for i := range 40 * 16 {
			tiles = append(tiles, map[bool]string{true: "1", false: "0"}[wall(i%40, i/40)])
		}
		return `{"orientation": "orthogonal", "width": 40, "height": 16, "tilewidth": 1, "tileheight": 1, "layers": [
			{"type": "tilelayer", "name": "walls", "width": 40, "height": 16, "data": [` + strings.Join(tiles, ",") + `]},
			{"type": "objectgroup", "objects": [{"type": "spawn", "point": true, "x": 2.5, "y": 2.5}]}]}`
	}
	return servertest.World(map[string]string{
		"rules.lua":      read(t, "testdata/rules.lua"),
		"zones/main.tmj": zone(func(x, y int) bool { return y == 6 && x < 10 || y > 8 && (x*x+y*3+x*y)%5 < 2 }),
		"zones/mine.tmj": zone(func(x, _ int) bool { return x == 20 }),
	})
}

func TestParts(t *testing.T) {
	run(t, func(t *testing.T, c checks) {
		c.serve(t, func(r request) any { return read(t, r.Text) })
	}, "transport.WireChecks", "transport.CongestionChecks", "CodecChecks", "PartChecks")
}

func TestOnSockets(t *testing.T) {
	run(t, func(t *testing.T, c checks) { c.serve(t, (&loopback{t: t}).answer) }, "SocketChecks")
}

func TestLogin(t *testing.T) {
	run(t, func(t *testing.T, c checks) { c.serve(t, (&loopback{t: t}).answer) }, "LoginChecks")
}

func TestInFakeTime(t *testing.T) {
	run(t, func(t *testing.T, c checks) {
		synctest.Test(t, func(t *testing.T) { c.serve(t, newSimulation(t).answer) })
	}, "PlayChecks", "MotionChecks", "TroubleChecks")
}

func TestTheManualsProgramWalksInTheSampleWorld(t *testing.T) {
	cmd := java(t, "Game")
	manual := read(t, "../../docs/java.md")
	if !strings.Contains(manual, "```java\n"+read(t, "example/Game.java")+"```") {
		t.Error("the manual's program is not example/Game.java")
	}
	s := servertest.Start(t, server.Config{})
	cmd.Args = append(cmd.Args, s.URL(), s.CAFile())
	out, err := cmd.CombinedOutput()

	// The greeting comes by the feed, so on a busy machine the walk may end before it.
	got := strings.NewReplacer("\r", "", "Brom: Welcome, ana.\n", "").Replace(string(out))
	if err != nil || got != "welcome to town\nwalked 3 tiles\n" {
		t.Errorf("%v: it printed\n%s", err, out)
	}
}

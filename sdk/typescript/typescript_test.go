// Package typescript_test checks what the conformance suite cannot see of the
// TypeScript SDK: its parts, its package, a hidden tab and a real browser.
package typescript_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
	"github.com/superserver/superserver/server"
)

// built is the folder of a compiled copy of the SDK, with its tests.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "superserver-typescript"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

// copySDK copies what a fresh checkout has, so that no test writes into this one.
func copySDK(to string) error {
	var errs []error
	for _, folder := range []string{"src", "test"} {
		errs = append(errs, os.CopyFS(filepath.Join(to, folder), os.DirFS(folder)))
	}
	for _, name := range []string{"package.json", "tsconfig.json", "README.md", "LICENSE"} {
		content, err := os.ReadFile(name)
		errs = append(errs, err, os.WriteFile(filepath.Join(to, name), content, 0o644))
	}
	return errors.Join(errs...)
}

var compile = sync.OnceValue(func() error {
	if err := copySDK(built); err != nil {
		return err
	}
	if out, err := exec.Command("tsc", "-p", built).CombinedOutput(); err != nil {
		return fmt.Errorf("tsc: %w\n%s", err, out)
	}
	return nil
})

func needSDK(t *testing.T) {
	t.Helper()
	testtool.Need(t, "node", "install Node.js 20.19 or later")
	testtool.Need(t, "tsc", "npm install --global typescript@7")
	t.Parallel()
	must(t, compile())
}

// try runs a program in a folder, with more variables, and returns all that it printed.
func try(t *testing.T, folder string, env []string, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 4*servertest.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = folder
	cmd.Env = append(append(cmd.Environ(), "NODE_NO_WARNINGS=1"), env...)
	out, err := cmd.CombinedOutput()
	return strings.ReplaceAll(string(out), "\r", ""), err
}

func run(t *testing.T, folder string, env []string, program string, args ...string) string {
	t.Helper()
	out, err := try(t, folder, env, program, args...)
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return out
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

func TestParts(t *testing.T) {
	needSDK(t)
	protocol := filepath.Join(t.TempDir(), "protocol.md")
	must(t, os.WriteFile(protocol, []byte(read(t, "../../docs/protocol.md")), 0o644))
	files, err := filepath.Glob("test/*.test.js")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no tests: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { run(t, built, []string{"PROTOCOL=" + protocol}, "node", file) })
	}
}

func TestAHiddenTabStaysLoggedInAndKeepsABoundedQueue(t *testing.T) {
	needSDK(t)
	s := servertest.Start(t, server.Config{World: servertest.World(map[string]string{"rules.lua": read(t, "testdata/rules.lua")})})
	run(t, built, []string{"SERVER=" + s.URL(), "NODE_EXTRA_CA_CERTS=" + s.CAFile()}, "node", "--experimental-websocket", "test/hidden.js")
}

// walked reports whether the manual's program printed what the manual says.
// The greeting is played late, so on a busy machine the walk may end before it.
func walked(out string) bool {
	return strings.Replace(out, "Brom: Welcome, ana.\n", "", 1) == "welcome to town\nwalked 3 tiles\n"
}

func TestTheManualsProgramPlaysWithThePackedSDK(t *testing.T) {
	testtool.Need(t, "npm", "install Node.js with npm")
	needSDK(t)
	program := read(t, "example/game.ts")
	if !strings.Contains(read(t, "../../docs/typescript.md"), "```ts\n"+program+"```") {
		t.Error("the manual's program is not example/game.ts")
	}
	s := servertest.Start(t, server.Config{})
	checkout, game := t.TempDir(), t.TempDir()
	must(t, copySDK(checkout))
	must(t, os.WriteFile(filepath.Join(game, "game.ts"), []byte(strings.Replace(program, "localhost:9733", s.Config.Login, 1)), 0o644))
	must(t, os.WriteFile(filepath.Join(game, "package.json"), []byte(`{"type": "module"}`), 0o644))

	npm := []string{"npm_config_offline=true", "npm_config_update_notifier=false", "npm_config_ignore_scripts=false", "npm_config_cache=" + t.TempDir()}
	run(t, checkout, npm, "npm", "pack")
	run(t, game, npm, "npm", "install", filepath.Join(checkout, "superserver-client-1.0.0.tgz"))
	run(t, game, nil, "tsc", "--strict", "--module", "nodenext", "game.ts")

	out, err := try(t, game, []string{"NODE_EXTRA_CA_CERTS="}, "node", "--experimental-websocket", "game.js")
	if err == nil || !strings.Contains(out, "not trusted: start Node with NODE_EXTRA_CA_CERTS") {
		t.Errorf("without the CA, it ended with %v and printed\n%s", err, out)
	}
	if out := run(t, game, []string{"NODE_EXTRA_CA_CERTS=" + s.CAFile()}, "node", "--experimental-websocket", "game.js"); !walked(out) {
		t.Errorf("it printed\n%s", out)
	}
}

func TestThePackageBearsTheProjectsLicense(t *testing.T) {
	if read(t, "LICENSE") != read(t, "../../LICENSE") {
		t.Error("copy LICENSE from the top of the repository")
	}
}

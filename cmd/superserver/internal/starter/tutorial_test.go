package starter

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/jsonplay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/server"
)

// blocks returns a page's code blocks in one language; those in none are output.
func blocks(t *testing.T, page, language string) (found []string) {
	t.Helper()
	for _, m := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(read(t, "../../../../docs", page), -1) {
		if m[1] == language {
			found = append(found, m[2])
		}
	}
	if len(found) == 0 {
		t.Fatalf("%s has no %q blocks", page, language)
	}
	return found
}

// saveExamples saves each Lua block under the name in its first line.
func saveExamples(t *testing.T, dir, page string) {
	t.Helper()
	for _, block := range blocks(t, page, "lua") {
		first, _, _ := strings.Cut(block, "\n")
		save(t, dir, strings.TrimPrefix(first, "-- "), block)
	}
}

// outcome is what check and then test print, but for check's last word.
func outcome(t *testing.T, dir string) string {
	t.Helper()
	var out strings.Builder
	findings, err := manager.Check(t.Context(), os.DirFS(dir))
	for _, f := range findings {
		fmt.Fprintln(&out, filepath.ToSlash(f.In(".")))
	}
	if err == nil && len(findings) == 0 {
		var result manager.TestResult
		result, err = manager.Test(t.Context(), os.DirFS(dir), manager.TestConfig{Out: &out})
		fmt.Fprintf(&out, "%d passed, %d failed\n", result.Passed, result.Failed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheTutorialPrintsWhatItSays(t *testing.T) {
	dir, outputs := newWorld(t), blocks(t, "tutorial.md", "")
	expect := func(want string) {
		t.Helper()
		if got := outcome(t, dir); got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
	expect(outputs[0])
	saveExamples(t, dir, "tutorial.md")
	keeper := read(t, dir, "npcs/keeper.lua")
	save(t, dir, "npcs/keeper.lua", strings.Replace(keeper, `"well"`, `"wel"`, 1))
	expect(outputs[1])
	save(t, dir, "npcs/keeper.lua", keeper)
	expect(outputs[2])
	play(t, dir, blocks(t, "tutorial.md", "json")[0], outputs[3])
}

// play types each line when the page's reader would, and waits for all the answers.
func play(t *testing.T, dir, typed, answers string) {
	t.Helper()
	ana := servertest.Start(t, server.Config{World: os.DirFS(dir)}).Join("ana")
	in, keyboard := io.Pipe()
	screen, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- jsonplay.Run(t.Context(), ana.Client, in, out)
		out.Close()
		in.Close()
	}()
	defer time.AfterFunc(servertest.Patience, func() { keyboard.Close() }).Stop()
	lines, missing := slices.Collect(strings.Lines(typed)), slices.Collect(strings.Lines(answers))
	var shown string
	for scanner := bufio.NewScanner(screen); scanner.Scan(); {
		line := scanner.Text() + "\n"
		shown += line
		if missing = slices.DeleteFunc(missing, func(want string) bool { return want == line }); len(missing) == 0 {
			keyboard.Close()
		} else if len(lines) > 0 && regexp.MustCompile(`Care for a wish|"type":"prompt"|"event":"answer"`).MatchString(line) {
			_, _ = io.WriteString(keyboard, lines[0]) // a failure shows as a missing answer
			lines = lines[1:]
		}
	}
	if err := <-ended; err != nil || len(missing) > 0 {
		t.Errorf("%v; missing %q in:\n%s", err, missing, shown)
	}
}

func TestTheReferencesExamplePasses(t *testing.T) {
	dir := newWorld(t)
	saveExamples(t, dir, "testing.md")
	if got := outcome(t, dir); !strings.HasSuffix(got, "3 passed, 0 failed\n") {
		t.Error(got)
	}
}

func TestTheGuidesExamplesPass(t *testing.T) {
	dir := newWorld(t)
	saveExamples(t, dir, "worlds.md")
	save(t, dir, "zones/cave.tmx", blocks(t, "worlds.md", "xml")[0])
	const startersOwn = 2
	want := startersOwn + strings.Count(strings.Join(blocks(t, "worlds.md", "lua"), ""), "\ntest(")
	if got := outcome(t, dir); !strings.HasSuffix(got, fmt.Sprintf("\n%d passed, 0 failed\n", want)) {
		t.Error(got)
	}
}

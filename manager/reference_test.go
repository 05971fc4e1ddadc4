package manager_test

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/manager/internal/script"
)

func readReference(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../docs/scripting.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

// The examples of one section are one world. A first line such as "-- a.lua" names an example's file.
func TestTheReferencesExamplesRun(t *testing.T) {
	const visit = `test("a player can stay a while", function(t) t:join("visitor") t:advance(15) end)`
	example := regexp.MustCompile("(?s)```(?:lua|sql)\n((?:-- (\\S+\\.(?:lua|sql))\n)?.*?)```")
	page, ran := readReference(t), 0
	for section := range strings.SplitSeq(page, "\n## ") {
		examples := example.FindAllStringSubmatch(section, -1)
		if ran += len(examples); len(examples) == 0 {
			continue
		}
		world := fstest.MapFS{"visit_test.lua": {Data: []byte(visit)}}
		for i, e := range examples {
			world[cmp.Or(e[2], fmt.Sprintf("example%d.lua", i+1))] = &fstest.MapFile{Data: []byte(e[1])}
		}
		title, _, _ := strings.Cut(section, "\n")
		t.Run(title, func(t *testing.T) {
			if findings, err := manager.Check(t.Context(), world); err != nil || len(findings) > 0 {
				t.Errorf("check: %v, %v", findings, err)
			}
			var report strings.Builder
			result, err := manager.Test(t.Context(), world, manager.TestConfig{Out: &report})
			if want := 1 + strings.Count(section, "\ntest("); err != nil || result.Passed != want {
				t.Errorf("%+v, not %d passed: %v\n%s", result, want, err, &report)
			}
		})
	}
	if want := strings.Count(page, "```") / 2; ran != want || ran == 0 {
		t.Errorf("ran %d of the page's %d examples", ran, want)
	}
}

func TestTheReferenceMentionsTheWholeAPI(t *testing.T) {
	page := readReference(t)
	for group, names := range script.API() {
		// A name counts where it begins a piece of code, written as its group is used.
		prefix := map[string]string{
			"db": `db\.`, "http": `http\.`, "shared": `shared\.`, "characters": `characters\.`,
			"player": "[.:]", "npc": "[.:]", "zone": "[.:]", "task": "[.:]", "object": "[.:]",
		}[group]
		for _, name := range names {
			if !regexp.MustCompile("`" + prefix + name + `\b`).MatchString(page) {
				t.Errorf("docs/scripting.md does not mention %s (of %q)", name, group)
			}
		}
	}
}

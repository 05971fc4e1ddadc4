package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTheDesignersCommandsExitWithOneOnlyOnFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, step := range []struct {
		file, text string // saved first
		args       []string
		want       int
	}{
		{args: []string{"test"}}, // there are no tests
		{args: []string{"check", "nowhere"}, want: 1},
		{args: []string{"new"}, want: 2},
		{args: []string{"new", "w"}},
		{args: []string{"new", "w"}, want: 1},
		{args: []string{"check", "w"}},
		{args: []string{"check", "w", "--picture", "new/pictures"}},
		{args: []string{"check", "w", "--picture", "new/pictures/village-walls.png"}, want: 1}, // it is a file by now
		{args: []string{"test", "w"}},
		{args: []string{"test", "w", "--run", "no such name"}, want: 1},
		{file: "a.lua", text: `zone:place("only a warning")`, args: []string{"check", "w"}},
		{file: "a_test.lua", text: `test("bad", error)`, args: []string{"test", "w"}, want: 1},
		{args: []string{"test", "w", "--run", "bread"}},
		{file: "a.lua", text: "if", args: []string{"check", "w"}, want: 1},
		{args: []string{"test", "w", "--run", "bread"}, want: 1},
	} {
		if step.file != "" {
			if err := os.WriteFile(filepath.Join("w", step.file), []byte(step.text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if got := run(step.args); got != step.want {
			t.Errorf("%v exits with %d, want %d", step.args, got, step.want)
		}
	}
}

func TestNamingTestsInPlaceOfTheirWorldGetsAdvice(t *testing.T) {
	t.Chdir(t.TempDir())
	noError(t, os.Mkdir("tests", 0o700))
	noError(t, os.WriteFile("tests/shop_test.lua", []byte(`test("bad", error)`), 0o600))
	for dir, want := range map[string]string{"tests/shop_test.lua": "give --run shop_test", "tests": "the folder above"} {
		c := testCommand{worldFolder: worldFolder{dir}, Timeout: time.Minute}
		if err := c.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", dir, err, want)
		}
	}
}

func TestASecretThatCannotBeReadNamesItsSetting(t *testing.T) {
	s := settings{processFlags: processFlags{BackendTokenFile: filepath.Join(t.TempDir(), "none")}}
	if _, err := s.serverConfig("", &settingsFile{}); err == nil || !strings.HasPrefix(err.Error(), "backend_token_file: ") {
		t.Errorf("got %v", err)
	}
}

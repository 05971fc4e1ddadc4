package scripts_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/scripts"
)

func TestTheLuaTestsPass(t *testing.T) {
	t.Parallel()
	var report strings.Builder
	result, err := manager.Test(t.Context(), os.DirFS("."), manager.TestConfig{Out: &report})
	if err != nil || result.Failed > 0 || result.Passed == 0 {
		t.Fatalf("%+v, %v\n%s", result, err, &report)
	}
}

func TestCheckFindsNothing(t *testing.T) {
	t.Parallel()
	for name, world := range map[string]fs.FS{"the folder": os.DirFS("."), "the embedded world": scripts.World()} {
		if findings, err := manager.Check(t.Context(), world); err != nil || len(findings) > 0 {
			t.Errorf("%s: %v, %v", name, findings, err)
		}
	}
}

func TestEveryFileThatAServerLoadsIsEmbedded(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains([]string{"editor", "starter", "tests"}, name) || !entry.IsDir() && !strings.HasSuffix(name, ".lua") {
			continue
		}
		if _, err := fs.Stat(scripts.World(), name); err != nil {
			t.Errorf("add %s to the go:embed line in scripts.go", name)
		}
	}
}

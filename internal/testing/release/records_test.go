package release_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/apitest"
)

const frozenRecords = root + "/api/released"

func TestFrozenRecordsAreThoseOfTheReleasedCommit(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		dir, want := filepath.Join(frozenRecords, r.commit), contents(t, filepath.Join(r.dir, "api"))
		maps.DeleteFunc(want, func(path, _ string) bool { return strings.HasPrefix(path, "released/") })
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && os.Getenv(apitest.RecordVariable) != "" {
			for path, content := range want {
				noError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755))
				noError(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o644))
			}
		}
		got := contents(t, dir)
		both := maps.Clone(got)
		maps.Copy(both, want)
		for path := range both {
			if got[path] != want[path] {
				t.Errorf("api/released/%s/%s is not as it was released: delete that release's folder, and run this test with %s=1", r.commit, path, apitest.RecordVariable)
			}
		}
	})
}

func TestNoFrozenReleaseIsLeftOutOfTheList(t *testing.T) {
	folders, err := os.ReadDir(frozenRecords)
	noError(t, err)
	for _, folder := range folders {
		if folder.IsDir() && !slices.Contains(apitest.Releases(), folder.Name()) {
			t.Errorf("apitest.Releases lacks %s, which has a folder in api/released", folder.Name())
		}
	}
}

// Package release_test holds today's code to what each release promised. It takes
// the release from git's history and builds it, so that the old data, world and
// clients are the real ones. Without that history the tests skip.
package release_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/superserver/superserver/internal/testing/apitest"
	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/testdb"
	"github.com/superserver/superserver/internal/testing/testtool"
)

const root = "../../.."

// releases is global because a build has to outlive every single test.
var releases []*release

func TestMain(m *testing.M) {
	scratch, err := os.MkdirTemp("", "ssrelease")
	if err != nil {
		panic(err)
	}
	for _, commit := range apitest.Releases() {
		r := &release{commit: commit, dir: filepath.Join(scratch, commit)}
		r.unpacked, r.built = sync.OnceValue(r.unpack), sync.OnceValue(r.build)
		releases = append(releases, r)
	}
	status := testdb.Main(m)
	proctest.Remove()
	_ = os.RemoveAll(scratch)
	os.Exit(status)
}

// release is a released commit, whose files are in dir.
type release struct {
	commit, dir     string
	unpacked, built func() error
}

// eachRelease runs a test beside the others, once for each release that git has.
func eachRelease(t *testing.T, test func(*testing.T, *release)) {
	t.Parallel()
	for _, r := range releases {
		t.Run(r.commit, func(t *testing.T) {
			t.Parallel()
			testtool.Need(t, "git", "apt-get install git")
			// This skips under SUPERSERVER_TEST_NO_SKIP too, since history cannot be installed.
			if _, err := run(root, "git", "cat-file", "-e", r.commit+"^{commit}"); err != nil {
				t.Skipf("release %s is not in git's history: in a shallow clone, run `git fetch --unshallow`; a source archive has no history (%v)", r.commit, err)
			}
			noError(t, r.unpacked())
			test(t, r)
		})
	}
}

func (r *release) unpack() error {
	// With autocrlf, which is usual on Windows, the files would not be the commit's.
	archive, err := run(root, "git", "-c", "core.autocrlf=false", "archive", "--format=zip", "-0", r.commit)
	if err != nil {
		return err
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	return os.CopyFS(r.dir, files)
}

// build adds no compiler flag to GOFLAGS, so the release finds its dependencies
// in the build cache, where today's build has left them.
func (r *release) build() error {
	_, err := run(r.dir, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "superserver", "./cmd/superserver")
	return err
}

// binary returns the path of the release's command, which it builds on first use.
func (r *release) binary(t *testing.T) string {
	t.Helper()
	proctest.Binary(t) // today's command first, or the two builds would both compile the dependencies
	noError(t, r.built())
	return filepath.Join(r.dir, "superserver")
}

func run(dir, program string, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w: %s%s", program, strings.Join(args, " "), err, out, strings.TrimSpace(stderr.String()))
	}
	return out, nil
}

// contents returns a folder's files, by path.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	noError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	}))
	return files
}

func succeeds(t *testing.T, c proctest.Command) string {
	t.Helper()
	result := c.Run(t)
	if result.Status != 0 {
		t.Fatalf("%v ended with %d:\n%s%s", c.Args, result.Status, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

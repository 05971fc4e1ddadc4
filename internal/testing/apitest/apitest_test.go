package apitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestARecordGrowsOnlyWhenAskedAndNeverShrinks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record.txt")
	for _, step := range []struct {
		offered string
		record  bool
		want    string
	}{
		{"b a", false, "=1:\na\nb"},
		{"b a a", true, ""},
		{"a b", false, ""},
		{"a b c", false, "=1:\nc"},
		{"a c", true, "record.txt:\nb"},
		{"a b", false, ""},
	} {
		err := keep(path, nil, strings.Fields(step.offered), step.record)
		if (err == nil) != (step.want == "") || err != nil && !strings.HasSuffix(err.Error(), step.want) {
			t.Errorf("%+v: %v", step, err)
		}
	}
}

func TestRecordingAgainCannotHideThatAReleasedLineIsGone(t *testing.T) {
	for name, c := range map[string]struct {
		growing, releases, offered, want string
	}{
		"the record was deleted":          {"", "one two", "b c", "release one need"},
		"the record was edited":           {"a\nb\n", "one two", "a b", "release two need"},
		"the release's copy was deleted":  {"", "one three", "a b c", "release three are missing"},
		"an unreleased line is withdrawn": {"", "one two", "a b c", ""},
		"a release had no such record":    {"", "zero", "z", ""},
	} {
		files := fstest.MapFS{
			"released/zero/other.txt": {Data: []byte("y\n")},
			"released/one/record.txt": {Data: []byte("a\nb\n")},
			"released/two/record.txt": {Data: []byte("a\r\nb\r\nc\r\n")},
		}
		if c.growing != "" {
			files["record.txt"] = &fstest.MapFile{Data: []byte(c.growing)}
		}
		dir := t.TempDir()
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		err := keep(filepath.Join(dir, "record.txt"), strings.Fields(c.releases), strings.Fields(c.offered), true)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

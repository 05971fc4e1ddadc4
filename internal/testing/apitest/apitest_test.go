package apitest

import (
	"path/filepath"
	"strings"
	"testing"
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
		err := keep(path, strings.Fields(step.offered), step.record)
		if (err == nil) != (step.want == "") || err != nil && !strings.HasSuffix(err.Error(), step.want) {
			t.Errorf("%+v: %v", step, err)
		}
	}
}

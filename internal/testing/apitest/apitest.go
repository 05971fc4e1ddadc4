// Package apitest holds what a release offers to its records in the folder api,
// whose lines may be added to and never taken away.
package apitest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

const recordVariable = "SUPERSERVER_RECORD_API"

// Keep fails the test if a line of the record at path is not among those offered
// now. It also fails for a new line, unless SUPERSERVER_RECORD_API lets it add that.
func Keep(t testing.TB, path string, offered []string) {
	t.Helper()
	if err := keep(path, offered, os.Getenv(recordVariable) != ""); err != nil {
		t.Error(err)
	}
}

func keep(path string, offered []string, record bool) error {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\r' || r == '\n' })
	offered = slices.Compact(slices.Sorted(slices.Values(offered)))
	if gone := without(recorded, offered); gone != "" {
		return fmt.Errorf("programs written against a release need these lines of %s:\n%s", path, gone)
	}
	added := without(offered, recorded)
	switch {
	case added == "":
		return nil
	case record:
		return os.WriteFile(path, []byte(strings.Join(offered, "\n")+"\n"), 0o644)
	}
	return fmt.Errorf("%s lacks these lines; if they are meant for good, run the test with %s=1:\n%s", path, recordVariable, added)
}

func without(lines, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), "\n")
}

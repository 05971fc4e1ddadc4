// Package apitest compares the project's public surfaces with their records in the folder api.
//
// The records at the top of that folder grow with each addition. Each release has
// a frozen copy in api/released, which recording never changes, so a line that a
// release had cannot be recorded away.
package apitest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Releases returns the commits that were released, oldest first. Each names a folder in api/released.
func Releases() []string { return []string{"6a7a8f9"} }

// RecordVariable names the environment variable that lets tests write records.
const RecordVariable = "SUPERSERVER_RECORD_API"

// Keep fails the test if a line of the record at path, or of a release's copy of
// it, is not among those offered now. It also fails for a new line, unless
// SUPERSERVER_RECORD_API lets it add that.
func Keep(t testing.TB, path string, offered []string) {
	t.Helper()
	if err := keep(path, Releases(), offered, os.Getenv(RecordVariable) != ""); err != nil {
		t.Error(err)
	}
}

func keep(path string, releases, offered []string, record bool) error {
	offered = slices.Compact(slices.Sorted(slices.Values(offered)))
	for _, release := range releases {
		frozen := filepath.Join(filepath.Dir(path), "released", release, filepath.Base(path))
		if _, err := os.Stat(filepath.Dir(frozen)); err != nil {
			return fmt.Errorf("the records of release %s are missing (%w): see CONTRIBUTING.md", release, err)
		}
		promised, err := lines(frozen)
		if err != nil {
			return err
		}
		if gone := without(promised, offered); gone != "" {
			return fmt.Errorf("programs written against release %s need these lines of %s:\n%s", release, frozen, gone)
		}
	}
	recorded, err := lines(path)
	if err != nil {
		return err
	}
	if gone := without(recorded, offered); gone != "" {
		return fmt.Errorf("these lines are no longer offered; no release has them, so if that is meant, delete them from %s:\n%s", path, gone)
	}
	added := without(offered, recorded)
	switch {
	case added == "":
		return nil
	case record:
		return os.WriteFile(path, []byte(strings.Join(offered, "\n")+"\n"), 0o644)
	}
	return fmt.Errorf("%s lacks these lines; if they are meant for good, run the test with %s=1:\n%s", path, RecordVariable, added)
}

// lines reads a record. One that is newer than a release has no copy there, and so no lines.
func lines(path string) ([]string, error) {
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return strings.FieldsFunc(string(content), func(r rune) bool { return r == '\r' || r == '\n' }), nil
}

func without(lines, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), "\n")
}

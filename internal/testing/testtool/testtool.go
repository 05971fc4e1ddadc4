// Package testtool finds the programs that some tests need.
package testtool

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Need returns the path of a program. Without it the test is skipped, with
// install as the advice, or fails when SUPERSERVER_TEST_NO_SKIP is set.
func Need(t testing.TB, program, install string) string {
	t.Helper()
	// Debian puts servers in sbin, which is not on an ordinary user's PATH.
	for _, name := range []string{program, filepath.Join("/usr/sbin", program)} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, program, install)
	return ""
}

// Missing ends a test that lacks something, as Need does.
func Missing(t testing.TB, what, install string) {
	t.Helper()
	if os.Getenv("SUPERSERVER_TEST_NO_SKIP") != "" {
		t.Fatalf("%s is missing: %s", what, install)
	}
	t.Skipf("%s is missing: %s", what, install)
}

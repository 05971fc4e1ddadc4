package conformance_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

var _ = register(&sdk{name: "java", command: func(t *testing.T, folder, ca string) *exec.Cmd {
	javac := testtool.Need(t, "javac", "install a JDK, version 17 or later")
	args := []string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", folder}
	for _, pattern := range []string{"main/java/superserver/client", "main/java/superserver/client/*", "test/java/superserver/conformance"} {
		files, err := filepath.Glob(filepath.Join("../java/src", pattern, "*.java"))
		must(t, err)
		args = slices.Concat(args, files)
	}
	build(t, exec.Command(javac, args...))
	return exec.Command("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", folder, "superserver.conformance.Driver", ca)
}})

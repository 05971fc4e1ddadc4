// Package dotnet builds the C# SDK and its test program, outside the source tree
// and without a network, and runs that program on .NET or Mono.
package dotnet

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/superserver/superserver/internal/testing/testtool"
)

// Runtimes returns the programs that run what Build makes. Mono stands in for Unity's.
func Runtimes() []string { return []string{"dotnet", "mono"} }

// Need ends the test unless the .NET SDK and a runtime are installed.
func Need(t *testing.T, runtime string) {
	t.Helper()
	testtool.Need(t, "dotnet", "install the .NET SDK, version 8")
	testtool.Need(t, runtime, "install mono-devel")
}

// Build builds a project into a folder. The only packages that it can use are those in that folder.
func Build(project, folder string, options ...string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	cmd := exec.Command("dotnet", slices.Concat([]string{
		"build", project, "--configuration", "Release", "--artifacts-path", folder, "--source", folder,
		"--disable-build-servers", "-maxCpuCount:1", "-warnAsError", "--verbosity", "quiet",
	}, options)...)
	cmd.Env = append(os.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false",
		"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_TieredPGO=0", "DOTNET_gcServer=0", "NUGET_PACKAGES="+filepath.Join(folder, "unpacked"))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("dotnet build %s: %w\n%s", project, err, out)
	}
	return nil
}

// BuildTests builds the SDK, whose source is in sdk, and its test program.
func BuildTests(sdk, folder string, options ...string) error {
	// Looking at each file tells go test that its cached results depend on them.
	err := filepath.WalkDir(sdk, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = os.Stat(path)
		}
		return err
	})
	if err != nil {
		return err
	}
	return Build(filepath.Join(sdk, "tests"), folder, options...)
}

// Output returns the path of a project's assembly in a folder that it was built into.
func Output(folder, project string) string {
	return filepath.Join(folder, "bin", project, "release", project+".dll")
}

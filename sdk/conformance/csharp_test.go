package conformance_test

import (
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/superserver/superserver/internal/testing/dotnet"
)

var _ = register(csharpOn("dotnet")) && register(csharpOn("mono"))

// buildCSharp makes one build for both runtimes. The SDK's own tests run the analysers.
var buildCSharp = sync.OnceValues(func() (string, error) {
	folder := filepath.Join(scratch, "csharp")
	return dotnet.Output(folder, "SuperServer.Tests"), dotnet.BuildTests("../csharp", folder, "-p:RunAnalyzers=false")
})

func csharpOn(runtime string) *sdk {
	return &sdk{name: runtime, webSocket: true, command: func(t *testing.T, _, ca string) *exec.Cmd {
		dotnet.Need(t, runtime)
		program, err := buildCSharp()
		must(t, err)
		return exec.Command(runtime, program, "Driver.Run", ca)
	}}
}

// Package csharp_test builds the C# SDK, and checks on .NET and on Mono what the
// conformance suite cannot see. Most checks are methods of the program in tests.
package csharp_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/apitest"
	"github.com/superserver/superserver/internal/testing/dotnet"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// built is the folder of the one build that all tests share.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "superserver-csharp"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

// build is also the linter, as every analyser's warning is an error.
var build = sync.OnceValue(func() error {
	return dotnet.BuildTests(".", built, "-p:GeneratePackageOnBuild=true", "-p:PackageOutputPath="+built)
})

func need(t *testing.T, runtime string) {
	t.Helper()
	dotnet.Need(t, runtime)
	t.Parallel()
	must(t, build())
}

func onEachRuntime(t *testing.T, test func(t *testing.T, runtime string)) {
	t.Parallel()
	for _, runtime := range dotnet.Runtimes() {
		t.Run(runtime, func(t *testing.T) {
			need(t, runtime)
			test(t, runtime)
		})
	}
}

// run returns what a program prints, given some more of an environment.
func run(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return strings.ReplaceAll(string(out), "\r", "")
}

// check runs a method of the test program.
func check(t *testing.T, env []string, runtime string, args ...string) string {
	t.Helper()
	return run(t, env, runtime, append([]string{dotnet.Output(built, "SuperServer.Tests")}, args...)...)
}

// sample starts the sample world with the CA that a newcomer's server makes.
func sample(t *testing.T) *servertest.Server {
	return servertest.Start(t, server.Config{Data: t.TempDir()})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(text), "\r", "")
}

func TestParts(t *testing.T) {
	const manual = "../../docs/protocol.md"
	for _, args := range [][]string{
		{"Codec.EventsAreTheManualsBytes", manual},
		{"Codec.RepliesAndRecordsMeanWhatTheManualSays", manual},
		{"Codec.ADamagedRecordIsTakenOrCalledMalformed", manual},
		{"Parts.JsonIsReadAndWrittenExactly"},
		{"Parts.OnlyThisComputerIsReachedWithoutTLS"},
		{"Parts.AnEventIsKeptUntilTheServerIsKnownToHaveIt"},
		{"Parts.AFullQueueShedsMovesFirstAndCountsTheRest"},
		{"Motion.AnAdaptivePlayoutHidesResendsAndGlides"},
	} {
		t.Run(args[0], func(t *testing.T) {
			onEachRuntime(t, func(t *testing.T, runtime string) { check(t, nil, runtime, args...) })
		})
	}
}

func TestAQuietFrameAllocatesNothing(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, runtime string) {
		s := sample(t)
		check(t, nil, runtime, "Live.AQuietFrameAllocatesNothing", s.URL(), s.CAFile())
	})
}

func TestAStalledGameStaysLoggedIn(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, runtime string) {
		s := sample(t)
		check(t, nil, runtime, "Live.AStalledGameStaysLoggedIn", s.URL(), s.CAFile())
	})
}

func TestCancellingEndsAWaitAndNoMore(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, runtime string) {
		silent, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer silent.Close()
		s := sample(t)
		check(t, nil, runtime, "Live.CancellingEndsAWaitAndNoMore", s.URL(), s.CAFile(), silent.Addr().String())
	})
}

func TestAServerThatRefusedIsAskedLast(t *testing.T) {
	onEachRuntime(t, func(t *testing.T, runtime string) {
		var servers []string
		for range 2 {
			s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				http.Error(w, `{"error": "a_later_code", "message": "closed at `+r.Host+`"}`, http.StatusForbidden)
			}))
			defer s.Close()
			servers = append(servers, s.URL)
		}
		check(t, nil, runtime, "Live.AServerThatRefusedIsAskedLast", strings.Join(servers, ","))
	})
}

func TestThePublicAPIIsKept(t *testing.T) {
	need(t, "dotnet")
	apitest.Keep(t, "../../api/csharp.txt", strings.Split(strings.TrimSpace(check(t, nil, "dotnet", "Api.List")), "\n"))
}

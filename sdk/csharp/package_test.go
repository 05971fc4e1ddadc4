package csharp_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/dotnet"
)

// gameProject is what dotnet new console and dotnet add package leave, with the analysers on.
const gameProject = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>enable</Nullable>
    <AnalysisLevel>8-recommended</AnalysisLevel>
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="SuperServer.Client" Version="%s" />
  </ItemGroup>
</Project>
`

func TestTheManualsProgramWalksWithTheNuGetPackage(t *testing.T) {
	need(t, "dotnet")
	program := read(t, "example/Program.cs")
	if !strings.Contains(read(t, "../../docs/csharp.md"), "```csharp\n"+program+"```") {
		t.Error("the manual's program is not example/Program.cs")
	}
	// Asking for exactly the Unity package's version holds the two packages to one.
	var unity struct{ Version string }
	must(t, json.Unmarshal([]byte(read(t, "package/package.json")), &unity))
	game := t.TempDir()
	must(t, os.WriteFile(filepath.Join(game, "Program.cs"), []byte(program), 0o600))
	must(t, os.WriteFile(filepath.Join(game, "Game.csproj"), fmt.Appendf(nil, gameProject, "["+unity.Version+"]"), 0o600))
	must(t, dotnet.Build(game, built))

	s := sample(t)
	out := run(t, nil, "dotnet", dotnet.Output(built, "Game"), s.Config.Login, s.CAFile())
	// The greeting is played late, so on a busy machine the walk may end before it.
	if strings.Replace(out, "Brom: Welcome, ana.\n", "", 1) != "welcome to town\nwalked 3 tiles\n" {
		t.Errorf("it printed\n%s", out)
	}
}

func TestTheSDKNamesNothingThatIL2CPPCannotCompile(t *testing.T) {
	need(t, "dotnet")
	// An assembly holds the name of each namespace, type and method that it uses, between zero bytes.
	assembly := read(t, dotnet.Output(built, "SuperServer.Client"))
	if !strings.Contains(assembly, "System.Net.WebSockets\x00") {
		t.Fatal("the assembly's names cannot be read")
	}
	for _, name := range []string{"System.Reflection.Emit", "System.Linq.Expressions", "CallSite", "Activator", "MethodInfo", "PropertyInfo", "FieldInfo", "MakeGenericType"} {
		if strings.Contains(assembly, name+"\x00") {
			t.Errorf("the SDK uses %s", name)
		}
	}
}

// Unity ignores a file of an installed package that has no .meta file.
func TestEachFileOfTheUnityPackageHasItsMetaFile(t *testing.T) {
	guids := map[string]bool{}
	must(t, filepath.WalkDir("package", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "package" || entry.Name() == "Samples~" {
			return err
		}
		if asset, ok := strings.CutSuffix(path, ".meta"); ok {
			_, guid, _ := strings.Cut(read(t, path), "\nguid: ")
			if guid, _, _ = strings.Cut(guid, "\n"); len(guid) != 32 || guids[guid] {
				t.Errorf("%s needs a guid of its own", path)
			}
			guids[guid] = true
			_, err = os.Stat(asset)
		} else if _, missing := os.Stat(path + ".meta"); missing != nil {
			t.Errorf("%s.meta is missing: write it as\nfileFormatVersion: 2\nguid: %.16x", path, sha256.Sum256([]byte(path)))
		}
		return err
	}))
}

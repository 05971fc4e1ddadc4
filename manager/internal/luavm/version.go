package luavm

import (
	"fmt"
	"runtime/debug"

	"github.com/superserver/superserver/manager/internal/luavm/internals"
)

const (
	gopherLua = "github.com/yuin/gopher-lua"
	// testedVersion may be raised, with go.mod, once this package's tests pass on the new one.
	testedVersion = "v1.1.2"
)

// CheckBuild fails if this program was built with another gopher-lua than the
// tested one, as the go.mod of a program that embeds the server can bring about.
// Call it before anything else in this package.
func CheckBuild() error {
	var err error
	if build, ok := debug.ReadBuildInfo(); ok { // a build without modules has only the layout to go by
		err = checkVersion(build.Deps)
	}
	if err == nil {
		err = internals.CheckLayout()
	}
	if err != nil {
		return fmt.Errorf("%w, and scripts run correctly only on gopher-lua %[3]s: put `replace %[2]s => %[2]s %[3]s` in the program's go.mod, and build it again",
			err, gopherLua, testedVersion)
	}
	return nil
}

func checkVersion(modules []*debug.Module) error {
	for _, m := range modules {
		if m.Path != gopherLua {
			continue
		}
		if m.Replace != nil {
			m = m.Replace
		}
		if m.Path != gopherLua || m.Version != testedVersion {
			return fmt.Errorf("this program was built with %s %s", m.Path, m.Version)
		}
	}
	return nil
}

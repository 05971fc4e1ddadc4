package main

import (
	"runtime/debug"
	"strings"
)

// version is set by the linker; see deploy/build.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return version
}

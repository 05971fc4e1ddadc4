// Package editor embeds the definitions of the Lua API for lua-language-server.
// A server never runs them, or any *.d.lua file, but learns from them which arguments
// to warn of. The package has no state.
package editor

import (
	"embed"
	"io/fs"
)

//go:embed *.d.lua
var files embed.FS

// Definitions returns the *.d.lua files.
func Definitions() fs.FS { return files }

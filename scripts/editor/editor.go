// Package editor embeds the definitions of the Lua API for lua-language-server. The server never runs a *.d.lua
// file, but it reads these signatures to warn of wrong arguments. The package has no state.
package editor

import (
	"embed"
	"io/fs"
)

//go:embed *.d.lua
var files embed.FS

// Definitions returns the *.d.lua files.
func Definitions() fs.FS { return files }

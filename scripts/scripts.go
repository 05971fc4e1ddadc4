// Package scripts embeds the sample world, which is also this folder.
package scripts

import (
	"embed"
	"io/fs"
)

//go:embed lib migrations npcs rules zones
var files embed.FS

// World returns the sample world's folder.
func World() fs.FS { return files }

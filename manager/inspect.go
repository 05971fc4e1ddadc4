package manager

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/text/printable"
	"github.com/superserver/superserver/manager/internal/check"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

// CheckConfig has those settings of a server that can decide whether a world
// starts. The zero value is the defaults.
type CheckConfig struct {
	ScriptBudget time.Duration // as in [Config]
}

// Inspect is [Check] for a server with these settings. It also returns the maps
// that could be read, sorted by name.
func Inspect(ctx context.Context, files fs.FS, cfg CheckConfig) ([]Finding, []Map, error) {
	if err := cmp.Or(luavm.CheckBuild(), luavm.CheckBudget(cfg.ScriptBudget)); err != nil {
		return nil, nil, err
	}
	w, problems := world.Load(files)
	var maps []Map
	for _, l := range w.Atlas {
		if l.File != "" {
			maps = append(maps, Map{l.Name, l})
		}
	}
	found, err := check.Run(ctx, files, w, problems, cfg.ScriptBudget)
	findings := make([]Finding, len(found))
	for i, f := range found {
		findings[i] = Finding{f.File, f.Line, f.Message, f.Warning}
	}
	return findings, maps, err
}

// Map is a zone's map, as the server understands it. Only [Inspect] makes a usable one.
type Map struct {
	Zone   string
	layout *layout.Layout
}

// In describes the map on one line: its file, how many walls it has, what made them, and whether it runs as
// instances. As in [Finding.In], dir is the world's folder, and goes before the file.
func (m Map) In(dir string) string {
	l := m.layout
	walls := "no walls"
	if l.WallTiles > 0 {
		sources := make([]string, len(l.WallSources))
		for i, s := range l.WallSources {
			sources[i] = fmt.Sprintf("%d from %s", s.Tiles, s.Name)
		}
		walls = fmt.Sprintf("walls on %d of %d tiles: %s", l.WallTiles, l.Bounds.Width*l.Bounds.Height, strings.Join(sources, ", "))
	}
	line := filepath.Join(dir, filepath.FromSlash(l.File)) + ": " + walls
	if l.Instanced() {
		kind := "temporary"
		if l.Instancing == layout.Kept {
			kind = "kept"
		}
		line += fmt.Sprintf("; runs as %s instances, which end after %s s without players", kind, strconv.FormatFloat(l.Linger.Seconds(), 'f', -1, 64))
	}
	return printable.Text(line)
}

// Picture draws the map's walls and objects from above.
func (m Map) Picture() image.Image { return m.layout.Picture() }

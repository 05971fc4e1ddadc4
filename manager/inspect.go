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

// CheckConfig has the server's settings that decide whether a world starts.
type CheckConfig struct {
	ScriptBudget time.Duration // as in [Config]
}

// Inspect is [Check] for a server with these settings. It also returns the maps that could be read, sorted by their zones' names.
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
	found, err := check.Loaded(ctx, files, w, problems, cfg.ScriptBudget)
	findings := make([]Finding, len(found))
	for i, f := range found {
		findings[i] = Finding{f.File, f.Line, f.Message, f.Warning}
	}
	return findings, maps, err
}

// Map is a zone's map, as the server understands it. [Inspect] makes them.
type Map struct {
	Zone   string
	layout *layout.Layout
}

// In says on one line how many walls the map has, what made them, and whether it
// runs as instances. The world's folder goes before its file.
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

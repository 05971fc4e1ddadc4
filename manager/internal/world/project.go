package world

import (
	"cmp"
	"slices"
	"strings"

	"github.com/superserver/superserver/manager/internal/tiled"
)

const projectEnding = ".tiled-project"

// readProject reads the Tiled project that is nearest the top of the world. The
// maps can be used without one, so a fault in it is only a warning.
func (l *loader) readProject() {
	if len(l.projects) == 0 {
		return
	}
	used := slices.MinFunc(l.projects, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	for _, name := range l.projects {
		if name != used {
			l.warn("%s:1: not read, since the classes' defaults come from %s; keep one Tiled project in the world", name, used)
		}
	}
	var err error
	if l.world.Project, err = tiled.ParseProject(l.files, used); err != nil {
		l.warn("%w; until then the maps get no defaults from their classes", err)
	}
}

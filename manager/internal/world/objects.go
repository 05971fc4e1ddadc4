package world

import (
	"fmt"
	"math/rand/v2"

	"github.com/superserver/superserver/manager/internal/layout"
)

// checkObjects finds the spawns, NPCs and portals that could only fail in play.
func (l *loader) checkObjects() {
	random := rand.New(rand.NewPCG(0, 0))
	atlas := l.world.Atlas
	for _, zone := range atlas {
		for _, o := range zone.Objects {
			var err error
			switch o.Class {
			case layout.Spawn, layout.NPC: // these have been moved to a free tile, if the map has one
				err = zone.CheckFree(layout.At(o))
			case layout.Portal:
				_, _, err = atlas.Through(zone, o, random)
				if layout.Text(o, "zone") == "" && layout.Text(o, "place") == "" {
					l.warn("%s:%d: portal %q leads to this zone's own spawn; give it a string property zone or place", zone.File, o.Line, o.Name)
				}
			}
			if err != nil {
				l.report(fmt.Errorf("%s:%d: %s %q: %w", zone.File, o.Line, o.Class, o.Name, err))
			}
		}
	}
}

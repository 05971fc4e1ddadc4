package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// checkProperties warns of a misspelt map property, such as ss_instances, which would silently do nothing.
func (l *loader) checkProperties(zone *layout.Layout) {
	known := []string{tiled.WallsProperty, layout.InstanceProperty, layout.LingerProperty}
	for _, name := range slices.Sorted(maps.Keys(zone.Properties)) {
		if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(name)), "ss") {
			continue
		}
		meant, near := suggest.Closest(name, known)
		if strings.EqualFold(name, "ss_start") { // start is older than the prefix
			meant, near = "start", true
		}
		if near && !strings.EqualFold(name, meant) {
			l.warn("%s:1: the map property %q means nothing to the server; did you mean %q?", zone.File, name, meant)
		}
	}
}

package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// checkProperties warns of a map property such as ss_instances, which would otherwise do nothing without a word.
func (l *loader) checkProperties(zone *layout.Layout) {
	known := []string{tiled.WallsProperty, layout.InstanceProperty, layout.LingerProperty}
	for _, name := range slices.Sorted(maps.Keys(zone.Properties)) {
		if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(name)), "ss") {
			continue
		}
		if meant, near := suggest.Closest(name, known); near && !strings.EqualFold(name, meant) {
			l.warn("%s:1: the map property %q means nothing to the server; did you mean %q?", zone.File, name, meant)
		}
	}
}

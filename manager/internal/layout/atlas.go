package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// Atlas is all of a world's zones, sorted by name. It has at least one.
type Atlas []*Layout

// Zone returns the zone of that name.
func (a Atlas) Zone(name string) (*Layout, error) {
	if i, ok := slices.BinarySearchFunc(a, name, func(l *Layout, name string) int { return strings.Compare(l.Name, name) }); ok {
		return a[i], nil
	}
	names := make([]string, len(a))
	for i, l := range a {
		names[i] = l.Name
	}
	return nil, fmt.Errorf("there is no zone %q%s", name, suggest.Hint(name, names))
}

// Start returns the zone of new players: the one marked so, else the first
// ordinary one with a spawn, else the first ordinary one.
func (a Atlas) Start() *Layout {
	for _, l := range a {
		for key, value := range l.Properties {
			if strings.EqualFold(key, "start") && value == true {
				return l
			}
		}
	}
	for _, l := range a {
		if !l.Instanced() && slices.ContainsFunc(l.Objects, func(o *tiled.Object) bool { return o.Class == Spawn }) {
			return l
		}
	}
	return a[max(slices.IndexFunc(a, func(l *Layout) bool { return !l.Instanced() }), 0)]
}

// Locate finds a place in a zone; without a place's name, one of its spawns.
func (a Atlas) Locate(zone, place string, random *rand.Rand) (*Layout, events.Position, error) {
	l, err := a.Zone(zone)
	if err != nil {
		return nil, events.Position{}, err
	}
	if place == "" {
		return l, l.Spawn(random), nil
	}
	o, err := l.Place(place)
	if err != nil {
		return nil, events.Position{}, err
	}
	return l, At(o), l.CheckFree(At(o))
}

// Through finds where a portal of the zone from leads.
func (a Atlas) Through(from *Layout, portal *tiled.Object, random *rand.Rand) (*Layout, events.Position, error) {
	zone := Text(portal, "zone")
	if zone == "" {
		zone = from.Name
	}
	return a.Locate(zone, Text(portal, "place"), random)
}

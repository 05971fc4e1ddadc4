// Package layout is the fixed geography of a world: its zones, their walls and
// their named places. Nothing here changes once made, so all zones share it.
package layout

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// The classes of map object.
const (
	Spawn  = "spawn"
	NPC    = "npc"
	Area   = "area"
	Portal = "portal"
)

// Layout is one zone's geography.
type Layout struct {
	Name       string
	File       string // the map's path in the world, or empty
	Bounds     events.Bounds
	Walls      *walls.Grid
	Properties map[string]any
	Objects    []*tiled.Object
	Instancing Instancing
	Linger     time.Duration // how long an empty instance waits before it ends

	// WallTiles counts the map's walls, and WallSources says what made them.
	WallTiles   int
	WallSources []tiled.WallSource

	places    map[string]*tiled.Object
	classless []string // see tiled.Map
	spawns    []events.Position
	shared    shared
}

// Open returns the zone of a world without maps: no walls, and a spawn at 0, 0.
func Open() *Layout {
	const side = walls.MaxSide
	return &Layout{
		Name:   "main",
		Bounds: events.Bounds{MinX: -side / 2, MinY: -side / 2, Width: side, Height: side},
		spawns: []events.Position{{}},
	}
}

// Same reports whether two readings of a map give the same zone. It leaves out what running zones work out from it.
func (l *Layout) Same(other *Layout) bool {
	read := func(l *Layout) []any { return []any{l.File, l.Bounds, l.Walls, l.Properties, l.Objects} }
	return reflect.DeepEqual(read(l), read(other))
}

// FromMap returns the zone that a map describes.
func FromMap(name, file string, m *tiled.Map) *Layout {
	l := &Layout{
		Name: name, File: file, Walls: m.Walls, Properties: m.Properties,
		Bounds: events.Bounds{MinX: m.MinX, MinY: m.MinY, Width: m.Width, Height: m.Height},
		places: map[string]*tiled.Object{}, WallTiles: m.WallTiles, WallSources: m.WallSources, classless: m.Classless,
	}
	for i := range m.Objects {
		o := &m.Objects[i]
		l.Objects = append(l.Objects, o)
		if o.Class == Spawn {
			l.spawns = append(l.spawns, At(o))
		}
		// An object made to be a place wins over another that shares its name.
		if old := l.places[o.Name]; o.Name != "" && (old == nil || o.Class == "place" && old.Class != "place") {
			l.places[o.Name] = o
		}
	}
	if len(l.spawns) == 0 {
		l.spawns = append(l.spawns, l.freeCentre())
	}
	return l
}

// At is an object's position.
func At(o *tiled.Object) events.Position { return events.Position{X: o.X, Y: o.Y} }

// Text returns an object's property if it is a string, else "".
func Text(o *tiled.Object, property string) string {
	value, _ := o.Property(property)
	text, _ := value.(string)
	return text
}

// Kind returns the kind of NPC that an object of the class NPC asks for.
func Kind(o *tiled.Object) string {
	if kind := Text(o, "kind"); kind != "" {
		return kind
	}
	return o.Name
}

// Free reports whether an entity can stand at a position.
func (l *Layout) Free(p events.Position) bool {
	return l.Bounds.Contains(p.X, p.Y) && !l.Walls.At(p.X, p.Y)
}

// CheckFree is Free with the reason.
func (l *Layout) CheckFree(p events.Position) error {
	switch {
	case !p.Valid() || !l.Bounds.Contains(p.X, p.Y):
		return fmt.Errorf("%g, %g is outside the zone %q", p.X, p.Y, l.Name)
	case l.Walls.At(p.X, p.Y):
		return fmt.Errorf("%g, %g is inside a wall of the zone %q", p.X, p.Y, l.Name)
	}
	return nil
}

// Place returns the object of that name.
func (l *Layout) Place(name string) (*tiled.Object, error) {
	if o := l.places[name]; o != nil {
		return o, nil
	}
	return nil, fmt.Errorf("the zone %q has no place %q%s", l.Name, name, cmp.Or(l.ClassHint(name), suggest.Hint(name, l.PlaceNames())))
}

// ClassHint ends the error about a missing place, if the map has an object of that name without a class.
func (l *Layout) ClassHint(name string) string {
	if !slices.Contains(l.classless, name) {
		return ""
	}
	return fmt.Sprintf("; %s has an object of that name without a class: set its Class to place or area", l.File)
}

// Find is Place with nil for a name that is not there, and no search for a likelier one.
func (l *Layout) Find(name string) *tiled.Object { return l.places[name] }

// PlaceNames lists the named objects, sorted.
func (l *Layout) PlaceNames() []string { return slices.Sorted(maps.Keys(l.places)) }

// Spawn picks where a new player appears.
func (l *Layout) Spawn(random *rand.Rand) events.Position {
	return l.spawns[random.IntN(len(l.spawns))]
}

// freeCentre finds the free tile nearest the middle of the zone.
func (l *Layout) freeCentre() events.Position {
	b := l.Bounds
	tile := func(x, y int) events.Position { return events.Position{X: float64(x) + 0.5, Y: float64(y) + 0.5} }
	centre := tile(b.MinX+b.Width/2, b.MinY+b.Height/2)
	best, nearest := centre, math.Inf(1)
	for y := b.MinY; y < b.MinY+b.Height; y++ {
		for x := b.MinX; x < b.MinX+b.Width; x++ {
			if d := centre.Distance(tile(x, y)); d < nearest && !l.Walls.Wall(x, y) {
				best, nearest = tile(x, y), d
			}
		}
	}
	return best
}

// Package oversee is what an operator sees of a running world and of a gateway.
// It owns no state: the manager and the gateway fill in its plain values.
package oversee

import (
	"context"
	"time"

	"github.com/superserver/superserver/events"
)

// World is a running world. Only Look and the Desk's methods wait for a zone.
type World interface {
	Desk
	Stats() WorldStats
	// Residents returns the characters in the world, by id.
	Residents() map[uint64]Resident
	// InWorld reports whether a character is among them.
	InWorld(character uint64) bool
	// Look returns who is where in a zone, which it waits for until ctx ends.
	// Callers may share the result, and must not change it.
	Look(ctx context.Context, zone string) (Scene, error)
	Chart(zone string) (Chart, error)
	// Maps lists the maps whose Art can be asked for.
	Maps() Maps
	// Art reads from the world's folder how one of those maps looks. Nothing is kept.
	Art(name string) Art
	// ScriptErrors returns the lines that have failed since the last reload: the
	// latest first, and at most 50.
	ScriptErrors() []ScriptError
	// Announce sends every player the notice [events.NoticeAnnouncement], which the
	// gateways have when it returns. It fails only for a text that is empty, too
	// long or not one line of UTF-8.
	Announce(text string) error
}

// Resident is a character in the world.
type Resident struct {
	Name string // empty until it has been loaded
	Zone string // empty while it is loaded or travels
	// Map is the name of the zone's map, and Instance the key of an instance.
	Map, Instance string
}

// Scene is a copy of who is where in a zone, hidden ones included.
type Scene struct {
	Players, NPCs []Figure
	Omitted       int // NPCs past the first 10,000
	// Altered lists the tiles where scripts have changed the Chart's walls,
	// as pairs of a first tile and a count.
	Altered []uint32
}

// Figure is a player or an NPC in a Scene.
type Figure struct {
	ID     events.EntityID
	UID    uint64 // a player's character
	Name   string
	X, Y   float64
	Hidden bool
}

// Chart is a zone's geography.
type Chart struct {
	Bounds events.Bounds
	// Walls has a bit for each tile, row by row, starting with the lowest bit
	// of the first byte. It is nil for a zone without a map.
	Walls  []byte
	Places []Place
}

// Place is an area or a portal, with the box round it.
type Place struct {
	Name, Class            string
	MinX, MinY, MaxX, MaxY float64
}

// Maps names a world's map files, as a Welcome does.
type Maps struct {
	Names []string
	// Edition changes whenever the world's folder is read again.
	Edition uint64
}

// Art is all that a browser needs to draw a map, or else why that cannot be had.
type Art struct {
	Map     []byte            // the JSON of GET /v1/maps/NAME
	Images  map[string][]byte // by the last part of their URLs, which is made from their content
	Problem string
}

// ScriptError is the latest mistake on one line of a script.
type ScriptError struct {
	Where     string // "file:line", or else the handler
	Zone      string
	In        string // the event, hook or task
	Message   string
	Traceback string
	At        time.Time
	Count     uint64 // of the mistakes on that line
}

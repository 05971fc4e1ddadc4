package manager

import (
	"context"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/realm"
	"github.com/superserver/superserver/manager/internal/zone"
)

// What an operator sees of a running world.
type (
	Resident = realm.Resident
	Scene    = zone.Scene
	Figure   = zone.Figure
)

// Residents returns the characters in the world, by id. It waits for no zone.
func (m *Manager) Residents() map[uint64]Resident { return m.realm.Residents() }

// Look returns who is where in a zone, which it waits for until ctx ends.
// Callers may share the result, and must not change it.
func (m *Manager) Look(ctx context.Context, zone string) (Scene, error) {
	return m.realm.Look(ctx, zone)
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

// maxPlaces is more than can be told apart on a screen.
const maxPlaces = 2000

// Chart returns a zone's geography. It waits for no zone.
func (m *Manager) Chart(zone string) (Chart, error) {
	l, err := m.realm.Layout(zone)
	if err != nil {
		return Chart{}, err
	}
	chart := Chart{Bounds: l.Bounds}
	if l.Walls != nil {
		chart.Walls = make([]byte, (l.Bounds.Width*l.Bounds.Height+7)/8)
		for start, length := range l.Walls.Runs() {
			for tile := start; tile < start+length; tile++ {
				chart.Walls[tile/8] |= 1 << (tile % 8)
			}
		}
	}
	for _, o := range l.Objects {
		if (o.Class == layout.Area || o.Class == layout.Portal) && len(chart.Places) < maxPlaces {
			p := Place{Name: o.Name, Class: o.Class}
			p.MinX, p.MinY, p.MaxX, p.MaxY = o.Box()
			chart.Places = append(chart.Places, p)
		}
	}
	return chart, nil
}

// ScriptErrors returns the lines that have failed since the last reload: the
// latest first, and at most 50.
func (m *Manager) ScriptErrors() []ScriptError { return m.journal.recent() }

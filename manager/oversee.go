package manager

import (
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/realm"
)

// Oversee returns the operator's view of the world, or nil for a nil Manager.
func (m *Manager) Oversee() oversee.World {
	if m == nil {
		return nil
	}
	return overseen{m.realm, m}
}

type overseen struct {
	*realm.Realm
	manager *Manager
}

func (w overseen) ScriptErrors() []oversee.ScriptError { return w.manager.journal.recent() }

// maxPlaces is more than can be told apart on a screen.
const maxPlaces = 2000

func (w overseen) Chart(zone string) (oversee.Chart, error) {
	l, err := w.Layout(zone)
	if err != nil {
		return oversee.Chart{}, err
	}
	chart := oversee.Chart{Bounds: l.Bounds}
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
			p := oversee.Place{Name: o.Name, Class: o.Class}
			p.MinX, p.MinY, p.MaxX, p.MaxY = o.Box()
			chart.Places = append(chart.Places, p)
		}
	}
	return chart, nil
}

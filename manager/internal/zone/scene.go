package zone

import "github.com/superserver/superserver/events"

// maxSceneNPCs keeps a look at a zone to about a millisecond.
const maxSceneNPCs = 10_000

// Scene is a copy of who is where in a zone, hidden ones included.
type Scene struct {
	Players, NPCs []Figure
	Omitted       int // NPCs past the first 10,000
}

// Figure is a player or an NPC in a Scene.
type Figure struct {
	ID     events.EntityID
	UID    uint64 // a player's character
	Name   string
	X, Y   float64
	Hidden bool
}

func (e *Entity) figure() Figure {
	return Figure{ID: e.ID, Name: e.name, X: e.position.X, Y: e.position.Y, Hidden: e.hidden}
}

// Scene copies the zone's state for another goroutine.
func (z *Zone) Scene() Scene {
	npcs := z.Counts().NPCs
	s := Scene{Players: make([]Figure, len(z.players)), NPCs: make([]Figure, 0, min(npcs, maxSceneNPCs))}
	for i, p := range z.players {
		s.Players[i] = p.figure()
		s.Players[i].UID = p.UID
	}
	// By cell and not by the map of entities, so that each look omits the same ones.
	for c := range z.grid.in(span{right: z.grid.columns - 1, bottom: z.grid.rows - 1}) {
		for _, e := range c.members {
			if len(s.NPCs) == maxSceneNPCs {
				s.Omitted = npcs - maxSceneNPCs
				return s
			}
			if e.Player == nil && !e.gone {
				s.NPCs = append(s.NPCs, e.figure())
			}
		}
	}
	return s
}

package zone

import "github.com/superserver/superserver/internal/oversee"

// maxSceneNPCs keeps a look at a zone to about a millisecond.
const maxSceneNPCs = 10_000

func (e *Entity) figure() oversee.Figure {
	return oversee.Figure{ID: e.ID, Name: e.name, X: e.position.X, Y: e.position.Y, Hidden: e.hidden}
}

// Scene copies the zone's state for another goroutine.
func (z *Zone) Scene() oversee.Scene {
	npcs := z.Counts().NPCs
	s := oversee.Scene{Players: make([]oversee.Figure, len(z.players)), NPCs: make([]oversee.Figure, 0, min(npcs, maxSceneNPCs))}
	for i, p := range z.players {
		s.Players[i] = p.figure()
		s.Players[i].UID = p.UID
	}
	for runs := range z.altered {
		for _, run := range runs {
			s.Altered = append(s.Altered, run.Start, run.Length)
		}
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

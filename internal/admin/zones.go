package admin

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

const (
	// lookTimeout is forty ticks. A zone that takes longer is stuck or far behind.
	lookTimeout = 2 * time.Second
	// maxNamed is how many players, or NPCs, a scene names. More could not be read on a map.
	maxNamed = 1000
)

type zoneMap struct {
	X      int     `json:"x"`
	Y      int     `json:"y"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Walls  []byte  `json:"walls"`
	Places []place `json:"places"`
}

type place struct {
	Name  string  `json:"name"`
	Class string  `json:"class"`
	MinX  float64 `json:"min_x"`
	MinY  float64 `json:"min_y"`
	MaxX  float64 `json:"max_x"`
	MaxY  float64 `json:"max_y"`
}

func noZone(err error) error { return &refusal{http.StatusNotFound, "no_zone", err.Error()} }

func showMap(world oversee.World, r *http.Request) (zoneMap, error) {
	chart, err := world.Chart(r.FormValue("zone"))
	if err != nil {
		return zoneMap{}, noZone(err)
	}
	b := chart.Bounds
	m := zoneMap{b.MinX, b.MinY, b.Width, b.Height, chart.Walls, make([]place, len(chart.Places))}
	for i, p := range chart.Places {
		m.Places[i] = place(p)
	}
	return m, nil
}

type scene struct {
	Players []figure `json:"players"`
	NPCs    []figure `json:"npcs"`
	Omitted int      `json:"omitted"`
	Altered []uint32 `json:"altered,omitempty"`
}

type figure struct {
	ID     uint32  `json:"id"`
	UID    uint64  `json:"uid,omitempty"`
	Name   string  `json:"name,omitempty"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Hidden bool    `json:"hidden,omitempty"`
}

func (s *Server) scene(world oversee.World, r *http.Request) (scene, error) {
	ctx, cancel := context.WithTimeout(r.Context(), lookTimeout)
	defer cancel()
	zone := r.FormValue("zone")
	seen, err := world.Look(ctx, zone)
	switch closed := s.cfg.Closed(); {
	case err == nil:
		return scene{figures(seen.Players), figures(seen.NPCs), seen.Omitted, seen.Altered}, nil
	case closed != nil:
		return scene{}, closed
	case ctx.Err() != nil:
		return scene{}, &refusal{http.StatusGatewayTimeout, "zone_stuck", fmt.Sprintf("the zone %q has not answered for %s", zone, lookTimeout)}
	}
	return scene{}, noZone(err)
}

func figures(seen []oversee.Figure) []figure {
	round := func(v float64) float64 { return math.Round(v*100) / 100 }
	list := make([]figure, len(seen))
	for i, f := range seen {
		list[i] = figure{ID: uint32(f.ID), UID: f.UID, X: round(f.X), Y: round(f.Y), Hidden: f.Hidden}
		if len(seen) <= maxNamed {
			list[i].Name = f.Name
		}
	}
	return list
}

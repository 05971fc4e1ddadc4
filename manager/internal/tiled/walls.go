package tiled

import (
	"errors"
	"fmt"
	"slices"
)

// WallSource is a part of a map that made walls.
type WallSource struct {
	Name  string // such as: collides in "World"
	Tiles int    // that it blocks, whether or not another source does too
}

// way is a way in which a layer can make walls.
type way int

const (
	wholeLayer way = iota // all its tiles or objects
	byCollides            // those whose collides property is true
	byShapes              // its tiles' collision shapes
	wayCount
)

func (w way) String() string { return [...]string{"layer", "collides in", "shapes in"}[w] }

// choice says in which ways a layer makes walls. ways holds the tiles marked in
// each way, or nil for a way that was not chosen.
type (
	choice [wayCount]bool
	ways   [wayCount]*marks
)

// buildWalls takes the walls from what ss_walls names, or else from the tile
// layers called walls, or else from all the collision data that the map has.
func (p *parser) buildWalls() {
	m := &p.result
	if p.err != nil {
		return
	}
	if choose := p.namedSources(); choose != nil {
		p.readSources(choose, p.addWalls)
	} else if hasWalls(p.layers) {
		p.readSources(func(l layer) choice { return choice{wholeLayer: l.walls} }, p.addWalls)
		p.warnOfUnusedSources()
	} else {
		used := map[*element]bool{}
		p.guess(likelySources, func(l layer, s WallSource, from *marks) {
			if used[l.element] = true; s.Tiles < m.Width*m.Height {
				p.addWalls(l, s, from)
			} else {
				p.warn(l.element, "%s would block every tile, so it is not used; name the walls' sources in the map property ss_walls", s.Name)
			}
		})
		p.warnOfLookalikes(used)
	}
	m.WallTiles = countWalls(m.Walls)
}

func (p *parser) addWalls(_ layer, s WallSource, from *marks) {
	for start, length := range from.grid.Runs() {
		p.result.Walls.SetRun(start, length)
	}
	p.result.WallSources = append(p.result.WallSources, s)
}

// readSources calls found for each chosen source that blocks any tile.
func (p *parser) readSources(choose func(layer) choice, found func(layer, WallSource, *marks)) {
	ours := map[*element]bool{}
	for _, s := range p.found {
		ours[s.object] = true
	}
	for _, l := range p.layers {
		var to ways
		for w, chosen := range choose(l) {
			if chosen {
				to[w] = &marks{parser: p}
			}
		}
		switch {
		case to == ways{}:
		case l.kind == "layer":
			p.try(func() { p.markTiles(l, to) })
		default:
			for _, e := range l.children {
				if e.kind == "object" && !ours[e] {
					p.try(func() { p.markObject(l, e, to) })
				}
			}
		}
		for w, from := range to {
			if from != nil && from.grid != nil {
				found(l, WallSource{fmt.Sprintf("%v %q", way(w), l.attrs["name"]), countWalls(from.grid)}, from)
			}
		}
	}
}

// guess is readSources for collision data that the map did not name as its walls. A fault in such data
// must not stop the world, so it becomes a warning, and the rest is used.
func (p *parser) guess(choose func(layer) choice, found func(layer, WallSource, *marks)) {
	if p.err != nil {
		return
	}
	p.lenient = true
	p.readSources(choose, found)
	p.forgive()
	p.lenient, p.steps = false, 0
}

// try reads one piece of collision data, unless there has been an error.
func (p *parser) try(read func()) {
	if p.err != nil {
		return
	}
	if read(); p.lenient && p.steps <= maxSteps {
		p.forgive()
	}
}

// forgive turns the parser's error into a warning.
func (p *parser) forgive() {
	if e, ok := errors.AsType[*Error](p.err); ok {
		p.warn(&element{file: e.File, line: e.Line}, "some walls may be missing: %s", e.Message)
		p.err = nil
	}
}

// warnOfUnusedSources tells of collision data beside the walls layers. Faults in it do not matter.
func (p *parser) warnOfUnusedSources() {
	var at []*element
	var unused []WallSource
	before := slices.Clone(p.result.Warnings)
	p.guess(func(l layer) choice {
		if l.walls {
			return choice{}
		}
		return likelySources(l)
	}, func(l layer, s WallSource, _ *marks) { at, unused = append(at, l.element), append(unused, s) })
	p.result.Warnings = before
	for i, s := range unused {
		p.warn(at[i], `%s is not used for walls, since the map has a "walls" tile layer; name the sources that you want in the map property ss_walls`, s.Name)
	}
}

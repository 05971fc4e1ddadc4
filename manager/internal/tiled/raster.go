package tiled

import (
	"math"
	"slices"

	"github.com/superserver/superserver/internal/protocol/walls"
)

// figure is a collision shape as a polygon or, if open, a polyline.
type figure struct {
	points []vector
	open   bool
}

func (f figure) moved(move func(vector) vector) figure {
	points := make([]vector, len(f.points))
	for i, v := range f.points {
		points[i] = move(v)
	}
	return figure{points, f.open}
}

// span is the tiles of one row from left up to, but not including, right.
type span struct{ left, right, y int }

// spend counts steps of work on the map's walls, and reports whether to go on.
func (p *parser) spend(steps int) bool {
	if p.steps += steps; p.steps > maxSteps {
		p.fail(p.root, "the map's walls take more than %d steps to work out; use fewer or smaller collision shapes, or split the zone", maxSteps)
	}
	return p.err == nil
}

// cover marks the tiles whose centres are in a figure, and reports whether there
// are any, on the map or off it. Left and top edges are in, as for an area.
func (p *parser) cover(f figure, mark func(span)) (found bool) {
	if f.open {
		return false
	}
	firstCentre := func(from float64) int { return int(math.Ceil(from - 0.5)) }
	low, high := boxOf(f.points)
	var cuts []float64
	for y := firstCentre(low.y); y < firstCentre(high.y) && p.spend(len(f.points)); y++ {
		cuts = cuts[:0]
		middle, a := float64(y)+0.5, f.points[len(f.points)-1]
		for _, b := range f.points {
			if (a.y > middle) != (b.y > middle) {
				cuts = append(cuts, a.x+(middle-a.y)/(b.y-a.y)*(b.x-a.x))
			}
			a = b
		}
		p.spend(4 * len(cuts))
		slices.Sort(cuts)
		for pair := range slices.Chunk(cuts, 2) {
			if s := (span{firstCentre(pair[0]), firstCentre(pair[1]), y}); s.left < s.right {
				mark(s)
				found = true
			}
		}
	}
	return found
}

// cross marks the tiles that a figure's sides pass through. A line that runs exactly
// between two tiles takes the tile nearer to toward. A polygon's side there takes
// neither, unless the polygon is itself no more than a line.
func (p *parser) cross(f figure, toward vector, mark func(span)) {
	points, found := f.points, false
	if !f.open {
		points = append(slices.Clip(points), points[0])
	}
	for _, betweenTiles := range []bool{f.open, true} {
		for i := 1; i < len(points) && p.err == nil; i++ {
			a, b := points[i-1], points[i]
			var nudge vector
			switch {
			case a == b:
				continue
			case a.x == b.x && a.x == math.Floor(a.x):
				nudge.x = math.Copysign(0.5, toward.x-a.x)
			case a.y == b.y && a.y == math.Floor(a.y):
				nudge.y = math.Copysign(0.5, toward.y-a.y)
			}
			if betweenTiles || nudge == (vector{}) {
				p.crossLine(a.plus(nudge), b.plus(nudge), mark)
				found = true
			}
		}
		if found {
			return
		}
	}
}

// crossLine marks the tiles whose insides a line passes through.
func (p *parser) crossLine(a, b vector, mark func(span)) {
	// Far above rounding error, so that a line through a corner does not take the tiles beside it.
	const tiny = 1e-7
	if a.y > b.y {
		a, b = b, a
	}
	for y := math.Floor(a.y); y < b.y && p.spend(8); y++ {
		from, to := a.x, b.x
		if a.y < b.y {
			slope := (b.x - a.x) / (b.y - a.y)
			from, to = a.x+(max(y, a.y)-a.y)*slope, a.x+(min(y+1, b.y)-a.y)*slope
		}
		left := int(math.Floor(min(from, to) + tiny))
		mark(span{left, max(int(math.Ceil(max(from, to)-tiny)), left+1), int(y)})
	}
}

// marks is the tiles that one source blocks.
type marks struct {
	*parser
	grid *walls.Grid // nil until a tile is marked
}

func (m *marks) mark(s span) {
	r := &m.result
	left, right := max(s.left, r.MinX), min(s.right, r.MinX+r.Width)
	if m.steps++; left >= right || s.y < r.MinY || s.y >= r.MinY+r.Height || !m.spend((right-left)/64) {
		return
	}
	if m.grid == nil {
		m.spend(r.Width * r.Height / 64)
		m.grid = walls.New(r.MinX, r.MinY, r.Width, r.Height)
	}
	m.grid.SetRun((s.y-r.MinY)*r.Width+left-r.MinX, right-left)
}

func countWalls(g *walls.Grid) (tiles int) {
	for _, length := range g.Runs() {
		tiles += length
	}
	return tiles
}

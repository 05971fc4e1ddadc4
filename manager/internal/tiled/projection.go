package tiled

import "math"

// projection converts between the three measures of a map: the pixels in which
// objects are saved, the pixels in which Tiled draws, and tiles. The first two
// differ only on an isometric map. Drawn pixels count from the first corner of tile 0, 0.
type projection struct {
	tileSize  vector // as drawn
	isometric bool
}

// drawn converts saved pixels. An isometric map saves both axes in units of a tile's height.
func (g projection) drawn(saved vector) vector {
	if !g.isometric {
		return saved
	}
	return vector{(saved.x - saved.y) * g.tileSize.x / g.tileSize.y / 2, (saved.x + saved.y) / 2}
}

// tiles converts drawn pixels.
func (g projection) tiles(drawn vector) vector {
	v := drawn.over(g.tileSize)
	if !g.isometric {
		return v
	}
	return vector{v.y + v.x, v.y - v.x}
}

// pose is where Tiled draws an object: it is turned about its anchor, in drawn pixels.
type pose struct {
	anchor   vector
	sin, cos float64
}

func (p *parser) poseOf(s source, g projection, offset vector) pose {
	sin, cos := math.Sincos(math.Mod(p.number(s.owner("rotation"), "rotation"), 360) * math.Pi / 180)
	return pose{offset.plus(g.drawn(vector{p.number(s.object, "x"), p.number(s.object, "y")})), sin, cos}
}

func (o pose) turn(v vector) vector { return vector{v.x*o.cos - v.y*o.sin, v.x*o.sin + v.y*o.cos} }

// place converts a point that is measured from the anchor.
func (o pose) place(v vector) vector { return o.anchor.plus(o.turn(v)) }

// ground returns the corners of what a tile object covers, given its frame. An
// isometric picture stands upright, on a diamond as wide as itself.
func (g projection) ground(corner, size vector) []vector {
	if !g.isometric {
		return rectangle(corner, size)
	}
	across, up := size.x/2, size.x/2*g.tileSize.y/g.tileSize.x
	foot := corner.plus(vector{across, size.y})
	return []vector{foot.minus(vector{0, 2 * up}), foot.plus(vector{across, -up}), foot, foot.minus(vector{across, up})}
}

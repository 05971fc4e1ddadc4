package tiled

import (
	"cmp"
	"math"
	"strings"

	"github.com/superserver/superserver/internal/protocol/walls"
)

// outline gives o its centre and shape. Tiled rotates an object about its anchor in pixels, and
// tiles need not be square, so the conversion to tiles comes last.
func (p *parser) outline(o *Object, s source, offset vector) {
	at, size, form := p.poseOf(s, p.projection, offset), p.sizeOf(s), s.form()
	drawn, isTile := p.drawn, p.gid(s.owner("gid"), "gid") != 0
	var corner vector
	if isTile {
		corner, size = p.tileFrame(s, size)
		drawn = func(v vector) vector { return v } // a picture's frame is in drawn pixels already
	}
	toWorld := func(v vector) vector { return p.tiles(at.place(drawn(v))).rounded() }

	var corners []vector
	centre := corner.plus(size.times(0.5))
	switch {
	case form.kind == "polyline" && o.needsInside():
		p.fail(s.object, "%s is a polyline, which has no inside; close it into a polygon", o.label())
	case form.kind == "polyline":
		first, _, _ := strings.Cut(strings.TrimSpace(form.attrs["points"]), " ")
		centre = p.point(form, first)
	case form.kind == "polygon":
		corners = p.polygon(form)
		low, high := boxOf(corners)
		centre = low.plus(high).times(0.5)
	case form.kind == "point" || size == vector{}:
		centre = vector{}
	case size.x <= 0 || size.y <= 0:
		p.fail(s.object, "%s is %v by %v pixels and has no inside; give it a width and a height", o.label(), size.x, size.y)
	case form.kind == "ellipse":
		o.shape.across = p.tiles(at.turn(drawn(vector{size.x / 2, 0})))
		o.shape.down = p.tiles(at.turn(drawn(vector{0, size.y / 2})))
	case form.kind == "capsule":
		corners = capsule(size)
	case isTile && p.isometric:
		corners = p.ground(corner, size)
		centre = corners[0].plus(corners[2]).times(0.5)
	default:
		corners = rectangle(corner, size)
	}
	for i, c := range corners {
		corners[i] = toWorld(c)
	}
	centre = o.shape.finish(toWorld(centre), corners)
	o.X, o.Y = centre.x, centre.y
	if !o.shape.low.inWorld() || !o.shape.high.inWorld() {
		p.fail(s.object, "%s reaches more than %d tiles from the origin; move it onto the map", o.label(), walls.MaxCoordinate)
	}
}

// tileFrame returns a tile object's top left corner, from its anchor, and its size.
func (p *parser) tileFrame(s source, size vector) (vector, vector) {
	natural, shift := p.tileSize, vector{}
	share := vector{0, 1} // of the size that lies left of and above the anchor
	if p.isometric {
		share.x = 0.5
	}
	if s.tileset != nil {
		picture := cmp.Or(s.tile.child("image"), &element{})
		tile := cmp.Or(s.tile, &element{})
		natural.x = cmp.Or(p.number(picture, "width"), p.number(tile, "imagewidth"), p.number(s.tileset, "tilewidth"), natural.x)
		natural.y = cmp.Or(p.number(picture, "height"), p.number(tile, "imageheight"), p.number(s.tileset, "tileheight"), natural.y)
		if e := s.tileset.child("tileoffset"); e != nil {
			shift = vector{p.number(e, "x"), p.number(e, "y")}.over(natural)
		}
		if alignment := s.tileset.attrs["objectalignment"]; alignment != "" && alignment != "unspecified" {
			share = vector{side(alignment, "left", "right"), side(alignment, "top", "bottom")}
		}
	}
	size = vector{cmp.Or(size.x, natural.x), cmp.Or(size.y, natural.y)}
	return vector{(shift.x - share.x) * size.x, (shift.y - share.y) * size.y}, size
}

func side(alignment, near, far string) float64 {
	switch {
	case strings.Contains(alignment, near):
		return 0
	case strings.Contains(alignment, far):
		return 1
	}
	return 0.5
}

func (p *parser) polygon(e *element) []vector {
	points := strings.Fields(e.attrs["points"])
	if len(points) < 3 || len(points) > maxCorners {
		p.fail(e, "the polygon has %d corners, and must have from 3 to %d", len(points), maxCorners)
		return nil
	}
	p.count(e, len(points))
	corners := make([]vector, len(points))
	for i, point := range points {
		corners[i] = p.point(e, point)
	}
	return corners
}

func (p *parser) point(at *element, text string) vector {
	x, y, _ := strings.Cut(text, ",")
	return vector{p.parseNumber(at, "a point's x", x), p.parseNumber(at, "a point's y", y)}
}

func rectangle(corner, size vector) []vector {
	return []vector{corner, corner.plus(vector{size.x, 0}), corner.plus(size), corner.plus(vector{0, size.y})}
}

// ellipse follows the curve to within 0.01% of its radius. across and down are its half axes.
func ellipse(centre, across, down vector) []vector {
	corners := make([]vector, 256)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = centre.plus(across.times(cos)).plus(down.times(sin))
	}
	return corners
}

// capsule follows the round ends to within 0.5% of their radius.
func capsule(size vector) []vector {
	const sides = 8 // to a quarter circle
	r := min(size.x, size.y) / 2
	var corners []vector
	for quarter, hub := range rectangle(vector{r, r}, size.minus(vector{2 * r, 2 * r})) {
		for i := range sides + 1 {
			sin, cos := math.Sincos((float64(quarter+2) + float64(i)/sides) * math.Pi / 2)
			corners = append(corners, hub.plus(vector{cos, sin}.times(r)))
		}
	}
	return corners
}

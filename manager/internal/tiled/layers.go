package tiled

import (
	"image"
	"math"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/protocol/walls"
)

// layer is a tile layer, an object layer or a group.
type layer struct {
	*element
	group     *layer      // outside all groups, a layer without an element
	offset    vector      // its own and its groups', in drawn pixels
	shift     image.Point // a tile layer's offset, to the nearest tile
	walls     bool        // it is a tile layer whose name or class is walls
	collision bool        // its name or class, or a group's, has a word such as collision
}

// readLayers visits the layers of the map or of a group, hidden ones too.
func (p *parser) readLayers(children []*element, group *layer) {
	for _, e := range children {
		if p.err != nil {
			return
		}
		l := layer{element: e, group: group, offset: group.offset.plus(vector{p.number(e, "offsetx"), p.number(e, "offsety")})}
		l.collision = group.collision || saysCollision(e)
		switch e.kind {
		case "layer":
			p.addTileLayer(l)
		case "objectgroup":
			p.layers = append(p.layers, l)
			for _, object := range e.children {
				if object.kind == "object" && p.err == nil {
					p.readObject(object, l.offset)
				}
			}
		case "group":
			p.readLayers(e.children, &l)
		case unknownLayer:
			p.warn(e, "layer %q is not read, since its type is not tilelayer, objectgroup, imagelayer or group; mend it", e.attrs["name"])
		}
	}
}

func hasWalls(layers []layer) bool {
	return slices.ContainsFunc(layers, func(l layer) bool { return l.walls })
}

func (p *parser) addTileLayer(l layer) {
	offset := p.tiles(l.offset)
	if !offset.inWorld() {
		p.fail(l.element, "layer %q is offset by more than %d tiles; reset its offset", l.attrs["name"], walls.MaxCoordinate)
		return
	}
	l.shift = image.Pt(int(math.Round(offset.x)), int(math.Round(offset.y)))
	l.walls = strings.EqualFold(strings.TrimSpace(l.attrs["name"]), "walls") || strings.EqualFold(l.class(), "walls")
	p.layers = append(p.layers, l)
}

// measure works out the bounds. An infinite map is as large as what is on it.
func (p *parser) measure() {
	var bounds image.Rectangle
	if p.infinite {
		for _, l := range p.layers {
			if l.kind == "layer" {
				p.eachTile(l, func(x, y int, _ uint32) { bounds = bounds.Union(image.Rect(x, y, x+1, y+1)) })
			}
		}
		for _, o := range p.result.Objects {
			left, top, right, bottom := o.Box()
			bounds = bounds.Union(image.Rect(int(math.Floor(left)), int(math.Floor(top)), int(math.Ceil(right)), int(math.Ceil(bottom))))
		}
	}
	if bounds.Empty() {
		bounds = image.Rectangle{Max: image.Pt(p.integer(p.root, "width"), p.integer(p.root, "height"))}
	}
	m := &p.result
	m.MinX, m.MinY, m.Width, m.Height = bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy()
	m.Walls = walls.New(m.MinX, m.MinY, m.Width, m.Height)
	switch {
	case bounds.Empty():
		p.fail(p.root, "the map needs a width and a height of at least 1; use Map > Resize Map")
	case max(m.Width, m.Height) > walls.MaxSide:
		p.fail(p.root, "the map is too large: %d by %d tiles from (%d, %d), and the most is %d a side; split it into zones",
			m.Width, m.Height, m.MinX, m.MinY, walls.MaxSide)
	case m.Walls == nil:
		p.fail(p.root, "the map lies more than %d tiles from the origin; use Map > Offset Map", walls.MaxCoordinate)
	}
}

package tiled

import (
	"image"
	"math"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/text/suggest"
)

type tileLayer struct {
	*element
	shift image.Point // its offset and its groups', in tiles
	walls bool
}

// readLayers visits the layers of the map or of a group, hidden ones too.
// offset is in pixels.
func (p *parser) readLayers(parent *element, offset vector) {
	for _, e := range parent.children {
		if p.err != nil {
			return
		}
		isWalls := strings.EqualFold(strings.TrimSpace(e.attrs["name"]), "walls") || strings.EqualFold(e.class(), "walls")
		at := offset.plus(vector{p.number(e, "offsetx"), p.number(e, "offsety")})
		switch e.kind {
		case "layer":
			p.addTileLayer(e, at.over(p.tileSize), isWalls)
		case "objectgroup":
			if isWalls {
				p.warn(e, "%q is an object layer and blocks nothing; paint walls on a tile layer of that name", e.attrs["name"])
			}
			for _, object := range e.children {
				if object.kind == "object" && p.err == nil {
					p.readObject(object, at)
				}
			}
		case "group":
			first := len(p.layers)
			p.readLayers(e, at)
			if isWalls && !hasWalls(p.layers[first:]) {
				p.warn(e, `%q is a group and blocks nothing; name the tile layers in it "walls"`, e.attrs["name"])
			}
		}
	}
}

func hasWalls(layers []tileLayer) bool {
	return slices.ContainsFunc(layers, func(l tileLayer) bool { return l.walls })
}

func (p *parser) addTileLayer(e *element, offset vector, isWalls bool) {
	if !offset.inWorld() {
		p.fail(e, "layer %q is offset by more than %d tiles; reset its offset", e.attrs["name"], walls.MaxCoordinate)
		return
	}
	shift := image.Pt(int(math.Round(offset.x)), int(math.Round(offset.y)))
	if isWalls && offset != (vector{float64(shift.X), float64(shift.Y)}) {
		p.warn(e, "layer %q is offset by part of a tile, so its walls are moved to the nearest tile; reset its offset", e.attrs["name"])
	}
	p.layers = append(p.layers, tileLayer{e, shift, isWalls})
}

// measure works out the bounds. An infinite map is as large as what is on it.
func (p *parser) measure() {
	var bounds image.Rectangle
	if p.infinite {
		for _, l := range p.layers {
			p.eachTile(l, func(x, y int, _ uint32) { bounds = bounds.Union(image.Rect(x, y, x+1, y+1)) })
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

func (p *parser) buildWalls() {
	none := !hasWalls(p.layers)
	for _, l := range p.layers {
		if l.walls {
			p.eachTile(l, func(x, y int, _ uint32) { p.result.Walls.Set(x, y) })
		} else if _, near := suggest.Closest(l.attrs["name"], []string{"walls", "collision"}); near && none {
			p.warn(l.element, `layer %q blocks nothing; did you mean "walls"?`, l.attrs["name"])
		}
	}
}

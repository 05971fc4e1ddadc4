package layout

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/superserver/superserver/manager/internal/tiled"
)

const (
	// A tile is at least one pixel, so a picture's side is at most that of the largest map.
	pictureSide   = 2048
	maxTilePixels = 32
)

// The colours of a picture, as indexes of its palette.
const (
	floorColour uint8 = iota
	otherFloorColour
	wallColour
	areaColour
	portalColour
	placeColour
	npcColour
	spawnColour
)

// Picture draws a zone from above: its walls, the outlines of its areas and
// portals, and a mark for each spawn, NPC and place.
func (l *Layout) Picture() *image.Paletted {
	b := l.Bounds
	unit := min(max(pictureSide/max(b.Width, b.Height), 1), maxTilePixels)
	c := canvas{zone: l, unit: float64(unit), Paletted: image.NewPaletted(image.Rect(0, 0, b.Width*unit, b.Height*unit), color.Palette{
		floorColour: color.White, otherFloorColour: color.Gray{Y: 0xee}, wallColour: color.Gray{Y: 0x44},
		areaColour: color.RGBA{0x1e, 0x90, 0xff, 0xff}, portalColour: color.RGBA{0xe0, 0x30, 0xe0, 0xff},
		placeColour: color.RGBA{0xff, 0xb0, 0x00, 0xff}, npcColour: color.RGBA{0xe0, 0x20, 0x20, 0xff}, spawnColour: color.RGBA{0x00, 0xb0, 0x40, 0xff},
	})}
	for y := range c.Rect.Dy() {
		for x := range c.Rect.Dx() {
			if l.Walls.Wall(b.MinX+x/unit, b.MinY+y/unit) {
				c.SetColorIndex(x, y, wallColour)
			} else if unit >= 4 && (x/unit+y/unit)%2 == 1 { // so that tiles can be counted
				c.SetColorIndex(x, y, otherFloorColour)
			}
		}
	}
	for _, o := range l.Objects {
		switch o.Class {
		case Area:
			c.outline(o, areaColour)
		case Portal:
			c.outline(o, portalColour)
		case NPC:
			c.mark(o.X, o.Y, npcColour)
		case "place":
			c.mark(o.X, o.Y, placeColour)
		}
	}
	for _, at := range l.spawns {
		c.mark(at.X, at.Y, spawnColour)
	}
	return c.Paletted
}

type canvas struct {
	*image.Paletted
	zone *Layout
	unit float64 // pixels to a tile
}

func (c canvas) pixel(x, y float64) (float64, float64) {
	return (x - float64(c.zone.Bounds.MinX)) * c.unit, (y - float64(c.zone.Bounds.MinY)) * c.unit
}

func (c canvas) square(x, y float64, radius int, colour uint8) {
	left, top := int(math.Round(x))-radius, int(math.Round(y))-radius
	draw.Draw(c.Paletted, image.Rect(left, top, left+2*radius, top+2*radius), image.NewUniform(c.Palette[colour]), image.Point{}, draw.Src)
}

func (c canvas) mark(x, y float64, colour uint8) {
	x, y = c.pixel(x, y)
	c.square(x, y, max(int(c.unit/4), 4), colour)
}

func (c canvas) outline(o *tiled.Object, colour uint8) {
	var corners [][2]float64
	for x, y := range o.Outline {
		x, y = c.pixel(x, y)
		corners = append(corners, [2]float64{x, y})
	}
	from := corners[len(corners)-1]
	for _, to := range corners {
		// One step for each pixel along the longer axis, but only within the picture.
		long, size := 0, c.Rect.Dx()
		if math.Abs(to[1]-from[1]) > math.Abs(to[0]-from[0]) {
			long, size = 1, c.Rect.Dy()
		}
		first, last := max(min(from[long], to[long]), 0), min(max(from[long], to[long]), float64(size))
		for at := first; at < last; at++ {
			t := (at - from[long]) / (to[long] - from[long])
			c.square(from[0]+t*(to[0]-from[0]), from[1]+t*(to[1]-from[1]), 1, colour)
		}
		from = to
	}
}

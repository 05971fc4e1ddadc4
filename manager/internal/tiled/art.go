package tiled

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"io/fs"
	"regexp"
	"strings"

	"github.com/superserver/superserver/internal/protocol/walls"
)

const (
	// One full layer of the largest map. A browser holds four bytes for each tile.
	maxArtTiles = walls.MaxSide * walls.MaxSide
	// A map's packed layers and its images. In a cluster they cross NATS at once.
	maxArtBytes = 16 << 20
	// Different tiles in one map, and frames in their animations. Each is a few dozen bytes of JSON.
	maxArtKinds, maxArtFrames = 65536, 65536
	maxArtLayers              = 256
)

// Art is how a map looks. Anyone may be sent its JSON, so it holds nothing of
// the map's objects, properties or hidden layers.
type Art struct {
	MinX       int       `json:"min_x"`
	MinY       int       `json:"min_y"`
	Width      int       `json:"width"`
	Height     int       `json:"height"`
	TileWidth  float64   `json:"tile_width"`
	TileHeight float64   `json:"tile_height"`
	Isometric  bool      `json:"isometric,omitempty"`
	Background string    `json:"background,omitempty"`
	Layers     []Layer   `json:"layers"`
	Tilesets   []Tileset `json:"tilesets"`

	Images map[string][]byte `json:"-"` // by the last part of their URLs
	Walls  *walls.Grid       `json:"-"` // as Parse gives them
}

// Layer is a visible tile layer, with what it inherits from its groups.
type Layer struct {
	Name    string  `json:"name"`
	Opacity float64 `json:"opacity"`
	OffsetX float64 `json:"offset_x"` // in pixels
	OffsetY float64 `json:"offset_y"`
	// The box round its tiles, which Data fills row by row with little-endian gids, packed by zlib.
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Data   []byte `json:"data"`
}

// ParseArt reads a map's visible tile layers, and the tilesets and images that
// they use. It can fail for a map that Parse accepts. Any error is an *Error.
func ParseArt(files fs.FS, name string, project *Project) (*Art, error) {
	a := &artReader{
		art:  Art{Layers: []Layer{}, Tilesets: []Tileset{}, Images: map[string][]byte{}},
		used: map[uint32]bool{}, urls: map[string]string{},
	}
	if _, err := parseWith(files, name, project, a.read); err != nil {
		return nil, err
	}
	return &a.art, nil
}

type artReader struct {
	*parser
	art  Art
	used map[uint32]bool   // gids, without their flags
	urls map[string]string // of the images read so far, by path

	cells, bytes, frames int // so far, against the limits
}

func (a *artReader) read(p *parser) {
	a.parser = p
	p.parse()
	p.files, p.nTiles = confined{p.files}, 0
	clear(p.linked) // they were read without that confinement
	m, art := &p.result, &a.art
	art.MinX, art.MinY, art.Width, art.Height, art.Walls = m.MinX, m.MinY, m.Width, m.Height, m.Walls
	art.TileWidth, art.TileHeight, art.Background = p.tileSize.x, p.tileSize.y, cssColour(p.root.attrs["backgroundcolor"])
	art.Isometric = p.isometric
	a.readVisible(p.root, vector{}, 1)
	a.readTilesets()
}

func (a *artReader) readVisible(parent *element, offset vector, opacity float64) {
	for _, e := range parent.children {
		if visible := e.attrs["visible"]; a.err != nil || visible == "0" || visible == "false" || e.kind != "layer" && e.kind != "group" {
			continue
		}
		at, opacity := offset.plus(vector{a.number(e, "offsetx"), a.number(e, "offsety")}), opacity
		if _, given := e.attrs["opacity"]; given {
			opacity *= min(max(a.number(e, "opacity"), 0), 1)
		}
		if e.kind == "group" {
			a.readVisible(e, at, opacity)
		} else if opacity > 0 {
			a.addLayer(e, Layer{Name: e.attrs["name"], Opacity: opacity, OffsetX: at.x, OffsetY: at.y})
		}
	}
}

func (a *artReader) addLayer(e *element, l Layer) {
	var box image.Rectangle
	a.eachTile(layer{element: e}, func(x, y int, gid uint32) {
		if box = box.Union(image.Rect(x, y, x+1, y+1)); len(a.used) <= maxArtKinds {
			a.used[gid&gidMask] = true
		}
	})
	l.X, l.Y, l.Width, l.Height = box.Min.X, box.Min.Y, box.Dx(), box.Dy()
	switch {
	case box.Empty():
		return
	case l.Height > (maxArtTiles-a.cells)/l.Width:
		a.fail(e, "the visible layers cover more than %d tiles; hide some, or split the zone", maxArtTiles)
	case len(a.used) > maxArtKinds:
		a.fail(e, "the map uses more than %d different tiles; split the zone", maxArtKinds)
	case len(a.art.Layers) == maxArtLayers:
		a.fail(e, "the map has more than %d visible tile layers; merge some", maxArtLayers)
	}
	if a.err != nil {
		return
	}
	a.cells += l.Width * l.Height
	gids := make([]byte, 4*l.Width*l.Height)
	a.eachTile(layer{element: e}, func(x, y int, gid uint32) {
		binary.LittleEndian.PutUint32(gids[4*((y-l.Y)*l.Width+x-l.X):], gid)
	})
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write(gids) // into memory
	_ = packer.Close()
	l.Data = packed.Bytes()
	a.spendBytes(e, len(l.Data)+len(l.Name))
	a.art.Layers = append(a.art.Layers, l)
}

func (a *artReader) spendBytes(at *element, bytes int) {
	if a.bytes += bytes; a.bytes > maxArtBytes {
		a.fail(at, "the map's layers and images are more than %d MiB; use smaller images, or split the zone", maxArtBytes>>20)
	}
}

var tiledColour = regexp.MustCompile(`^#?([0-9a-f]{2})?([0-9a-f]{6})$`)

// cssColour moves the alpha from the front, where Tiled has it, to the end. It returns "" for what is no colour.
func cssColour(text string) string {
	parts := tiledColour.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return ""
	}
	return "#" + parts[2] + parts[1]
}

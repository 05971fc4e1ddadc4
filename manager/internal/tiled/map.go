// Package tiled reads the maps of the Tiled editor, as XML or JSON, into walls
// and objects measured in world units, and into the art that a browser draws. It
// keeps no state: a Map belongs to the caller of Parse, and any number of
// goroutines may read it.
package tiled

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/superserver/superserver/internal/protocol/walls"
)

const (
	// Room for several layers of the largest map, written as CSV.
	maxFileBytes = 256 << 20
	// Tiles are not elements here. Each element takes a few hundred bytes.
	maxElements = 2_000_000
	// Groups and class properties nest a few deep; this bounds the stack.
	maxDepth = 64
	// Sixteen full layers of the largest map, so that a small compressed file
	// cannot unpack for minutes.
	maxTiles = 16 * walls.MaxSide * walls.MaxSide
	// The largest window that zstd uses at any ordinary level.
	maxZstdWindow = 128 << 20
	// Each object gets its own copy of what it inherits.
	maxValues = 2_000_000
	// Every step near a polygon is tested against each of its sides.
	maxCorners = 1000
	// Steps of work on a map's walls, each a few nanoseconds. The largest map takes
	// a sixteenth of them if every tile has a collision shape.
	maxSteps = 32 * walls.MaxSide * walls.MaxSide
	// More warnings than this about one map would not be read.
	maxWarnings = 100
)

// Error is a fault in a file. Line is 0 when it concerns the whole file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Map is what a zone needs from a map file.
type Map struct {
	MinX, MinY, Width, Height int
	// Walls is never nil, and has the map's bounds.
	Walls *walls.Grid
	// WallTiles counts the walls, and WallSources says what made them.
	WallTiles   int
	WallSources []WallSource
	// Properties is like an Object's.
	Properties map[string]any
	// Objects are in the order of the file.
	Objects []Object
	// Classless has the names of the objects that are left out for having no class.
	Classless []string
	// Warnings are likely mistakes that leave the map usable.
	Warnings []Error
}

// Property finds a custom property by its name in any letter case.
func (m *Map) Property(name string) (any, bool) { return lookUp(m.Properties, name) }

// Parse reads the map called name, and the templates and tilesets that it
// needs, from files. project may be nil. Any error is an *Error.
func Parse(files fs.FS, name string, project *Project) (*Map, error) {
	return parseWith(files, name, project, (*parser).parse)
}

func parseWith(files fs.FS, name string, project *Project, parse func(*parser)) (*Map, error) {
	if !slices.Contains([]string{".tmx", ".tmj", ".json"}, strings.ToLower(path.Ext(name))) {
		return nil, &Error{File: name, Message: "a map's name must end in .tmx, .tmj or .json"}
	}
	root, err := load(files, name, "map")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{File: name, Message: "there is no such file"}
	} else if err != nil {
		return nil, err
	}
	p := &parser{
		files: files, root: root, project: project,
		linked: map[link]*element{}, names: map[string]string{}, warned: map[*element]bool{}, solids: map[*element]map[uint32]*solidTile{},
	}
	parse(p)
	if p.zstd != nil {
		p.zstd.Close()
	}
	if p.err != nil {
		return nil, p.err
	}
	return &p.result, nil
}

// parser keeps the first error and carries on with harmless values, so that
// only loops need to look at err.
type parser struct {
	files   fs.FS
	root    *element
	project *Project
	result  Map
	err     error

	projection
	infinite bool

	layers  []layer           // of tiles and of objects
	found   []source          // of each of result.Objects
	names   map[string]string // of all objects, by id
	linked  map[link]*element // nil for a file that is absent
	warned  map[*element]bool // absent tilesets
	zstd    *zstd.Decoder
	unpack  []byte
	nTiles  int
	nValues int
	filling []*class // the classes whose defaults are being added, to stop a class that contains itself

	solids   map[*element]map[uint32]*solidTile // by tileset, and by the entry that refers to it
	anySolid *bool                              // nil until hasSolidTiles knows
	steps    int
	lenient  bool // a fault in collision data is a warning; see guess
}

func (p *parser) parse() {
	root := p.root
	orientation := root.attrs["orientation"]
	p.isometric = strings.EqualFold(orientation, "isometric")
	if orientation != "" && !p.isometric && !strings.EqualFold(orientation, "orthogonal") {
		p.fail(root, "the map is %.40q, and only orthogonal and isometric maps can be used; change Orientation in Map > Map Properties", orientation)
	}
	p.tileSize = vector{p.number(root, "tilewidth"), p.number(root, "tileheight")}
	if p.tileSize.x < 1 || p.tileSize.y < 1 {
		p.fail(root, "the map needs a tilewidth and a tileheight of at least 1; set them in Map > Map Properties")
	}
	p.infinite = root.attrs["infinite"] == "1" || root.attrs["infinite"] == "true"
	p.readLayers(root.children, &layer{})
	p.measure()
	p.result.Properties = p.properties(root)
	p.addDefaults(p.result.Properties, p.project.class(root.attrs["class"], "map"))
	for i, s := range p.found {
		if p.err != nil {
			return
		}
		o := &p.result.Objects[i]
		o.Properties = p.properties(s.tile, s.template, s.object)
		p.addDefaults(o.Properties, p.project.class(s.class(), "object", "tile"))
	}
	p.buildWalls()
	p.checkStanding()
}

func (p *parser) fail(at *element, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{at.file, at.line, fmt.Sprintf(format, args...)}
	}
}

func (p *parser) warn(at *element, format string, args ...any) {
	if len(p.result.Warnings) == maxWarnings {
		format, args = "there are more than %d warnings; mend these to see the rest", []any{maxWarnings}
	}
	if len(p.result.Warnings) <= maxWarnings {
		p.result.Warnings = append(p.result.Warnings, Error{at.file, at.line, fmt.Sprintf(format, args...)})
	}
}

// number returns an attribute, or 0 if it is absent.
func (p *parser) number(e *element, name string) float64 {
	text, ok := e.attrs[name]
	if !ok {
		return 0
	}
	return p.parseNumber(e, name, text)
}

func (p *parser) parseNumber(at *element, name, text string) float64 {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		p.fail(at, "%s is %.40q, and must be a number such as 12.5", name, text)
		return 0
	}
	return v
}

// integer returns a size or position in tiles, or 0 if it is absent.
func (p *parser) integer(e *element, name string) int {
	v := p.number(e, name)
	if v != math.Trunc(v) || math.Abs(v) > walls.MaxCoordinate {
		p.fail(e, "%s is %v, and must be a whole number of at most %d", name, v, walls.MaxCoordinate)
		return 0
	}
	return int(v)
}

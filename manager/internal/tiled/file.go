package tiled

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/text/textfile"
)

// element is a part of a file, in one form for XML and JSON. Kinds and
// attributes have their XML names; the <properties> and <data> wrappers are
// merged into their owners.
type element struct {
	kind     string
	file     string
	line     int
	attrs    map[string]string
	children []*element
	text     []byte // tile data, or a property's lines
	value    any    // a property's, when JSON gave it

	numbered map[uint32]*element // a map's tilesets or a tileset's tiles; see index
	numbers  []uint32            // the keys of numbered, sorted; see entryOf
}

func (e *element) set(name, value string) {
	if e.attrs == nil {
		e.attrs = map[string]string{}
	}
	e.attrs[name] = value
}

// child returns the first child of any of the kinds, or nil.
func (e *element) child(kinds ...string) *element {
	if e == nil {
		return nil
	}
	for _, c := range e.children {
		for _, kind := range kinds {
			if c.kind == kind {
				return c
			}
		}
	}
	return nil
}

// class is called type in all versions of Tiled but 1.9.
func (e *element) class() string {
	if e == nil {
		return ""
	}
	if class := strings.TrimSpace(e.attrs["class"]); class != "" {
		return class
	}
	return strings.TrimSpace(e.attrs["type"])
}

// elementCount holds one file within the limits.
type elementCount int

func (n *elementCount) add(depth int) error {
	if *n++; *n > maxElements {
		return fmt.Errorf("the file has more than %d elements; split the zone", maxElements)
	}
	if depth > maxDepth {
		return fmt.Errorf("groups or properties nest more than %d deep; flatten them", maxDepth)
	}
	return nil
}

// load reads a file whose root is of the given kind. The error is
// fs.ErrNotExist or an *Error.
func load(files fs.FS, name, kind string) (*element, error) {
	data, err := read(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, &Error{File: name, Message: err.Error()}
	}
	if !utf8.Valid(data) {
		line := 1
		for text := range bytes.Lines(data) {
			if !utf8.Valid(text) {
				break
			}
			line++
		}
		return nil, &Error{name, line, "this is not UTF-8 text; save the file as UTF-8, as Tiled does"}
	}
	var root *element
	switch start := bytes.TrimSpace(data); {
	case bytes.HasPrefix(start, []byte("<")):
		root, err = readXML(name, data)
	case bytes.HasPrefix(start, []byte("{")):
		root, err = readJSON(name, data, kind)
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		err = &Error{name, 1, "this is a Git LFS pointer; run git lfs pull"}
	default:
		err = &Error{name, 1, "this is neither XML nor JSON; save the " + kind + " again from Tiled"}
	}
	if err != nil {
		return nil, err
	}
	if root.kind != kind {
		return nil, &Error{name, root.line, fmt.Sprintf("this file holds a %.40q where a Tiled %s should be", root.kind, kind)}
	}
	return root, nil
}

func read(files fs.FS, name string) ([]byte, error) {
	// Opening a pipe would wait for ever.
	if info, err := fs.Stat(files, name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("this is not an ordinary file; remove or rename it")
	}
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := textfile.Read(f, maxFileBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		err = fmt.Errorf("the file is larger than %d MiB; choose a compressed Tile Layer Format in Map > Map Properties", maxFileBytes>>20)
	}
	return text, err
}

type link struct{ name, kind string }

// resolve returns the path that one file means by target, and whether that is inside the world.
func resolve(from, target string) (name string, inside bool) {
	target = strings.ReplaceAll(target, `\`, "/")
	name = path.Join(path.Dir(from), target)
	return name, !path.IsAbs(target) && !strings.Contains(target, ":") && fs.ValidPath(name)
}

// follow loads, once, a file that from refers to. It returns nil if the file
// is absent or out of reach.
func (p *parser) follow(from *element, target, kind string) *element {
	name, inside := resolve(from.file, target)
	if !inside {
		return nil
	}
	l := link{name, kind}
	root, ok := p.linked[l]
	if !ok {
		var err error
		root, err = load(p.files, l.name, kind)
		if p.err == nil && !errors.Is(err, fs.ErrNotExist) {
			p.err = err
		}
		p.linked[l] = root
	}
	return root
}

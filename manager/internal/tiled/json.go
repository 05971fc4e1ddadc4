package tiled

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// unknownLayer is the kind of a layer whose type is none of Tiled's.
const unknownLayer = "unknown layer"

// jsonReader goes token by token, to learn the line of each element.
type jsonReader struct {
	*json.Decoder
	file  string
	data  []byte
	count elementCount

	line, counted int // line is that of data[counted]
}

func readJSON(file string, data []byte, kind string) (*element, error) {
	r := &jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), file: file, data: data, line: 1}
	r.UseNumber()
	// Only a check of the whole text gives the true offset of a syntax error.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &struct{}{})); ok {
		return nil, damaged(file, r.lineAt(max(syntax.Offset-1, 0)), "JSON", syntax.Error())
	}
	document := &element{}
	if err := r.member(document, kind, 0); err != nil {
		return nil, &Error{file, r.lineAt(r.InputOffset()), err.Error()}
	}
	root := document.children[0]
	root.kind = cmp.Or(root.attrs["type"], kind)
	return root, nil
}

func (r *jsonReader) lineAt(offset int64) int {
	r.line += bytes.Count(r.data[r.counted:offset], []byte("\n"))
	r.counted = int(offset)
	return r.line
}

// member reads the value of one key into e.
func (r *jsonReader) member(e *element, key string, depth int) error {
	switch key {
	case "data":
		return r.tileData(e)
	case "polygon", "polyline":
		return r.points(e, key)
	case "value", "useAs":
		return r.Decode(&e.value)
	}
	return r.item(e, key, depth)
}

func (r *jsonReader) item(e *element, key string, depth int) error {
	token, err := r.Token()
	if err != nil {
		return err
	}
	switch token {
	case nil:
	case json.Delim('{'):
		return r.object(e, key, depth)
	case json.Delim('['):
		for r.More() {
			// A list and its objects are one level, as in XML.
			if r.next() == '[' {
				err = r.Decode(new(json.RawMessage))
			} else {
				err = r.item(e, kindIn(key), depth)
			}
			if err != nil {
				return err
			}
		}
		_, err = r.Token()
	default:
		if token == true && slices.Contains([]string{"point", "ellipse", "capsule"}, key) {
			e.children = append(e.children, &element{kind: key, file: r.file, line: e.line})
			return r.count.add(depth)
		}
		e.set(key, fmt.Sprint(token))
	}
	return err
}

// next returns the first byte of the value to come.
func (r *jsonReader) next() byte {
	return bytes.TrimLeft(r.data[r.InputOffset():], ":, \t\r\n")[0]
}

// kindIn gives the XML name for the members of a JSON list.
func kindIn(list string) string {
	switch list {
	case "properties":
		return "property"
	case "layers", "objects", "tilesets", "tiles", "chunks":
		return strings.TrimSuffix(list, "s")
	}
	return list
}

func (r *jsonReader) object(parent *element, kind string, depth int) error {
	if err := r.count.add(depth + 1); err != nil {
		return err
	}
	e := &element{kind: kind, file: r.file, line: r.lineAt(r.InputOffset())}
	for r.More() {
		token, err := r.Token()
		key, ok := token.(string)
		if !ok {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		if key == "properties" && r.next() == '{' {
			err = r.oldProperties(e)
		} else {
			err = r.member(e, key, depth+1)
		}
		if err != nil {
			return err
		}
	}
	if kind == "layer" {
		switch t := strings.ToLower(strings.TrimSpace(e.attrs["type"])); t {
		case "tilelayer":
		case "objectgroup", "imagelayer", "group":
			e.kind = t
		default:
			e.kind = unknownLayer
		}
		delete(e.attrs, "type")
	}
	parent.children = append(parent.children, e)
	_, err := r.Token()
	return err
}

// oldProperties reads the form from before Tiled 1.2: names and plain values.
func (r *jsonReader) oldProperties(e *element) error {
	var values map[string]any
	if err := r.Decode(&values); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := r.count.add(0); err != nil {
			return err
		}
		e.children = append(e.children, &element{
			kind: "property", file: r.file, line: e.line, attrs: map[string]string{"name": name}, value: values[name],
		})
	}
	return nil
}

// tileData keeps a list of numbers as the CSV that it already is.
func (r *jsonReader) tileData(e *element) error {
	if r.next() == '"' {
		var text string
		err := r.Decode(&text)
		e.text = []byte(text)
		return err
	}
	var list json.RawMessage
	err := r.Decode(&list)
	e.text = bytes.Trim(list, "[]")
	return err
}

func (r *jsonReader) points(e *element, kind string) error {
	var corners []struct{ X, Y float64 }
	if r.Decode(&corners) != nil {
		return fmt.Errorf("a %s must be a list of points, each with numbers x and y", kind)
	}
	var points strings.Builder
	for _, c := range corners {
		fmt.Fprintf(&points, "%v,%v ", c.X, c.Y)
	}
	if len(corners) > 0 {
		e.children = append(e.children, &element{
			kind: kind, file: r.file, line: e.line, attrs: map[string]string{"points": points.String()},
		})
	}
	return nil
}

package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
)

func readXML(file string, data []byte) (*element, error) {
	d := xml.NewDecoder(bytes.NewReader(data))
	// The text is UTF-8 by now, whatever it declares.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	document := &element{}
	open := []*element{document}
	var count elementCount
	for {
		line, _ := d.InputPos()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			message := err.Error()
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				line, message = syntax.Line, syntax.Msg
			}
			return nil, damaged(file, line, "XML", message)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			e, kind := parent, token.Name.Local
			holdsTiles := parent.kind == "layer" || parent.kind == "chunk"
			switch {
			case kind == "tile" && holdsTiles:
				appendTile(parent, token.Attr)
			case kind == "properties":
			case kind == "data" && holdsTiles:
				setAttrs(parent, token.Attr)
			default:
				e = &element{kind: kind, file: file, line: line}
				setAttrs(e, token.Attr)
				parent.children = append(parent.children, e)
			}
			if e != parent || len(open) > maxDepth {
				if err := count.add(len(open)); err != nil {
					return nil, &Error{file, line, err.Error()}
				}
			}
			open = append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if parent.kind == "property" || parent.kind == "item" || len(bytes.TrimSpace(token)) > 0 {
				parent.text = append(parent.text, token...)
			}
		}
	}
	if len(document.children) != 1 {
		return nil, damaged(file, 1, "XML", "it must have exactly one outermost element")
	}
	return document.children[0], nil
}

func setAttrs(e *element, attrs []xml.Attr) {
	for _, a := range attrs {
		e.set(a.Name.Local, a.Value)
	}
}

// appendTile keeps a <tile> as CSV, since there may be millions.
func appendTile(e *element, attrs []xml.Attr) {
	gid := "0"
	for _, a := range attrs {
		if a.Name.Local == "gid" {
			gid = a.Value
		}
	}
	e.text = append(append(e.text, gid...), ',')
}

func damaged(file string, line int, format, cause string) error {
	return &Error{file, line, "the " + format + " is damaged (" + cause + "); mend it or save it again from Tiled"}
}

package tiled

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// lookUp prefers the exact name, then the first in order that matches.
func lookUp(properties map[string]any, name string) (any, bool) {
	if v, ok := properties[name]; ok {
		return v, true
	}
	best, found := "", false
	for key := range properties {
		if strings.EqualFold(key, name) && (!found || key < best) {
			best, found = key, true
		}
	}
	if !found {
		return nil, false
	}
	return properties[best], true
}

// properties merges the custom properties of owners; the later ones win.
func (p *parser) properties(owners ...*element) map[string]any {
	values := map[string]any{}
	for _, owner := range owners {
		if owner == nil {
			continue
		}
		for _, e := range owner.children {
			if e.kind != "property" || p.err != nil {
				continue
			}
			if v := p.value(e); v != nil {
				values[e.attrs["name"]] = v
			} else {
				delete(values, e.attrs["name"])
			}
		}
	}
	return values
}

// value returns nil for a reference that leads to no name.
func (p *parser) value(e *element) any {
	v := p.writtenValue(e)
	p.addDefaults(v, p.project.class(e.attrs["propertytype"]))
	return v
}

// writtenValue is value without the defaults of a class.
func (p *parser) writtenValue(e *element) any {
	kind := e.attrs["type"]
	if e.value != nil {
		return p.jsonValue(e, kind, e.value, 0)
	}
	p.count(e, 1)
	switch kind {
	case "class":
		return p.properties(e)
	case "list":
		list := []any{}
		for _, item := range e.children {
			if v := p.value(item); v != nil {
				list = append(list, v)
			}
		}
		return list
	}
	text, ok := e.attrs["value"]
	if !ok {
		text = string(e.text)
	}
	return p.scalar(e, kind, text)
}

func (p *parser) count(at *element, values int) {
	if p.nValues += values; p.nValues > maxValues {
		p.fail(at, "the map's objects have more than %d property values and corners; split it into zones", maxValues)
	}
}

func (p *parser) scalar(at *element, kind, text string) any {
	name := at.attrs["name"]
	switch kind {
	case "int", "float":
		return p.parseNumber(at, "property "+strconv.Quote(name), text)
	case "bool":
		v, err := strconv.ParseBool(strings.TrimSpace(text))
		if err != nil {
			p.fail(at, "property %q is %.40q, and must be true or false", name, text)
		}
		return v
	case "object":
		if text == "0" || text == "" {
			return nil
		}
		target, ok := p.names[text]
		if target != "" {
			return target
		}
		if ok {
			p.warn(at, "property %q is left out: it refers to object %s, which has no name; give it one", name, text)
		} else {
			p.warn(at, "property %q is left out: it refers to object %.40q, which is not in the map; choose another", name, text)
		}
		return nil
	}
	return text
}

// jsonValue converts decoded JSON. kind is empty for the members of a class,
// whose types Tiled does not write.
func (p *parser) jsonValue(at *element, kind string, value any, depth int) any {
	if p.count(at, 1); depth > maxDepth {
		p.fail(at, "property %q nests more than %d deep; flatten it", at.attrs["name"], maxDepth)
	}
	if p.err != nil || value == nil {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		members := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if v := p.jsonValue(at, "", value[name], depth+1); v != nil {
				members[name] = v
			}
		}
		return members
	case []any:
		list := []any{}
		for _, item := range value {
			itemKind, itemClass := "", ""
			if typed, ok := item.(map[string]any); ok && typed["value"] != nil {
				itemKind, _ = typed["type"].(string)
				itemClass, _ = typed["propertytype"].(string)
				item = typed["value"]
			}
			if v := p.jsonValue(at, itemKind, item, depth+1); v != nil {
				p.addDefaults(v, p.project.class(itemClass))
				list = append(list, v)
			}
		}
		return list
	case json.Number:
		if kind == "" {
			kind = "float"
		}
	case bool:
		if kind == "" {
			kind = "bool"
		}
	}
	return p.scalar(at, kind, fmt.Sprint(value))
}

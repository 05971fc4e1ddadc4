package zone

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/superserver/superserver/internal/store"
)

// public is an entity's public properties, as JSON.
type public struct {
	values map[string]string
	bytes  int
}

// Shown returns a public property, or "" if there is none.
func (e *Entity) Shown(key string) string { return e.public.values[key] }

// Show changes a public property; "" removes it.
func (e *Entity) Show(key, value string) error {
	if err := e.change(len(key) + len(value)); err != nil {
		return err
	}
	if err := checkKey(key, store.MaxKey); err != nil {
		return err
	}
	old := e.public.values[key]
	if old == value {
		return nil
	}
	if e.public.put(key, value); e.public.bytes > maxPublicBytes {
		e.public.put(key, old)
		return fmt.Errorf("no room to show %q: an entity's public properties are limited to %d KiB in all", key, maxPublicBytes>>10)
	}
	z := e.zone
	z.onUndo(func() { e.public.put(key, old) })
	z.onApply(func() {
		if e.news.keys == nil {
			e.news.keys = map[string]struct{}{}
		}
		e.news.keys[key], e.news.changed = struct{}{}, true
		z.touch(e)
	})
	return nil
}

func (p *public) put(key, value string) {
	if old, ok := p.values[key]; ok {
		p.bytes -= len(quoted(key)) + len(old) + len(":,")
		delete(p.values, key)
	}
	if value != "" {
		if p.values == nil {
			p.values = map[string]string{}
		}
		p.values[key] = value
		p.bytes += len(quoted(key)) + len(value) + len(":,")
	}
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}

func (p *public) all() string { return p.object(slices.Sorted(maps.Keys(p.values))) }

// object encodes some properties, with null for those that are gone.
func (p *public) object(keys []string) string {
	if len(keys) == 0 {
		return ""
	}
	object := []byte{'{'}
	for _, key := range keys {
		value, ok := p.values[key]
		if !ok {
			value = "null"
		}
		object = append(append(append(append(object, quoted(key)...), ':'), value...), ',')
	}
	object[len(object)-1] = '}'
	return string(object)
}

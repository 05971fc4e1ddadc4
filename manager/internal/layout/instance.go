package layout

import (
	"fmt"
	"strings"
	"time"
)

// The map properties of an instance.
const (
	InstanceProperty = "ss_instance"
	LingerProperty   = "ss_linger"
)

const (
	defaultLinger, maxLinger = time.Minute, 30 * 24 * time.Hour
	// maxInstancedName leaves room in an instance's id, such as crypt#3.17, for the
	// numbers after the map's name.
	maxInstancedName = 40
)

// Instancing tells whether a map runs as instances, and what becomes of their values.
type Instancing int

// The kinds of map.
const (
	Ordinary Instancing = iota
	Temporary
	Kept
)

// Instanced reports whether the map runs only as instances.
func (l *Layout) Instanced() bool { return l.Instancing != Ordinary }

// ReadInstancing takes Instancing and Linger from a map's properties.
func (l *Layout) ReadInstancing(property func(name string) (any, bool)) error {
	kind, instanced := property(InstanceProperty)
	linger, lingers := property(LingerProperty)
	switch strings.ToLower(strings.TrimSpace(fmt.Sprint(kind))) {
	case "", "none": // a Tiled class adds the property to all its maps, so it needs a value for "off"
		return nil
	case "temporary":
		l.Instancing = Temporary
	case "kept":
		l.Instancing = Kept
	default:
		if instanced {
			return fmt.Errorf(`%s must be the text "temporary", "kept" or "none", not %#v`, InstanceProperty, kind)
		}
		if lingers {
			return fmt.Errorf("%s is for a map that has %s too", LingerProperty, InstanceProperty)
		}
		return nil
	}
	if len(l.Name) > maxInstancedName {
		return fmt.Errorf("the name of a map with %s is at most %d bytes; rename the file", InstanceProperty, maxInstancedName)
	}
	if l.Linger = defaultLinger; !lingers || linger == "" {
		return nil
	}
	var seconds float64
	// Tiled makes a new property a string, so that is taken too.
	if _, err := fmt.Sscanf(strings.TrimSpace(fmt.Sprint(linger))+"\n", "%g\n", &seconds); err != nil || !(seconds >= 0 && seconds <= maxLinger.Seconds()) {
		return fmt.Errorf("%s must be a number of seconds from 0 to %.0f, not %#v", LingerProperty, maxLinger.Seconds(), linger)
	}
	l.Linger = time.Duration(seconds * float64(time.Second))
	return nil
}

// CheckStart refuses an atlas whose new players would begin in an instance.
func (a Atlas) CheckStart() error {
	if l := a.Start(); l.Instanced() {
		return fmt.Errorf("%s:1: new players would start here, but a map with %s cannot be the start zone; give another map the property start", l.File, InstanceProperty)
	}
	return nil
}

package tiled

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// Project is the custom classes of a .tiled-project file. Tiled leaves a class's
// default values out of its maps. A Project never changes, and a nil one has no classes.
type Project struct {
	classes map[string]*class // by name, and by the name in lower case
}

type class struct {
	uses    []any      // what may have this class, such as "object"; nil for anything
	members []*element // each like a property, with its default as the value
}

// ParseProject reads a project. Any error is an *Error.
func ParseProject(files fs.FS, name string) (*Project, error) {
	root, err := load(files, name, "project")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{File: name, Message: "there is no such file"}
	} else if err != nil {
		return nil, err
	}
	project, trial := &Project{classes: map[string]*class{}}, &parser{}
	for _, e := range root.children {
		kind := strings.ToLower(strings.TrimSpace(cmp.Or(e.attrs["type"], "enum"))) // the first projects had only enums
		if e.kind != "propertyTypes" || kind == "enum" {
			continue
		}
		if kind != "class" {
			trial.fail(e, "the type of %.40q is %.40q, and must be class or enum; mend it", e.attrs["name"], e.attrs["type"])
		}
		c := &class{}
		c.uses, _ = e.value.([]any)
		for _, member := range e.children {
			// A project cannot refer to an object, since those belong to a map.
			if member.kind == "members" && member.value != nil && member.attrs["type"] != "object" {
				trial.value(member) // so that a bad default is reported once, and stops no map
				c.members = append(c.members, member)
			}
		}
		className := strings.TrimSpace(e.attrs["name"]) // as an object's class is
		lower := strings.ToLower(className)
		project.classes[lower] = cmp.Or(project.classes[lower], c)
		project.classes[className] = c
	}
	if trial.err != nil {
		return nil, trial.err
	}
	return project, nil
}

// class returns the class of that name if it is for any of the uses, or else nil.
func (j *Project) class(name string, uses ...any) *class {
	if name = strings.TrimSpace(name); j == nil || name == "" {
		return nil
	}
	c := cmp.Or(j.classes[name], j.classes[strings.ToLower(name)])
	if c == nil || c.uses != nil && len(uses) > 0 && !slices.ContainsFunc(uses, func(use any) bool { return slices.Contains(c.uses, use) }) {
		return nil
	}
	return c
}

// addDefaults gives value, if it is a set of properties, the members of c that it lacks.
func (p *parser) addDefaults(value any, c *class) {
	values, ok := value.(map[string]any)
	if !ok || c == nil || len(p.filling) > maxDepth || slices.Contains(p.filling, c) {
		return
	}
	p.filling = append(p.filling, c)
	defer func() { p.filling = p.filling[:len(p.filling)-1] }()
	// Names such as kind are read in any letter case, so a default must not hide Kind.
	own := map[string]bool{}
	for name := range values {
		own[strings.ToLower(name)] = true
	}
	for _, member := range c.members {
		name := member.attrs["name"]
		if p.count(member, 1); p.err != nil {
			return
		}
		if !own[strings.ToLower(name)] {
			values[name] = p.value(member)
		}
		p.addDefaults(values[name], p.project.class(member.attrs["propertyType"]))
	}
}

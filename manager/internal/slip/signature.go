// Package slip finds slips: arguments of a call that the Lua API would silently ignore
// or misread. Such a call still runs, so the checker and the zones only warn of it.
//
// What a function takes is read from the editor's definitions in scripts/editor, which
// a test holds to the bindings. So a new function is covered once it is declared
// there. The signatures are read once and never change; any goroutine may use them.
package slip

import (
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/superserver/superserver/scripts/editor"
)

// Signature is what a function takes.
type Signature struct {
	// Safe is how many arguments a call can have without any being a slip.
	Safe int

	name  string
	forms [][]parameter // a call must fit one
}

type parameter struct{ name, typeName string }

// isPosition is true of a parameter that takes two arguments if the first is a number.
func (p parameter) isPosition() bool {
	return slices.Contains(strings.Split(p.typeName, "|"), "Where")
}

// Function returns the signature of a global such as "post" or "db.query", or nil.
func Function(name string) *Signature { return definitions().functions[name] }

// Method returns the signature of a class's method, or nil. The class is named as in the definitions, in any
// letter case. If the class is unknown or lacks the method, the signature accepts whatever any class's method
// of that name does: any test class's if inTest, and otherwise any script class's.
func Method(class, name string, inTest bool) *Signature {
	d := definitions()
	for class = strings.ToLower(class); class != ""; class = d.parents[class] {
		if s := d.methods[name][class]; s != nil {
			return s
		}
	}
	var all *Signature
	for _, class := range d.classes {
		if s := d.methods[name][class]; s != nil && strings.HasPrefix(class, "test") == inTest {
			all = all.with(name, s.forms...)
		}
	}
	return all
}

// with adds forms to a signature, or to nil.
func (s *Signature) with(name string, forms ...[]parameter) *Signature {
	if s == nil {
		s = &Signature{name: name, Safe: math.MaxInt}
	}
	for _, form := range forms {
		s.forms = append(s.forms, form)
		if !slices.ContainsFunc(form, func(p parameter) bool { return p.name == "..." }) {
			s.Safe = min(s.Safe, len(form))
		}
		if i := slices.IndexFunc(form, func(p parameter) bool { return p.wants() != Unknown }); i >= 0 {
			s.Safe = min(s.Safe, i)
		}
	}
	return s
}

type declared struct {
	functions map[string]*Signature
	methods   map[string]map[string]*Signature // by name, then by class in lower case
	classes   []string
	parents   map[string]string
}

var definitions = sync.OnceValue(func() *declared {
	d := &declared{functions: map[string]*Signature{}, methods: map[string]map[string]*Signature{}, parents: map[string]string{}}
	paths, _ := fs.Glob(editor.Definitions(), "*") // the files are in the binary
	for _, path := range paths {
		text, _ := fs.ReadFile(editor.Definitions(), path)
		d.read(string(text))
	}
	return d
})

var (
	classLine     = regexp.MustCompile(`^---@class (?:\(exact\) )?(\w+)(?:: (\w+))?`)
	parameterLine = regexp.MustCompile(`^---@param (\w+)\?? (\S+)`)
	overloadLine  = regexp.MustCompile(`^---@overload fun\((.*)`)
	functionLine  = regexp.MustCompile(`^function (?:(\w+)([.:]))?(\w+)\((.*)`)
	// nested is an innermost pair of brackets, whose commas do not end a parameter.
	nested = regexp.MustCompile(`\([^()]*\)|\{[^{}]*\}|<[^<>]*>`)
)

func (d *declared) read(text string) {
	types, overloads := map[string]string{}, []string(nil)
	for line := range strings.Lines(text) {
		if m := classLine.FindStringSubmatch(strings.ToLower(line)); m != nil {
			d.classes, d.parents[m[1]] = append(d.classes, m[1]), m[2]
		} else if m := parameterLine.FindStringSubmatch(line); m != nil {
			types[m[1]] = m[2]
		} else if m := overloadLine.FindStringSubmatch(line); m != nil {
			overloads = append(overloads, m[1])
		} else if m := functionLine.FindStringSubmatch(line); m != nil {
			d.add(m[1], m[3], m[2] == ":" || strings.HasPrefix(m[4], "self"), readForms(m[4], types, overloads))
			types, overloads = map[string]string{}, nil
		}
	}
}

func (d *declared) add(owner, name string, isMethod bool, forms [][]parameter) {
	if !isMethod {
		name = strings.TrimPrefix(owner+"."+name, ".")
		d.functions[name] = d.functions[name].with(name, forms...)
		return
	}
	if d.methods[name] == nil {
		d.methods[name] = map[string]*Signature{}
	}
	class := strings.ToLower(owner)
	d.methods[name][class] = d.methods[name][class].with(name, forms...)
}

// readForms returns a function's lists of parameters. It drops the y parameters and the overloads that
// only spell a position as two numbers, since Find allows that for every position.
func readForms(list string, types map[string]string, overloads []string) [][]parameter {
	isY := func(p parameter) bool { return p.name == "y" }
	main := readParameters(list, types)
	hasPosition := slices.ContainsFunc(main, parameter.isPosition)
	if hasPosition {
		main = slices.DeleteFunc(main, isY)
	}
	forms := [][]parameter{main}
	for _, overload := range overloads {
		if form := readParameters(overload, nil); !hasPosition || !slices.ContainsFunc(form, isY) {
			forms = append(forms, form)
		}
	}
	return forms
}

// readParameters reads "a, b) …" with the types given, or "a: T, b?: U) …". It leaves out self.
func readParameters(list string, types map[string]string) (form []parameter) {
	for nested.MatchString(list) {
		list = nested.ReplaceAllString(list, "")
	}
	list, _, _ = strings.Cut(list, ")")
	for item := range strings.SplitSeq(list, ",") {
		name, typeName, typed := strings.Cut(item, ":")
		if name = strings.Trim(name, " ?"); !typed {
			typeName = types[name]
		}
		if name != "" && name != "self" {
			form = append(form, parameter{name, strings.Trim(typeName, " ?")})
		}
	}
	return form
}

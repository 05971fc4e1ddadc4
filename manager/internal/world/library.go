package world

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/datafile"
)

// Library is a file in lib/: Lua, JSON or CSV. A mistake in one that no script
// requires does not keep the world from loading.
type Library struct {
	Script // a data file has no Chunk
	// Data parses a data file when it is first called, from the bytes that the file had
	// when the world was loaded. It is nil for Lua. Any goroutine may call it.
	Data func() (datafile.Data, error)

	problem error
}

// Err tells why the library cannot be used, if it cannot.
func (l *Library) Err() error {
	if l.problem != nil || l.Data == nil {
		return l.problem
	}
	_, err := l.Data()
	return err
}

// ModuleName folds the ways to write a library's name into one.
func ModuleName(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), ".lua")
	return strings.NewReplacer("/", ".", `\`, ".").Replace(name)
}

// library adds a file in lib/.
func (l *loader) library(name string) {
	library, all := &Library{Script: Script{Path: name}}, l.world.Libraries
	if strings.EqualFold(path.Ext(name), ".lua") {
		script, err := Compile(l.files, name)
		library.Chunk, library.problem = script.Chunk, err
	} else {
		source, err := Read(l.files, name)
		all, library.problem = l.world.dataFiles, err
		library.Data = sync.OnceValues(func() (datafile.Data, error) { return datafile.Parse(name, source) })
	}
	module := ModuleName(name[len("lib/"):])
	if old := all[module]; old != nil {
		library.problem = fmt.Errorf("%s:1: require(%q) means %s already; remove or rename one", name, module, old.Path)
	}
	all[module] = library
}

// Library finds what require would load for a name, or returns nil. Lua files come first.
func (w *World) Library(name string) *Library {
	module := ModuleName(name)
	bare := strings.TrimPrefix(module, "lib.")
	for _, candidate := range []string{module, module + ".init", bare, bare + ".init"} {
		if library := w.Libraries[candidate]; library != nil {
			return library
		}
	}
	for _, candidate := range []string{module, bare} {
		exact, json, csv := w.dataFiles[candidate], w.dataFiles[candidate+".json"], w.dataFiles[candidate+".csv"]
		switch {
		case exact != nil:
			return exact
		case json != nil && csv != nil:
			return &Library{Script: csv.Script, problem: fmt.Errorf(
				"%s:1: require(%q) could also mean %s; add the ending, as in require(%q)", csv.Path, name, json.Path, name+".csv")}
		case json != nil:
			return json
		case csv != nil:
			return csv
		}
	}
	return nil
}

// NoLibrary explains a name for which Library finds nothing.
func (w *World) NoLibrary(name string) string {
	module, known := ModuleName(name), slices.Collect(maps.Keys(w.Libraries))
	for file := range w.dataFiles {
		known = append(known, file, strings.TrimSuffix(file, path.Ext(file)))
	}
	if slices.Contains([]string{"debug", "ffi", "io", "jit", "package"}, module) {
		return fmt.Sprintf("scripts do not get Lua's %s library", module)
	}
	stem, ending := module, ".lua, .json or .csv"
	if ext := path.Ext(module); ext == ".json" || ext == ".csv" {
		stem, ending = strings.TrimSuffix(module, ext), ext
	}
	return "there is no lib/" + strings.ReplaceAll(stem, ".", "/") + ending + suggest.Hint(module, known)
}

// Required lists the libraries that some files require by name, and those that the
// libraries require in turn. A name that is worked out as the code runs is not seen.
func (w *World) Required(by ...Script) (all []*Library) {
	seen := map[string]bool{}
	for queue := slices.Clone(by); len(queue) > 0; queue = queue[1:] {
		for _, library := range w.requiredBy(queue[0]) {
			if !seen[library.Path] {
				seen[library.Path] = true
				all, queue = append(all, library), append(queue, library.Script)
			}
		}
	}
	return all
}

func (w *World) requiredBy(script Script) (all []*Library) {
	if script.Chunk == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(script.Chunk.Required)) {
		if library := w.Library(name); library != nil {
			all = append(all, library)
		}
	}
	return all
}

// checkLibraries reports the files in lib/ that cannot be read. If a script requires one by name, even inside
// a handler, that is an error. Otherwise it is a warning, since a third-party library may have files for other
// versions of Lua; a require that does reach such a file fails then.
func (l *loader) checkLibraries() {
	w, told := l.world, map[string]bool{}
	isNew := func(library *Library) bool {
		was := told[library.Path]
		told[library.Path] = true
		return !was
	}
	for _, script := range w.Scripts {
		for _, library := range w.requiredBy(script) {
			if library.Err() != nil && isNew(library) {
				l.report(library.Err())
			}
		}
	}
	libraries := w.Required(w.Scripts...)
	for _, module := range slices.Sorted(maps.Keys(w.Libraries)) {
		libraries = append(libraries, w.Libraries[module])
	}
	for _, library := range libraries {
		switch {
		case !isNew(library):
		case library.Err() != nil:
			w.Warnings = append(w.Warnings, library.Err())
		case library.Data != nil:
			data, _ := library.Data() // Err has seen the error
			w.Warnings = append(w.Warnings, data.Warnings...)
		default:
			w.Warnings = append(w.Warnings, library.Warnings()...)
		}
	}
}

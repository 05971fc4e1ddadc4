// Package world reads a world's folder: its maps, scripts, libraries, tests and
// migrations. A World never changes, so all zones share it.
package world

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/tiled"
)

const (
	maxFiles = 100_000 // of any kind: past this, it is the wrong folder
	maxDepth = 16      // also ends a loop of symbolic links
	maxZones = 1000    // each has a goroutine and a Lua state
)

// Script is one Lua file.
type Script struct {
	Path  string
	Chunk *luavm.Chunk
}

// Warnings lists what compiling the file has warned of.
func (s Script) Warnings() (all []error) {
	for _, warning := range s.Chunk.Warnings {
		all = append(all, warning)
	}
	return all
}

// World is what a folder holds.
type World struct {
	Atlas      layout.Atlas
	Scripts    []Script            // loaded into every zone, in path order
	Libraries  map[string]*Library // the Lua ones, by the name that require takes, in lower case
	Tests      []string            // paths; a server does not compile them
	Migrations fs.FS               // nil if there are none
	Project    *tiled.Project      // nil if there is none
	Warnings   []error
	LacksMap   bool // one did not load, so a missing zone or place proves nothing

	dataFiles map[string]*Library // like Libraries, but each name has its ending
}

// Load reads a world. It goes on after a bad file, so the error joins all that
// is wrong, and the World, which is never nil, has the rest.
func Load(files fs.FS) (*World, error) {
	l := loader{files: files, world: &World{
		Libraries: map[string]*Library{}, dataFiles: map[string]*Library{}, Migrations: store.MigrationsOf(files),
	}}
	l.folder(".", 0)
	l.readZones()
	w := l.world
	slices.SortFunc(w.Scripts, func(a, b Script) int { return cmp.Compare(a.Path, b.Path) })
	l.checkLibraries()
	slices.SortFunc(w.Atlas, func(a, b *layout.Layout) int { return cmp.Compare(a.Name, b.Name) })
	if !w.LacksMap {
		l.checkObjects()
	}
	if len(w.Atlas) == 0 {
		w.Atlas = layout.Atlas{layout.Open()}
	}
	if !w.LacksMap {
		l.report(w.Atlas.CheckStart())
	}
	return w, errors.Join(l.problems...)
}

type loader struct {
	files          fs.FS
	world          *World
	seen           int
	maps, projects []string // paths; the maps are read last, since they need the project
	problems       []error
}

func (l *loader) report(err error) {
	if err != nil {
		l.problems = append(l.problems, err)
	}
}

func (l *loader) warn(format string, args ...any) {
	l.world.Warnings = append(l.world.Warnings, fmt.Errorf(format, args...))
}

// ignored picks out what editors, archivers and version control leave behind.
func ignored(name string) bool {
	return strings.HasPrefix(name, ".") && name != projectEnding || strings.HasPrefix(name, "#") || name == "__MACOSX" || name == "node_modules"
}

func (l *loader) folder(dir string, depth int) {
	if depth > maxDepth {
		l.report(fmt.Errorf("%s: folders are nested more than %d deep; is a link pointing at its own parent?", dir, maxDepth))
		return
	}
	entries, err := fs.ReadDir(l.files, dir)
	l.report(err)
	for _, entry := range entries {
		if l.seen++; l.seen == maxFiles {
			l.report(fmt.Errorf("the world has more than %d files; is this the right folder?", maxFiles))
		}
		if l.seen >= maxFiles {
			return
		}
		if ignored(entry.Name()) {
			continue
		}
		name, isDir := path.Join(dir, entry.Name()), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := fs.Stat(l.files, name)
			isDir = err == nil && info.IsDir()
		}
		if isDir {
			l.folder(name, depth+1)
		} else {
			l.report(l.file(name))
		}
	}
}

func (l *loader) file(name string) error {
	lower := strings.ToLower(name)
	switch ext := path.Ext(lower); {
	case strings.HasSuffix(lower, "_test.lua"):
		l.world.Tests = append(l.world.Tests, name)
	case strings.HasSuffix(lower, ".d.lua"): // definitions for an editor
	case strings.HasPrefix(lower, "lib/") && (ext == ".lua" || ext == ".json" || ext == ".csv"):
		l.library(name)
	case ext == ".lua":
		script, err := Compile(l.files, name)
		if err != nil {
			return err
		}
		l.world.Scripts = append(l.world.Scripts, script)
		l.world.Warnings = append(l.world.Warnings, script.Warnings()...)
	case strings.HasSuffix(lower, ".lua.txt"):
		l.warn("%s:1: not read as a script; remove the .txt that an editor has added", name)
	case ext == projectEnding:
		l.projects = append(l.projects, name)
	case ext != ".tmx" && ext != ".tmj" && ext != ".json":
	case strings.HasPrefix(lower, "zones/") && ext != ".json":
		l.maps = append(l.maps, name)
	case ext != ".json":
		l.warn("%s:1: this map is not a zone; move it into zones/", name)
	case strings.HasPrefix(lower, "zones/"):
		l.warn("%s:1: not read as a zone; if it is a map, give it the ending .tmj", name)
	}
	return nil
}

// Read returns a Lua or data file's bytes, or enough of them to refuse it as too large.
func Read(files fs.FS, name string) ([]byte, error) {
	if err := checkRegular(files, name); err != nil {
		return nil, err
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, luavm.MaxSource+1))
}

// checkRegular refuses a link to nothing, and a pipe, which would be waited on for ever.
func checkRegular(files fs.FS, name string) error {
	info, err := fs.Stat(files, name)
	if err != nil {
		return unreadable(name, err)
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s:1: this is not an ordinary file; remove or rename it", name)
	}
	return nil
}

func unreadable(name string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s:1: cannot read it, or what it links to: %w", name, err)
}

// Compile reads and compiles a Lua file.
func Compile(files fs.FS, name string) (Script, error) {
	source, err := Read(files, name)
	if err != nil {
		return Script{}, err
	}
	chunk, err := luavm.Compile(name, source)
	return Script{name, chunk}, err
}

func (l *loader) readZones() {
	l.readProject()
	for _, file := range l.maps {
		err := l.zone(file)
		l.world.LacksMap = l.world.LacksMap || err != nil
		l.report(err)
	}
}

func (l *loader) zone(file string) error {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if len(name) > store.MaxZoneName {
		return fmt.Errorf("%s:1: a zone's name is at most %d bytes; rename the file", file, store.MaxZoneName)
	}
	if len(l.world.Atlas) == maxZones {
		return fmt.Errorf("%s:1: a world has at most %d zones", file, maxZones)
	}
	if i := slices.IndexFunc(l.world.Atlas, func(z *layout.Layout) bool { return strings.EqualFold(z.Name, name) }); i >= 0 {
		return fmt.Errorf("%s:1: %s is the zone %q already; remove or rename one", file, l.world.Atlas[i].File, name)
	}
	if err := checkRegular(l.files, file); err != nil {
		return err
	}
	m, err := tiled.Parse(l.files, file, l.world.Project)
	if err != nil {
		return err
	}
	for _, warning := range m.Warnings {
		l.world.Warnings = append(l.world.Warnings, &warning)
	}
	zone := layout.FromMap(name, file, m)
	l.checkProperties(zone)
	if err := zone.ReadInstancing(m.Property); err != nil {
		return fmt.Errorf("%s:1: %w", file, err)
	}
	l.world.Atlas = append(l.world.Atlas, zone)
	return nil
}

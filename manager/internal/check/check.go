// Package check finds a world's mistakes without serving it: by reading its
// syntax trees, and by a trial start on a database in memory. Where it cannot
// be sure, it is silent. One call of Run owns all the state.
package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/text/suggest"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/script"
	"github.com/superserver/superserver/manager/internal/world"
	"github.com/superserver/superserver/manager/internal/worldtest"
)

// Finding is a mistake or, with Warning, what may be one.
type Finding struct {
	world.Problem
	Warning bool
}

type position struct {
	file string
	line int
}

type set map[string]bool

func (s set) add(names ...string) {
	for _, name := range names {
		s[name] = true
	}
}

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

type checker struct {
	files    fs.FS
	world    *world.World
	api      map[string][]string
	findings []Finding
	// explained has the lines with a reported error, which the trial start must not report again.
	explained map[position]bool
	// later holds the checks that need all the files read first.
	later []func()

	budget     time.Duration
	slipped    map[position]bool
	doubts     map[Finding]bool // warnings to drop if their line turns out to have an error
	returning  set              // the files whose top level returns a value
	unrequired set              // the libraries that no script or test is seen to require

	standard set // Lua's own globals
	assigned set // globals that the scripts and libraries assign
	loaded   set // globals that exist once the scripts have loaded, in some zone
	fields   set // table keys that they define anywhere, such as their own methods
	kinds    set
	places   set
	jobs     jobs

	unread       set  // the Lua files that do not compile
	unreadWords  set  // every word in those files, since they might define any
	partial      bool // some script was not run to its end
	starts       bool // every script loads in every zone
	dynamicKinds bool // some kind's name is computed
	joinsByName  bool // some group is named after a player
	usesG        bool // a script or a test may define globals through _G
	libraryUsesG bool // a library may, though most only look at it
}

// Run returns a world's findings, sorted by file and line. w and err are what
// world.Load has returned for files, and budget is each handler's.
func Run(ctx context.Context, files fs.FS, w *world.World, err error, budget time.Duration) ([]Finding, error) {
	c := &checker{
		files: files, world: w, api: script.API(), explained: map[position]bool{},
		budget: budget, slipped: map[position]bool{}, doubts: map[Finding]bool{}, unrequired: set{}, returning: set{}, loaded: set{},
		assigned: set{}, fields: set{}, kinds: set{}, places: set{}, unread: set{}, unreadWords: set{},
	}
	c.learnStandard()
	for name, members := range worldtest.API() {
		c.api["test "+name] = members
	}
	for _, p := range world.Problems(err) {
		c.report(p)
		c.noteUnread(p.File)
	}
	if err == nil && len(w.Scripts)+len(w.Libraries)+len(w.Tests) == 0 && w.Atlas[0].File == "" {
		c.warn(world.Problem{Message: "there are no scripts and no maps here; is this the world's folder?"})
	}
	for _, s := range w.Scripts {
		c.read(s.Path, false)
	}
	users := slices.Clone(w.Scripts)
	for _, path := range w.Tests {
		if test, err := world.Compile(files, path); err != nil {
			c.reportAll(err)
		} else {
			users = append(users, test)
			c.warnAll(test.Warnings()...)
			c.read(path, true)
		}
	}
	c.readLibraries(users)
	failures := c.load(ctx)
	c.checkMaps()
	for _, check := range c.later {
		check()
	}
	c.reportNew(failures)
	if err := c.start(ctx); err != nil {
		return nil, err
	}
	c.warnAll(w.Warnings...)
	return c.sorted(), ctx.Err()
}

// report notes a mistake. In a library that nothing requires, it is only a warning.
func (c *checker) report(p world.Problem) {
	if c.unrequired[p.File] {
		c.doubt(p)
	} else {
		c.reportCertain(p)
	}
}

func (c *checker) reportCertain(p world.Problem) {
	c.findings = append(c.findings, Finding{Problem: p})
	c.explained[position{p.File, p.Line}] = true
}

func (c *checker) reportAll(err error) {
	for _, p := range world.Problems(err) {
		c.report(p)
	}
}

func (c *checker) warn(p world.Problem) { c.findings = append(c.findings, Finding{p, true}) }

func (c *checker) warnAll(warnings ...error) {
	for _, p := range world.Problems(errors.Join(warnings...)) {
		c.warn(p)
	}
}

// doubt is warn for what the trial start may yet prove to be an error.
func (c *checker) doubt(p world.Problem) {
	c.warn(p)
	c.doubts[Finding{p, true}] = true
}

var word = regexp.MustCompile(`[\pL\pN_]+`)

func (c *checker) noteUnread(path string) {
	if !strings.HasSuffix(strings.ToLower(path), ".lua") {
		return
	}
	c.partial = true
	c.unread.add(path)
	source, _ := world.Read(c.files, path) // what cannot be read has no words
	for _, w := range word.FindAll(bytes.ReplaceAll(source, []byte{0}, nil), -1) {
		c.unreadWords.add(string(w))
	}
}

// mayBeUnread reports whether a file that does not compile could define a name.
func (c *checker) mayBeUnread(name string) bool {
	return len(c.unread) > 0 && !slices.ContainsFunc(word.FindAllString(name, -1), func(w string) bool { return !c.unreadWords[w] })
}

// unknownKind returns what is wrong with a kind of NPC, if anything.
func (c *checker) unknownKind(kind string) string {
	if c.kinds[kind] || c.mayBeUnread(kind) || c.partial && c.dynamicKinds {
		return ""
	}
	return fmt.Sprintf("no script declares npc %q%s", kind, suggest.Hint(kind, c.kinds.sorted()))
}

func (c *checker) checkMaps() {
	for _, l := range c.world.Atlas {
		c.places.add(l.PlaceNames()...)
		for _, o := range l.Objects {
			if o.Class != layout.NPC {
				continue
			}
			if message := c.unknownKind(layout.Kind(o)); message != "" {
				c.report(world.Problem{File: l.File, Line: o.Line, Message: message})
			}
		}
	}
}

// sorted returns the findings in order. It drops repeats, and warnings that an error on the same line explains.
func (c *checker) sorted() []Finding {
	mistakes := map[world.Problem]bool{}
	for _, f := range c.findings {
		mistakes[f.Problem] = mistakes[f.Problem] || !f.Warning
	}
	c.findings = slices.DeleteFunc(c.findings, func(f Finding) bool {
		return f.Warning && mistakes[f.Problem] || c.doubts[f] && c.explained[position{f.File, f.Line}]
	})
	all := slices.DeleteFunc(c.findings, func(f Finding) bool {
		return f.Warning && !strings.HasSuffix(strings.ToLower(f.File), ".lua") && c.explained[position{f.File, f.Line}] &&
			(strings.Contains(f.Message, " wall") || strings.Contains(f.Message, " the map"))
	})
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(all)
}

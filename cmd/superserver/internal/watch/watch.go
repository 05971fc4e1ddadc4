// Package watch tells when a file of a world has been saved. Its goroutine owns its state.
//
// It looks the files up by path again and again, as a reload would find them. The
// system's notifications would stay with the old files when a link or a folder is swapped.
package watch

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/pause"
)

const (
	// lookEvery is also how long the files must stay the same for a save to count
	// as finished. Editors write, rename and delete in quick succession.
	lookEvery = 150 * time.Millisecond
	// restFactor lengthens the pause after a long look, up to maxRest, so that a
	// large world costs about a twentieth of a core.
	restFactor = 20
	maxRest    = 5 * time.Second
	// A world that is past these does not load. They end a loop of links.
	maxEntries, maxDepth = 100_000, 16
)

// Watcher watches a folder and those inside it.
type Watcher struct {
	saves chan struct{}
	stop  context.CancelFunc
	done  chan struct{}
}

// New starts watching.
func New(dir string) *Watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{saves: make(chan struct{}, 1), stop: stop, done: make(chan struct{})}
	go w.run(ctx, dir, look(dir))
	return w
}

// Saves receives once for any number of saves since it was last read.
func (w *Watcher) Saves() <-chan struct{} { return w.saves }

// Close stops watching.
func (w *Watcher) Close() {
	w.stop()
	<-w.done
}

func (w *Watcher) run(ctx context.Context, dir string, last listing) {
	defer close(w.done)
	for rest, saving := lookEvery, false; pause.For(ctx, rest); {
		start := time.Now()
		now := look(dir)
		changed := !maps.EqualFunc(last.files, now.files, sameFile)
		if saving && !changed {
			select {
			case w.saves <- struct{}{}:
			default:
			}
		}
		last, saving, rest = now, changed, min(max(lookEvery, restFactor*time.Since(start)), maxRest)
	}
}

// sameFile also asks which file it is, since deploy tools may give every version the same time.
func sameFile(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size() && a.Mode() == b.Mode()
}

// listing is a world's files at one moment.
type listing struct {
	files   map[string]fs.FileInfo // by path; for a link, what it leads to
	entries int
}

func look(dir string) listing {
	l := listing{files: map[string]fs.FileInfo{}}
	l.add(dir, 0, false)
	return l
}

// add leaves out what cannot be read. That counts as a change, and the reload names the cause.
func (l *listing) add(dir string, depth int, inLib bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if l.entries++; l.entries > maxEntries || depth > maxDepth {
			return
		}
		name := entry.Name()
		if ignored(name) || entry.Type().IsRegular() && !ofAWorld(name, inLib) {
			continue
		}
		path := filepath.Join(dir, name)
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.IsDir():
			l.add(path, depth+1, inLib || depth == 0 && strings.EqualFold(name, "lib"))
		case ofAWorld(name, inLib):
			l.files[path] = info
		}
	}
}

func ignored(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".tiled-project" || name == "node_modules"
}

// ofAWorld passes over the database and editors' scratch files, which may share the folder.
// Data files count only in lib, so that a log or an export beside the scripts reloads nothing.
func ofAWorld(name string, inLib bool) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return slices.Contains([]string{".lua", ".sql", ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".tiled-project"}, ext) ||
		inLib && (ext == ".json" || ext == ".csv")
}

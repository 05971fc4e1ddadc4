// Package watch tells when a file of a world has been saved. Its goroutine owns its state.
package watch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet is how long after the last change a save counts as finished. Editors
// write, rename and delete in quick succession.
const quiet = 150 * time.Millisecond

// Watcher watches a folder and those inside it.
type Watcher struct {
	watcher *fsnotify.Watcher
	saves   chan struct{}
	done    chan struct{}
}

// New starts watching.
func New(dir string) (*Watcher, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s (%w): leave out --watch, and reload with SIGHUP", dir, err)
	}
	w := &Watcher{watcher: watcher, saves: make(chan struct{}, 1), done: make(chan struct{})}
	if _, err := w.add(dir); err != nil {
		watcher.Close()
		return nil, fmt.Errorf("cannot watch %s (%w): leave out --watch, and reload with SIGHUP", dir, err)
	}
	go w.run()
	return w, nil
}

// Saves receives once for any number of saves since it was last read.
func (w *Watcher) Saves() <-chan struct{} { return w.saves }

// Close stops watching.
func (w *Watcher) Close() {
	w.watcher.Close()
	<-w.done
}

func hidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func ofAWorld(path string) bool {
	return slices.Contains([]string{".lua", ".sql", ".tmx", ".tmj"}, strings.ToLower(filepath.Ext(path)))
}

// add watches a folder, and reports whether it has any file of a world.
func (w *Watcher) add(dir string) (found bool, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path != "." && hidden(path) && entry.IsDir() {
			return fs.SkipDir
		}
		if path = filepath.Join(dir, path); isDir(path) { // also through a link
			return w.watcher.Add(path)
		}
		found = found || ofAWorld(path)
		return nil
	})
	return found, err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// matters passes over the database and editors' scratch files, which may share the folder.
func (w *Watcher) matters(e fsnotify.Event) bool {
	if hidden(e.Name) || e.Op == fsnotify.Chmod {
		return false
	}
	if e.Has(fsnotify.Create) && isDir(e.Name) {
		found, _ := w.add(e.Name) // it may be gone again
		return found
	}
	folderWent := filepath.Ext(e.Name) == "" && e.Has(fsnotify.Rename)
	return folderWent || ofAWorld(e.Name)
}

func (w *Watcher) run() {
	defer close(w.done)
	calm := time.NewTimer(quiet)
	calm.Stop()
	for {
		select {
		case e, open := <-w.watcher.Events:
			if !open {
				return
			}
			if w.matters(e) {
				calm.Reset(quiet)
			}
		case <-w.watcher.Errors: // changes were missed
			calm.Reset(quiet)
		case <-calm.C:
			select {
			case w.saves <- struct{}{}:
			default:
			}
		}
	}
}

package realm

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/world"
)

const (
	// maxSeries bounds the files, and the events, that a monitor must keep apart.
	maxSeries = 500
	// otherFiles stands for the files past that, and for errors that have no file.
	otherFiles = "other"
)

type fileTotals struct {
	time   atomic.Int64
	errors atomic.Uint64
}

// scriptTotals are the totals by file, or by event. Zones share them.
type scriptTotals struct {
	other string // the name for those past maxSeries
	mu    sync.Mutex
	files map[string]*fileTotals
}

func (s *scriptTotals) of(file string) *fileTotals {
	s.mu.Lock()
	defer s.mu.Unlock()
	file = strings.ToValidUTF8(file, "?")
	if file == "" || s.files[file] == nil && len(s.files) >= maxSeries {
		file = s.other
	}
	if s.files[file] == nil {
		s.files[file] = &fileTotals{}
	}
	return s.files[file]
}

// expect starts a world's files at zero, so that a monitor sees a first error as a rise.
func (s *scriptTotals) expect(w *world.World) {
	for _, script := range w.Scripts {
		s.of(script.Path)
	}
}

func (s *scriptTotals) snapshot() map[string]oversee.ScriptStats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := make(map[string]oversee.ScriptStats, len(s.files))
	for file, t := range s.files {
		stats[file] = oversee.ScriptStats{Time: time.Duration(t.time.Load()), Errors: t.errors.Load()}
	}
	return stats
}

// spent books a script's time. Only a file's first booking in a zone takes the lock.
func (r *runner) spent(file string, took time.Duration) {
	totals := r.files[file]
	if totals == nil {
		totals = r.realm.counters.scripts.of(file)
		r.files[file] = totals
	}
	totals.time.Add(int64(took))
}

package manager

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/manager/internal/luavm"
)

const (
	// repeatEvery is how often a mistake on one line is logged again, with a count.
	repeatEvery = 30 * time.Second
	// maxMistakes bounds the lines remembered.
	maxMistakes = 1000
	// Scripts' own log lines: a burst at start, then a trickle that cannot fill a disk.
	printsPerSecond, printBurst = 50, 1000
	maxLineBytes                = 4000
)

// journal writes scripts' mistakes and log lines, sparingly. Zones share it.
type journal struct {
	log *slog.Logger

	mu       sync.Mutex
	mistakes map[string]*mistake // by "file:line"
	prints   *rate.Limiter
	unsaid   int // lines dropped since the last one written
}

type mistake struct {
	logged  time.Time
	repeats int
}

func newJournal(log *slog.Logger) *journal {
	return &journal{log: log, mistakes: map[string]*mistake{}, prints: rate.NewLimiter(printsPerSecond, printBurst)}
}

func (j *journal) failed(zone, what string, err error) {
	where, traceback := what, ""
	if e, ok := errors.AsType[*luavm.Error](err); ok {
		where, traceback = fmt.Sprintf("%s:%d", e.File, e.Line), e.Traceback
	}
	repeats, due := j.count(where)
	if !due {
		return
	}
	attrs := []any{"zone", zone, "in", what, "error", clip(err.Error())}
	if repeats > 0 {
		attrs = append(attrs, "repeats", repeats)
	} else if traceback != "" {
		attrs = append(attrs, "traceback", clip(traceback))
	}
	j.log.Error("script error", attrs...)
}

// count notes a mistake. If it is due to be logged, it tells how many were not.
func (j *journal) count(where string) (repeats int, due bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.mistakes[where] == nil && len(j.mistakes) >= maxMistakes {
		where = "" // the rest share one entry
	}
	m := j.mistakes[where]
	if m == nil {
		m = &mistake{}
		j.mistakes[where] = m
	}
	if time.Since(m.logged) < repeatEvery {
		m.repeats++
		return 0, false
	}
	repeats = m.repeats
	*m = mistake{logged: time.Now()}
	return repeats, true
}

// forget has each mistake logged afresh, as a designer expects after a reload.
func (j *journal) forget() {
	j.mu.Lock()
	defer j.mu.Unlock()
	clear(j.mistakes)
}

func (j *journal) print(zone, where, text string) {
	j.mu.Lock()
	allowed, unsaid := j.prints.Allow(), j.unsaid
	if j.unsaid++; allowed {
		j.unsaid = 0
	}
	j.mu.Unlock()
	if !allowed {
		return
	}
	attrs := []any{"zone", zone, "at", where, "text", clip(text)}
	if unsaid > 0 {
		attrs = append(attrs, "dropped_before", unsaid)
	}
	j.log.Info("script", attrs...)
}

func clip(text string) string {
	if len(text) > maxLineBytes {
		return strings.ToValidUTF8(text[:maxLineBytes], "") + "…"
	}
	return text
}

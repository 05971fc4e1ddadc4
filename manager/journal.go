package manager

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

const (
	// repeatEvery is how often a mistake on one line is logged again, with a count.
	repeatEvery = 30 * time.Second
	// maxMistakes bounds the lines remembered.
	maxMistakes = 1000
	// maxRecent is how many of them an operator is shown.
	maxRecent = 50
	// Scripts' own log lines: a burst at start, then a trickle that cannot fill a disk.
	printsPerSecond, printBurst = 50, 1000
	maxLineBytes                = 4000

	maybeMistake = "the world may have a mistake"
)

// journal logs scripts' errors, warnings and own lines, at a rate that cannot
// flood the log. All zones share it.
type journal struct {
	log *slog.Logger

	mu       sync.Mutex
	mistakes map[string]*mistake // by "file:line"
	warned   map[world.Problem]bool
	prints   *rate.Limiter
	unsaid   int // lines dropped since the last one written
}

type mistake struct {
	logged  time.Time
	repeats int
	latest  oversee.ScriptError
}

func newJournal(log *slog.Logger) *journal {
	return &journal{log: log, mistakes: map[string]*mistake{}, warned: map[world.Problem]bool{}, prints: rate.NewLimiter(printsPerSecond, printBurst)}
}

func (j *journal) failed(zone, what string, err error) {
	where, message, traceback := what, err.Error(), ""
	if e, ok := errors.AsType[*luavm.Error](err); ok {
		where, traceback = fmt.Sprintf("%s:%d", e.File, e.Line), e.Traceback
	}
	repeats, due := j.count(oversee.ScriptError{
		Where: where, Zone: zone, In: what, At: time.Now(),
		Message: clip(strings.TrimPrefix(message, where+": ")), Traceback: clip(traceback),
	})
	if !due {
		return
	}
	attrs := []any{"zone", zone, "in", what, "error", clip(message)}
	if repeats > 0 {
		attrs = append(attrs, "repeats", repeats)
	} else if traceback != "" {
		attrs = append(attrs, "traceback", clip(traceback))
	}
	j.log.Error("script error", attrs...)
}

// count notes a mistake. If it is time to log it, count also returns how many repeats went unlogged.
func (j *journal) count(e oversee.ScriptError) (repeats int, due bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	where := e.Where
	if j.mistakes[where] == nil && len(j.mistakes) >= maxMistakes {
		where = "" // the rest share one entry
	}
	m := j.mistakes[where]
	if m == nil {
		m = &mistake{}
		j.mistakes[where] = m
	}
	e.Count = m.latest.Count + 1
	m.latest = e
	if time.Since(m.logged) < repeatEvery {
		m.repeats++
		return 0, false
	}
	repeats = m.repeats
	m.logged, m.repeats = time.Now(), 0
	return repeats, true
}

func (j *journal) recent() []oversee.ScriptError {
	j.mu.Lock()
	all := make([]oversee.ScriptError, 0, len(j.mistakes))
	for _, m := range j.mistakes {
		all = append(all, m.latest)
	}
	j.mu.Unlock()
	slices.SortFunc(all, func(a, b oversee.ScriptError) int { return b.At.Compare(a.At) })
	return all[:min(len(all), maxRecent)]
}

// forget has each mistake logged afresh, as a designer expects after a reload.
func (j *journal) forget() {
	j.mu.Lock()
	defer j.mu.Unlock()
	clear(j.mistakes)
}

// forgetSlips has each warning logged afresh. Call it before a reload, since
// loading the files can already warn.
func (j *journal) forgetSlips() {
	j.mu.Lock()
	defer j.mu.Unlock()
	clear(j.warned)
}

// warn logs a warning about a script's line once, however many zones meet it.
func (j *journal) warn(slip world.Problem) {
	j.mu.Lock()
	due := !j.warned[slip] && len(j.warned) < maxMistakes
	if due {
		j.warned[slip] = true
	}
	j.mu.Unlock()
	if due {
		j.log.Warn(maybeMistake, "warning", slip)
	}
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

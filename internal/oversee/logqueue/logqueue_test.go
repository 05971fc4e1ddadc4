package logqueue

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// reader takes a while over each line, or has gone.
type reader struct {
	each time.Duration
	gone bool
	text strings.Builder
}

func (r *reader) Write(line []byte) (int, error) {
	if r.gone {
		return 0, io.ErrClosedPipe
	}
	time.Sleep(r.each)
	return r.text.Write(line)
}

func logTo(r *reader, lines int) (*slog.Logger, *Queue) {
	h := New(slog.NewTextHandler(r, nil))
	log := slog.New(h).With("zone", "town")
	for i := range lines {
		log.Info("line", "n", i)
	}
	return log, h.Queue()
}

func TestASlowLogGetsTheFirstLinesInOrderAndTheCountOfTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := &reader{each: 2 * time.Millisecond}, time.Now()
		_, q := logTo(r, MaxLines+7)
		if waited := time.Since(start); waited != 0 || q.Dropped() != 7 {
			t.Errorf("logging waited %s and dropped %d", waited, q.Dropped())
		}
		q.Flush()
		rest := r.text.String()
		for i := range MaxLines {
			var found bool
			if _, rest, found = strings.Cut(rest, fmt.Sprintf("zone=town n=%d\n", i)); !found {
				t.Fatalf("line %d is missing or out of order", i)
			}
		}
		if text := r.text.String(); strings.Count(text, "dropped=") != 1 || !strings.Contains(text, "dropped=7\n") {
			t.Errorf("the count is not there once: %.300s", text)
		}
	})
}

func TestLinesThatCouldNotBeWrittenAreCountedOnceTheLogWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &reader{gone: true}
		log, q := logTo(r, 3)
		q.Flush()
		r.gone = false
		log.Info("again")
		if q.Flush(); q.Dropped() != 3 || !strings.HasSuffix(r.text.String(), "dropped=3\n") {
			t.Errorf("dropped %d, and logged %s", q.Dropped(), &r.text)
		}
	})
}

func TestFlushGivesUpOnAStuckLogAndOnATrickle(t *testing.T) {
	for each, want := range map[time.Duration]time.Duration{time.Hour: Patience, time.Second: maxFlush} {
		synctest.Test(t, func(t *testing.T) {
			_, q := logTo(&reader{each: each}, 100)
			start := time.Now()
			if q.Flush(); time.Since(start) != want {
				t.Errorf("at %s a line it waited %s", each, time.Since(start))
			}
			time.Sleep(101 * each) // for the writing goroutine to end
		})
	}
}

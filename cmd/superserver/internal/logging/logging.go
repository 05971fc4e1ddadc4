// Package logging makes the server's log: structured lines, as text or JSON,
// that no flood can make grow faster than a stated rate.
//
// A log owns its budgets, under one lock, and any goroutine may use it.
package logging

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// Each message has a budget of its own, so a flood of one hides no other.
	// The burst is some 2,000 lines; the rate is under 90 MB a day.
	burstBytes     = 256 << 10
	bytesPerSecond = 1 << 10
	// lineBytes stands for a line's time, level and punctuation.
	lineBytes = 64
	// maxValueBytes holds a Go or Lua stack trace.
	maxValueBytes = 8 << 10
	// maxMessages is several times the messages that the program has. Any more share one budget.
	maxMessages = 256
	// reportEvery is how soon, and how often, dropped lines are owned up to.
	reportEvery = 10 * time.Second

	otherMessages = "(others)"
)

// Format is how lines are written.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
)

// UnmarshalText takes a format's name, in any letter case.
func (f *Format) UnmarshalText(text []byte) error {
	if *f = Format(strings.ToLower(string(text))); *f != Text && *f != JSON {
		return fmt.Errorf("%q is no log format: choose text or json", text)
	}
	return nil
}

// Config describes a log. The zero value is text, from the level info up.
type Config struct {
	Format Format
	Level  slog.Level
	// Journal starts each line with its priority, which journald reads and removes.
	Journal bool
}

// New returns a log that writes to w, and a function to call after its last line.
func New(w io.Writer, cfg Config) (log *slog.Logger, flush func()) {
	o := &output{w: w, journal: cfg.Journal, budgets: map[string]*budget{}}
	options := &slog.HandlerOptions{Level: cfg.Level}
	if o.plain = slog.NewTextHandler(o, options); cfg.Format == JSON {
		o.plain = slog.NewJSONHandler(o, options)
	}
	return slog.New(handler{o.plain, o}), o.report
}

type budget struct {
	bytes   *rate.Limiter
	dropped int
	level   slog.Level // of the last dropped line
}

// output is what a log and those derived from it share.
type output struct {
	w       io.Writer
	journal bool
	plain   slog.Handler

	mu       sync.Mutex
	level    slog.Level // of the line being written
	budgets  map[string]*budget
	reporter *time.Timer // set while a report is due
}

// Write is called by the handlers, with mu held.
func (o *output) Write(line []byte) (int, error) {
	if !o.journal {
		return o.w.Write(line)
	}
	priority := 7
	switch {
	case o.level >= slog.LevelError:
		priority = 3
	case o.level >= slog.LevelWarn:
		priority = 4
	case o.level >= slog.LevelInfo:
		priority = 6
	}
	_, err := fmt.Fprintf(o.w, "<%d>%s", priority, line)
	return len(line), err
}

func (o *output) allow(r slog.Record, size int) bool {
	message := r.Message
	if o.budgets[message] == nil && len(o.budgets) >= maxMessages {
		message = otherMessages
	}
	b := o.budgets[message]
	if b == nil {
		b = &budget{bytes: rate.NewLimiter(bytesPerSecond, burstBytes)}
		o.budgets[message] = b
	}
	if b.bytes.AllowN(time.Now(), size) {
		return true
	}
	b.dropped, b.level = b.dropped+1, r.Level
	if o.reporter == nil {
		o.reporter = time.AfterFunc(reportEvery, o.report)
	}
	return false
}

func (o *output) report() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.reporter != nil {
		o.reporter.Stop()
		o.reporter = nil
	}
	for message, b := range o.budgets {
		if b.dropped > 0 {
			r := slog.NewRecord(time.Now(), b.level, "too many log lines of one kind; some were dropped", 0)
			r.Add("kind", message, "dropped", b.dropped)
			o.level, b.dropped = b.level, 0
			_ = o.plain.Handle(context.Background(), r) // there is nowhere else to say so
		}
	}
}

type handler struct {
	slog.Handler
	out *output
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.Handler.WithAttrs(attrs), h.out}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.out}
}

func (h handler) Handle(ctx context.Context, r slog.Record) error {
	line := slog.NewRecord(r.Time, r.Level, clip(r.Message), r.PC)
	size := lineBytes + len(line.Message)
	for a := range r.Attrs {
		text := a.Value.Resolve().String()
		if len(text) > maxValueBytes {
			text = clip(text)
			a.Value = slog.StringValue(text)
		}
		size += len(a.Key) + escapedSize(text)
		line.AddAttrs(a)
	}
	h.out.mu.Lock()
	defer h.out.mu.Unlock()
	if !h.out.allow(line, size) {
		return nil
	}
	h.out.level = r.Level
	return h.Handler.Handle(ctx, line)
}

func clip(text string) string {
	if len(text) <= maxValueBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxValueBytes], "") + "…"
}

// escapedSize is the most that either format makes of a value, so that a
// player's odd characters cannot buy more than the budget.
func escapedSize(text string) int {
	size := len(` "":""`)
	for _, r := range text {
		switch {
		case r > 0xffff:
			size += len(`\U00000000`)
		case r < ' ' || r > '~':
			size += len(`\u0000`)
		case r == '"' || r == '\\':
			size += 2
		default:
			size++
		}
	}
	return size
}

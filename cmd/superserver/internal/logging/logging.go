// Package logging makes the server's log: structured lines, as text or JSON,
// that no flood can make grow faster than a stated rate, and that nothing waits for.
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

	"github.com/superserver/superserver/internal/oversee/logqueue"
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
	// reportEvery is how soon, and how often, dropped lines are reported.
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

// New returns a log that writes to w through a queue, and a function to call after its last line.
func New(w io.Writer, cfg Config) (log *slog.Logger, flush func()) {
	options := &slog.HandlerOptions{Level: cfg.Level}
	if cfg.Journal {
		j := &journal{w: w}
		w, options.ReplaceAttr = j, j.noteLevel
	}
	var plain slog.Handler = slog.NewTextHandler(w, options)
	if cfg.Format == JSON {
		plain = slog.NewJSONHandler(w, options)
	}
	// The budgets come before the queue, so that a flood of one message cannot fill it.
	o := &output{queued: logqueue.New(plain), budgets: map[string]*budget{}}
	return slog.New(handler{o.queued, o}), func() {
		o.report()
		o.queued.Queue().Flush()
	}
}

type budget struct {
	bytes   *rate.Limiter
	dropped int
	level   slog.Level // of the last dropped line
}

// output is what a log and those derived from it share.
type output struct {
	queued logqueue.Queued

	mu       sync.Mutex
	budgets  map[string]*budget
	reporter *time.Timer // set while a report is due
}

func (o *output) allow(r slog.Record, size int) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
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
			b.dropped = 0
			_ = o.queued.Handle(context.Background(), r) // a queue counts its own failures
		}
	}
}

type handler struct {
	slog.Handler
	out *output
}

// Queue tells the server that this log needs no second one.
func (h handler) Queue() *logqueue.Queue { return h.out.queued.Queue() }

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
	if !h.out.allow(line, size) {
		return nil
	}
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

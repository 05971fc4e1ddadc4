package handshake

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// logEvery is the least time between two lines about something that strangers can cause.
const logEvery = time.Minute

// Stats are a Server's counts since it was made.
type Stats struct {
	// Requests counts answers by outcome: "registered", "password_login",
	// "token_login", "guest_login", "external_token", "characters_listed",
	// "character_created", "character_deleted", "password_changed",
	// "account_deleted", a failure's error code, or "no_login" for a WebSocket that
	// sent no first message.
	Requests    map[string]uint64
	TLSFailures uint64 // connections that ended in the TLS handshake
	Evicted     uint64 // connections closed to make room
	Connections int    // open now
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	st := Stats{Requests: s.counts.snapshot(), TLSFailures: s.tlsNoise.count.Load()}
	st.Connections, st.Evicted = s.conns.Counts()
	return st
}

type counts struct {
	mu sync.Mutex
	by map[string]uint64
}

func (c *counts) add(outcome string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.by == nil {
		c.by = map[string]uint64{}
	}
	c.by[outcome]++
}

func (c *counts) snapshot() map[string]uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.by)
}

// sparseLog counts every error of a kind, and logs one in each logEvery.
type sparseLog struct {
	count atomic.Uint64
	mu    sync.Mutex
	next  time.Time
}

func (l *sparseLog) write(to *slog.Logger, level slog.Level, message string, err error) {
	count := l.count.Add(1)
	l.mu.Lock()
	due := !time.Now().Before(l.next)
	if due {
		l.next = time.Now().Add(logEvery)
	}
	l.mu.Unlock()
	if due {
		to.Log(context.Background(), level, message, "error", err, "count", count)
	}
}

// httpLog takes net/http's own complaints, one for each port scan.
func (s *Server) httpLog() *log.Logger { return log.New(httpErrors{s}, "", 0) }

type httpErrors struct{ *Server }

func (h httpErrors) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	if rest, ok := strings.CutPrefix(text, "http: TLS handshake error "); ok {
		h.tlsNoise.write(h.cfg.Log, slog.LevelInfo, "a TLS handshake failed on the login port", fmt.Errorf("%.200s", rest))
	} else {
		h.faults.write(h.cfg.Log, slog.LevelError, "the login port had an error", errors.New(text))
	}
	return len(line), nil
}

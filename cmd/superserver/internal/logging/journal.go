package logging

import (
	"fmt"
	"io"
	"log/slog"
)

// journal starts each line with its priority. Only the queue's goroutine writes to it.
type journal struct {
	w     io.Writer
	level slog.Level // of the line being written
}

// noteLevel is shown a line's fields while the line is formatted, and changes none.
func (j *journal) noteLevel(_ []string, a slog.Attr) slog.Attr {
	if level, ok := a.Value.Any().(slog.Level); ok && a.Key == slog.LevelKey {
		j.level = level
	}
	return a
}

func (j *journal) Write(line []byte) (int, error) {
	priority := 7
	switch {
	case j.level >= slog.LevelError:
		priority = 3
	case j.level >= slog.LevelWarn:
		priority = 4
	case j.level >= slog.LevelInfo:
		priority = 6
	}
	_, err := fmt.Fprintf(j.w, "<%d>%s", priority, line)
	return len(line), err
}

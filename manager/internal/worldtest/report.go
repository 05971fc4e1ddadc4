package worldtest

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/superserver/superserver/internal/text/printable"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/world"
)

// report writes what a designer reads.
type report struct {
	out io.Writer
	dir string
}

// mismatch is a failed assertion, with lines that show the values.
type mismatch struct {
	at    *luavm.Error
	lines []string
}

func (m *mismatch) Error() string { return m.at.Error() }
func (m *mismatch) Unwrap() error { return m.at }

func (r report) printf(format string, args ...any) { _, _ = fmt.Fprintf(r.out, format, args...) }

// path makes text that begins with a world's file begin with a path that can be opened.
func (r report) path(text string) string {
	if dir := filepath.Clean(r.dir); dir != "." {
		text = strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + text
	}
	return printable.Text(text)
}

func (r report) problems(err error) {
	seen := map[world.Problem]bool{}
	for _, p := range world.Problems(err) {
		if !seen[p] {
			seen[p] = true
			r.printf("%s\n", printable.Text(p.In(r.dir).Error()))
		}
	}
}

func (r report) failed(where, name string, s *stage, err error) {
	r.printf("FAIL %s: %s\n", r.path(where), printable.Text(name))
	// The scripts' errors come first, since they are the likely cause of the test's own.
	times := map[string]int{}
	for _, m := range s.mistakes {
		times[m.err.Error()]++
	}
	for _, m := range s.mistakes {
		if n := times[m.err.Error()]; n > 0 {
			delete(times, m.err.Error())
			note := fmt.Sprintf(" (a script error in %q, zone %s", m.what, m.zone)
			if n > 1 {
				note += fmt.Sprintf(", %d times", n)
			}
			r.explain(note+")", m.err)
		}
	}
	if err != nil {
		r.explain("", err)
	}
	r.log(s)
	r.printf("\n")
}

func (r report) explain(note string, err error) {
	located, ok := errors.AsType[*luavm.Error](err)
	if !ok || located.File == "" {
		for line := range strings.SplitSeq(err.Error()+note, "\n") {
			r.printf("    %s\n", printable.Text(line))
		}
		return
	}
	r.printf("    %s%s\n", r.path(located.Error()), printable.Text(note))
	if m, ok := errors.AsType[*mismatch](err); ok {
		for _, line := range m.lines {
			r.printf("        %s\n", printable.Text(line))
		}
	}
	var frames []string
	for line := range strings.SplitSeq(located.Traceback, "\n") {
		if frame, ok := strings.CutPrefix(line, "\t"); ok && strings.Contains(frame, ": in ") && !strings.HasPrefix(frame, "[Go]") {
			frames = append(frames, frame)
		}
	}
	if len(frames) > 1 || note != "" { // else it would only repeat the line above
		for _, frame := range frames {
			r.printf("        at %s\n", r.path(frame))
		}
	}
}

func (r report) log(s *stage) {
	if len(s.lines) == 0 {
		return
	}
	r.printf("    log:\n")
	if s.logged > len(s.lines) {
		r.printf("        (%d earlier lines left out)\n", s.logged-len(s.lines))
	}
	for _, line := range s.lines {
		r.printf("        %s\n", r.path(line))
	}
}

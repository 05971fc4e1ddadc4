package terminal

import (
	"fmt"
	"strings"
	"time"
)

// entry is one message. The ink styles its head, such as a speaker's name, or the
// whole message if it has no head.
type entry struct {
	head, text string
	ink        ink
	repeats    int
	rows       []string // wrapped to rowWidth
	rowWidth   int
}

func (e *entry) wrapped(width int) []string {
	if e.rows == nil || e.rowWidth != width {
		text := e.head + e.text
		if e.repeats > 0 {
			text += fmt.Sprintf(" (%d times)", e.repeats+1)
		}
		e.rows, e.rowWidth = wrap(text, width), width
	}
	return e.rows
}

// journal is the messages, and how far back the player has scrolled.
type journal struct {
	entries       []entry
	width, height int // as last drawn
	back          int // rows below the last one shown

	// The reply to a command gets as many rows as it needs, until the player moves on.
	replyUntil time.Time
	replyRows  int
}

func (j *journal) add(now time.Time, e entry) {
	if len(e.text) > maxEntryBytes {
		e.text = strings.ToValidUTF8(e.text[:maxEntryBytes], "") + "…"
	}
	if n := len(j.entries); n > 0 {
		if last := &j.entries[n-1]; last.head == e.head && last.text == e.text && last.ink == e.ink {
			last.repeats, last.rows = last.repeats+1, nil
			return
		}
	}
	if j.back > 0 { // what is being read stays where it is
		j.back += len(e.wrapped(j.width))
	}
	if now.Before(j.replyUntil) {
		j.replyRows += len(e.wrapped(j.width))
	}
	j.entries = append(j.entries[max(len(j.entries)+1-maxEntries, 0):], e)
}

func (j *journal) expectReply(now time.Time) {
	j.back, j.replyRows, j.replyUntil = 0, 0, now.Add(replyTime)
}

func (j *journal) showNewest() { j.back, j.replyRows, j.replyUntil = 0, 0, time.Time{} }

func (j *journal) scroll(pages int) { j.back = max(j.back+pages*max(j.height-1, 1), 0) }

func (j *journal) draw(a area) {
	j.width, j.height = a.w, a.h
	total, first := 0, len(j.entries)
	for first > 0 && total < j.back+a.h {
		first--
		total += len(j.entries[first].wrapped(a.w))
	}
	j.back = min(j.back, max(total-a.h, 0))
	y := min(a.h+j.back-total, 0)
	for _, e := range j.entries[first:] {
		for i, row := range e.rows {
			switch {
			case y < 0 || y >= a.h:
			case e.head == "":
				a.write(0, y, row, e.ink)
			default:
				if a.write(0, y, row, plain); i == 0 && strings.HasPrefix(row, e.head) {
					a.write(0, y, e.head, e.ink)
				}
			}
			y++
		}
	}
}

package terminal

import (
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"
)

// editor is a line being typed, with its history.
type editor struct {
	label         string
	before, after string // the cursor
	history       []string
	back          int    // how many entries back in the history the line is
	draft         string // what was typed before browsing the history
}

func (e *editor) text() string { return e.before + e.after }

func (e *editor) set(text string) { e.before, e.after = text, "" }

// insert reports whether the text fits. If not, none of it is taken.
func (e *editor) insert(text string) bool {
	text = clean(text)
	if len(e.before)+len(text)+len(e.after) > maxLine {
		return false
	}
	e.before += text
	return true
}

// commit moves the line into the history.
func (e *editor) commit() {
	if line, n := e.text(), len(e.history); line != "" && (n == 0 || e.history[n-1] != line) {
		e.history = append(e.history[max(n+1-maxHistory, 0):], line)
	}
	e.set("")
	e.back = 0
}

func (e *editor) recall(back int) {
	if back < 0 || back > len(e.history) {
		return
	}
	if e.back == 0 {
		e.draft = e.text()
	}
	if e.back = back; back == 0 {
		e.set(e.draft)
	} else {
		e.set(e.history[len(e.history)-back])
	}
}

// left and right are the sizes of the character, or word, on that side of the cursor.
func (e *editor) left(word bool) (size int) {
	if word {
		return len(e.before) - strings.LastIndexByte(strings.TrimRight(e.before, " "), ' ') - 1
	}
	for g := uniseg.NewGraphemes(e.before); g.Next(); {
		size = len(g.Str())
	}
	return size
}

func (e *editor) right(word bool) int {
	if word {
		_, rest, _ := strings.Cut(strings.TrimLeft(e.after, " "), " ")
		return len(e.after) - len(rest)
	}
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(e.after, -1)
	return len(cluster)
}

func (e *editor) moveTo(at int) {
	line := e.text()
	e.before, e.after = line[:at], line[at:]
}

func (e *editor) key(k *tcell.EventKey) {
	word := k.Modifiers()&(tcell.ModCtrl|tcell.ModAlt) != 0
	switch k.Key() {
	case tcell.KeyRune:
		e.insert(string(k.Rune()))
	case tcell.KeyLeft:
		e.moveTo(len(e.before) - e.left(word))
	case tcell.KeyRight:
		e.moveTo(len(e.before) + e.right(word))
	case tcell.KeyHome, tcell.KeyCtrlA:
		e.moveTo(0)
	case tcell.KeyEnd, tcell.KeyCtrlE:
		e.set(e.text())
	case tcell.KeyBackspace, tcell.KeyCtrlH, tcell.KeyCtrlW:
		e.before = e.before[:len(e.before)-e.left(k.Key() == tcell.KeyCtrlW)]
	case tcell.KeyDelete, tcell.KeyCtrlD:
		e.after = e.after[e.right(false):]
	case tcell.KeyCtrlU:
		e.before = ""
	case tcell.KeyCtrlK:
		e.after = ""
	case tcell.KeyUp:
		e.recall(e.back + 1)
	case tcell.KeyDown:
		e.recall(e.back - 1)
	}
}

// draw scrolls the line sideways to keep the cursor in sight.
func (e *editor) draw(a area) {
	if a.w > 2*len(e.label) {
		_, a = a.right(a.w - a.write(0, 0, e.label, strong))
	}
	x := a.write(min(a.w-1-width(e.before), 0), 0, e.before, plain)
	a.write(x, 0, e.after, plain)
	a.canvas.cursor = [2]int{a.x + x, a.y}
}

package terminal

import "github.com/gdamore/tcell/v2"

// ink is a text style. It uses only the terminal's first eight colours, on the default background, so that
// any theme is readable. Nothing is shown by colour alone.
type ink uint8

const (
	plain ink = iota
	faint
	strong
	marked
	inkSelf
	inkPlayer
	inkNPC
	inkNotice
	inkBad
)

func (i ink) style(coloured bool) tcell.Style {
	s := tcell.StyleDefault.Dim(i == faint).Reverse(i == marked).Bold(i == strong || i == inkSelf)
	if coloured && i >= inkSelf {
		s = s.Foreground([...]tcell.Color{tcell.ColorGreen, tcell.ColorTeal, tcell.ColorPurple, tcell.ColorGreen, tcell.ColorMaroon}[i-inkSelf])
	}
	return s
}

type cell struct {
	text string // empty in the second column of a wide character
	ink  ink
}

// canvas is the picture being made. Only the cells that differ from the last reach the screen.
type canvas struct {
	screen       tcell.Screen
	w, h         int
	cells, shown []cell
	cursor       [2]int
	shownCursor  [2]int
}

// begin blanks the canvas, and returns all of it.
func (c *canvas) begin() area {
	if w, h := c.screen.Size(); w != c.w || h != c.h {
		c.w, c.h, c.cells, c.shown = w, h, make([]cell, w*h), make([]cell, w*h)
		c.screen.Clear()
	}
	for i := range c.cells {
		c.cells[i] = cell{text: " "}
	}
	c.cursor = [2]int{-1, -1}
	return area{c, 0, 0, c.w, c.h}
}

func (c *canvas) show() {
	changed, coloured := c.cursor != c.shownCursor, c.screen.Colors() >= 8
	for i, now := range c.cells {
		if now != c.shown[i] {
			changed, c.shown[i] = true, now
			if now.text == "" {
				now.text = " "
			}
			c.screen.Put(i%c.w, i/c.w, now.text, now.ink.style(coloured))
		}
	}
	if changed {
		c.shownCursor = c.cursor
		c.screen.ShowCursor(c.cursor[0], c.cursor[1])
		c.screen.Show()
	}
}

// area is a rectangle of the canvas. What does not fit in it is left out.
type area struct {
	canvas     *canvas
	x, y, w, h int
}

// bottom splits off the last rows, or as many as there are.
func (a area) bottom(rows int) (rest, part area) {
	rows = min(max(rows, 0), a.h)
	return area{a.canvas, a.x, a.y, a.w, a.h - rows}, area{a.canvas, a.x, a.y + a.h - rows, a.w, rows}
}

// right splits off the last columns.
func (a area) right(columns int) (rest, part area) {
	columns = min(max(columns, 0), a.w)
	return area{a.canvas, a.x, a.y, a.w - columns, a.h}, area{a.canvas, a.x + a.w - columns, a.y, columns, a.h}
}

// set puts one grapheme cluster, as yielded by clusters, in a cell.
func (a area) set(x, y int, cluster string, columns int, ink ink) {
	if x < 0 || y < 0 || x+columns > a.w || y >= a.h {
		return
	}
	cells, i := a.canvas.cells, (a.y+y)*a.canvas.w+a.x+x
	// Half of a wide character cannot stay.
	if cells[i].text == "" {
		cells[i-1].text = " "
	}
	if next := i + columns; next < len(cells) && cells[next].text == "" {
		cells[next].text = " "
	}
	if cells[i] = (cell{cluster, ink}); columns == 2 {
		cells[i+1] = cell{"", ink}
	}
}

// write draws text, which may be untrusted, and returns the column after it.
func (a area) write(x, y int, text string, ink ink) int {
	for cluster, columns := range clusters(text) {
		if x >= a.w {
			break
		}
		a.set(x, y, cluster, columns, ink)
		x += columns
	}
	return x
}

func (a area) fill(y int, cluster string, ink ink) {
	for x := range a.w {
		a.set(x, y, cluster, 1, ink)
	}
}

// rule draws a line with a title across the first row, and returns the rows below it.
func (a area) rule(title string, ink ink) area {
	if a.fill(0, "─", faint); title != "" {
		a.write(1, 0, " "+title+" ", ink)
	}
	_, below := a.bottom(a.h - 1)
	return below
}

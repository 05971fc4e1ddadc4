package terminal

import "github.com/gdamore/tcell/v2"

const exampleEvent = `buy {"item":"sword"}`

const helpText = `Arrows, WASD  Walk: a tap is one tile; hold to keep going
e             Interact with the nearest NPC, or the targeted one
Enter, t      Chat. Up and Down recall earlier lines; Esc leaves the line
/             Chat, beginning with a slash. Many worlds have /help
Tab           Target the next one in sight. Shift-Tab goes back; Esc clears
1 to 9        Answer a question, or else cast that spell at the target
c             Type the name of a spell to cast
:             Send any event, such as: ` + exampleEvent + `
Space         Repeat the last /command or event
PgUp, PgDn    Scroll the messages
Ctrl-L        Redraw the screen
?, F1         This help
q q, Ctrl-C   Log off and quit

The top line shows the round trip, the loss, and UDP or the TCP fallback.
If the connection breaks, the client returns by itself.`

func (g *game) helpKey(k *tcell.EventKey) {
	switch k.Key() {
	case tcell.KeyDown, tcell.KeyPgDn:
		g.helpTop++
	case tcell.KeyUp, tcell.KeyPgUp:
		g.helpTop--
	default:
		g.helping = false
	}
}

func (g *game) drawHelp(a, footer area) {
	a = a.rule("Keys", strong)
	rows := wrap("\n"+helpText, a.w)
	g.helpTop = max(min(g.helpTop, len(rows)-a.h), 0)
	for y, row := range rows[g.helpTop:] {
		a.write(0, y, row, plain)
	}
	if len(rows) > a.h {
		footer.write(0, 0, "Up and Down scroll; other keys return", faint)
	} else {
		footer.write(0, 0, "Any key returns", faint)
	}
}

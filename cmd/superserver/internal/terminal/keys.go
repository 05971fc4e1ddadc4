package terminal

import (
	"unicode"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"

	"github.com/superserver/superserver/client"
)

func (g *game) input(e tcell.Event) {
	switch e := e.(type) {
	case *tcell.EventError: // the terminal is gone
		g.done = true
	case *tcell.EventResize:
		g.canvas.screen.Sync()
	case *tcell.EventPaste:
		g.pasted(e.Start())
	case *tcell.EventKey:
		g.key(e)
	}
}

// pasted puts a paste into the line as text: none of it walks, casts or sends.
func (g *game) pasted(start bool) {
	if start {
		g.paste = []byte{}
		return
	}
	if g.typing == nil {
		g.typing = &g.talkLine
	}
	if !g.typing.insert(string(g.paste)) {
		g.tell(inkBad, "That is too much to paste: a line holds %d bytes.", maxLine)
	}
	g.paste = nil
}

func (g *game) key(k *tcell.EventKey) {
	leaving := g.leaving
	g.leaving = false
	prompt, asked := g.client.Prompt()
	switch key := k.Key(); {
	case key == tcell.KeyCtrlC:
		g.done = true
	case g.paste != nil:
		r := ' '
		if key == tcell.KeyRune {
			r = k.Rune()
		}
		if len(g.paste) <= maxLine {
			g.paste = utf8.AppendRune(g.paste, r)
		}
	case key == tcell.KeyCtrlL:
		g.canvas.screen.Sync()
	case g.helping:
		g.helpKey(k)
	case key == tcell.KeyF1:
		g.helping, g.helpTop = true, 0
	case key == tcell.KeyPgUp:
		g.journal.scroll(1)
	case key == tcell.KeyPgDn:
		g.journal.scroll(-1)
	case g.typing != nil:
		g.lineKey(k)
	case asked && g.promptKey(k, prompt):
	case key == tcell.KeyRune:
		g.letter(unicode.ToLower(k.Rune()), leaving)
	default:
		g.specialKey(key)
	}
}

func isEnter(key tcell.Key) bool {
	return key == tcell.KeyEnter || key == tcell.KeyLF || key == tcell.KeyCtrlJ
}

func (g *game) lineKey(k *tcell.EventKey) {
	switch {
	case k.Key() == tcell.KeyEscape:
		g.typing.commit() // so that Up brings it back
		g.typing = nil
	case isEnter(k.Key()):
		g.submit()
	default:
		g.typing.key(k)
	}
}

// promptKey reports whether the key was one for the dialogue.
func (g *game) promptKey(k *tcell.EventKey, p client.Prompt) bool {
	n := len(p.Choices)
	switch digit := int(k.Rune() - '0'); {
	case k.Key() == tcell.KeyEscape:
		g.answer(p, 0)
	case isEnter(k.Key()):
		g.answer(p, min(g.choice+1, n))
	case k.Key() == tcell.KeyUp:
		g.choice = max(g.choice-1, 0)
	case k.Key() == tcell.KeyDown:
		g.choice = max(min(g.choice+1, n-1), 0)
	case k.Key() == tcell.KeyRune && digit >= 1 && digit <= 9:
		if digit <= n {
			g.answer(p, digit)
		}
	default:
		return false
	}
	return true
}

func (g *game) specialKey(key tcell.Key) {
	switch key {
	case tcell.KeyUp:
		g.walk(tile{0, -1})
	case tcell.KeyDown:
		g.walk(tile{0, 1})
	case tcell.KeyLeft:
		g.walk(tile{-1, 0})
	case tcell.KeyRight:
		g.walk(tile{1, 0})
	case tcell.KeyTab:
		g.cycleTarget(1)
	case tcell.KeyBacktab:
		g.cycleTarget(-1)
	case tcell.KeyEscape:
		g.target = 0
		g.journal.showNewest()
	case tcell.KeyCtrlD:
		g.done = true
	default:
		if isEnter(key) {
			g.typing = &g.talkLine
		}
	}
}

func (g *game) letter(r rune, leaving bool) {
	switch r {
	case 'w', 'a', 's', 'd':
		g.specialKey(map[rune]tcell.Key{'w': tcell.KeyUp, 'a': tcell.KeyLeft, 's': tcell.KeyDown, 'd': tcell.KeyRight}[r])
	case 't':
		g.typing = &g.talkLine
	case '/':
		g.typing = &g.talkLine
		g.typing.set("/")
	case ':':
		g.typing = &g.eventLine
	case 'c':
		g.typing = &g.spellLine
	case 'e':
		g.interact()
	case ' ':
		if g.again != nil && g.paced(r) {
			g.again()
		}
	case '?':
		g.helping, g.helpTop = true, 0
	case 'q':
		g.done, g.leaving = leaving, true
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		g.castNumber(r)
	}
}

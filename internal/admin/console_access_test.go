package admin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/browsertest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// inSight is a function that tells whether an element is whole on the screen, with nothing over it.
const inSight = `(e => {
	const box = e.getBoundingClientRect(), x = box.left + box.width / 2;
	return box.left >= 0 && box.right <= document.documentElement.clientWidth &&
		[box.top + 2, box.bottom - 2].every(y => e.contains(document.elementFromPoint(x, y)));
})`

func TestTheConsoleFitsAPhoneAndItsMapIsPinched(t *testing.T) {
	t.Parallel()
	r := start(t)
	long := strings.Repeat("W", 32)
	p := r.Join(long)
	p.Verdict(p.Send("fail", map[string]string{"text": strings.Repeat("wide", 60)}))
	p.Do("plan", map[string]string{"text": strings.Repeat("wide", 60)})
	enter(p, strings.Repeat("key", 20))
	c := signIn(r, chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	c.Shows("#jobs", "failing")
	c.Shows("#traffic-out", "out")
	c.Shows("#roster", long)
	for _, width := range []int64{390, 768, 1000, 360} {
		c.Do(chromedp.EmulateViewport(width, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
		c.Await(fmt.Sprintf("document.documentElement.clientWidth === %d", width))
		c.holds(fmt.Sprintf("document.documentElement.scrollWidth === %d", width))
		c.run(`document.querySelector("#roster tr").scrollIntoView({block: "center"})`)
		c.holds(`[...document.querySelectorAll("#roster button")].every(` + inSight + `)`)
		c.holds(`[...document.querySelectorAll("header :is(button, input), .bar > :is(input, select, b), .zoom button")]
			.filter(e => e.checkVisibility()).every(e => (e.scrollIntoView({block: "center", inline: "nearest"}), ` + inSight + `(e)))`)
	}

	c.run(`document.querySelector("#map").scrollIntoView({block: "center"})`)
	walls := c.patch("wall")
	middle := value[patch](c, `(box => ({X: box.left + box.width / 2, Y: box.top + box.height / 2}))(document.querySelector("#map").getBoundingClientRect())`)
	fingers := func(kind input.DispatchTouchEventType, offsets ...float64) {
		points := []*input.TouchPoint{}
		for _, offset := range offsets {
			points = append(points, &input.TouchPoint{X: middle.X + offset, Y: middle.Y})
		}
		c.Do(browsertest.Call(input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points}))
	}
	fingers("touchStart", -100, 100)
	fingers("touchMove", -50, 50)
	fingers("touchEnd")
	c.awaitPatch("wall", "Math.abs(Count / %g - 0.25) < 0.05", walls.Count)
	walls = c.patch("wall")
	fingers("touchStart", 0)
	fingers("touchMove", 40)
	fingers("touchEnd")
	c.awaitPatch("wall", "Math.abs(X - %g - 40) < 2", walls.X)

	c.Click("#roster .kick")
	c.Await(`[...document.querySelectorAll("#kick :is(h2, input, button)")].every(` + inSight + `)`)
}

func (c console) focused(selector string) string {
	return fmt.Sprintf("document.activeElement.matches(%q)", selector)
}

// tabTo presses Tab until an element has the focus.
func (c console) tabTo(selector string) {
	c.t.Helper()
	for range 100 {
		if c.Press('\t'); value[bool](c, c.focused(selector)) {
			return
		}
	}
	c.t.Fatalf("Tab never reaches %s", selector)
}

func (c console) keys(text string) {
	for _, key := range text {
		c.Press(key)
	}
}

func TestTheConsoleIsUsedByKeyboardAlone(t *testing.T) {
	t.Parallel()
	r := start(t)
	ana := r.Join("ana")
	ana.Verdict(ana.Send("fail", map[string]string{"text": "oops"}))
	for i := range 12 {
		r.Join(fmt.Sprintf("bo%02d", i))
	}
	c := openConsole(r)
	c.keys(r.token + "\r")
	c.current()
	c.tabTo("#announcement")
	c.keys("hello\r")
	servertest.Await(ana, func(n client.Notice) bool { return n.Data == `{"text":"hello"}` })
	c.tabTo("#reload")
	c.keys("\r")
	c.Shows("#toast", "Reloaded")
	c.holds(c.focused("#reload"))
	ana.Verdict(ana.Send("fail", map[string]string{"text": "oops"}))

	c.tabTo("#map")
	walls := c.patch("wall")
	c.keys(kb.ArrowLeft + kb.ArrowDown + kb.ArrowUp)
	c.awaitPatch("wall", "Math.abs(X - %g - 60) < 2 && Math.abs(Y - %g) < 2", walls.X, walls.Y)
	c.keys("-")
	c.awaitPatch("wall", "Count < %g / 2", walls.Count)
	c.keys("0")
	c.awaitPatch("wall", "Math.abs(X - %g) < 2 && Math.abs(Count / %g - 1) < 0.05", walls.X, walls.Count)

	c.tabTo("#skip-roster")
	c.holds(inSight + "(document.activeElement)")
	c.keys("\r")
	c.Shows("#errors", "oops")
	c.tabTo("summary")
	c.keys("\r")
	c.Shows("#errors pre", "in fail")

	c.tabTo("#roster tr:last-child .kick")
	for range 2*13 - 2 { // back up a list that scrolls under its header
		const shift = 8
		c.Do(browsertest.Call(input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "Tab", WindowsVirtualKeyCode: 9, Modifiers: shift}))
		c.holds(inSight + "(document.activeElement)")
	}
	c.keys("\r" + kb.Escape)
	c.Await(c.focused(`[aria-label="Kick ana"]`))
	c.keys("\rrude\r")
	servertest.Await(ana, func(closed client.Closed) bool { return closed.Detail == "rude" })
	c.Await(`document.activeElement.matches("#roster .name") && document.activeElement.textContent === "bo00"`)

	r.Join("al") // whose row comes before the one with the focus
	c.Shows("#roster .name", "al")
	c.holds(`document.activeElement.textContent === "bo00"`)
	c.tabTo("#sign-out")
	c.keys("\r")
	c.Await(c.focused("#token"))
}

func TestAPlayerWhoIsFoundIsMarkedOnTheMapAndFollowed(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.Join("ana")
	r.Join("bo")
	cy := r.Join("cy")
	id := enter(cy, "party:1")
	c := signIn(r)
	c.Shows("#map-note", "yard: 2 players")
	c.patch("player")
	c.awaitPatch("marked", "Count === 0")

	c.Enter("#find", "cy")
	c.Shows("#map-note", id+": 1 player, 1 NPC · cy is at 2.5, 1.5")
	player := c.patch("player")
	c.awaitPatch("marked", "Math.hypot(X - %g, Y - %g) < 10", player.X, player.Y)
	cy.Do("close", nil)
	c.Shows("#map-note", "yard: 3 players, 1 NPC · cy is at")

	c.keys(kb.Backspace + kb.Backspace)
	c.Shows("#roster", "ana")
	c.awaitPatch("marked", "Count === 0")
	c.Click("#map")
	c.keys(strings.Repeat(kb.ArrowRight, 20))
	c.awaitPatch("player", "Count === 0")
	c.Click("#roster .name")
	c.Shows("#map-note", "ana is at")
	c.patch("marked")
}

func TestScriptErrorsKeepTheirPlacesWhileTheyAreRead(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.rewrite("event 'a' { run = function() error('a') end }\nevent 'b' { run = function() error('b') end }\nevent 'c' { run = function() error('c') end }")
	r.expect("POST /v1/reload", "", 200, "")
	ana := r.Join("ana")
	fail := func(event string) { ana.Verdict(ana.Send(event, nil)) }
	const order = `[...document.querySelectorAll("#errors .message")].map(e => e.textContent).join("")`
	fail("a")
	fail("b")
	c := signIn(r)
	c.Await(order + ` === "ba"`)
	c.Click("#errors summary")
	fail("a")
	fail("c")
	c.Shows("#errors", "game.lua:3")
	c.holds(order + ` === "bac"`)
	c.holds(c.focused("details[open] summary"))
}

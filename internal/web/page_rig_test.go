package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/browsertest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// The desktop's screen has 32 pixels to a tile, as a phone's has. The player is in its middle, except near a zone's edge.
const (
	screenWidth, screenHeight = 960, 832
	tilePixels                = 32
)

// gamePage is the playable page of a real server, in Chromium.
type gamePage struct {
	browsertest.Tab
	t      *testing.T
	server *servertest.Server
}

// openPage serves a world, and returns a browser that has yet to visit it.
func openPage(t *testing.T, cfg server.Config) gamePage {
	b := browsertest.Open(t)
	cfg.Web = "127.0.0.1:0"
	s := servertest.Start(t, cfg)
	s.Config.Web = s.Addrs().Web.String() // for a restart
	b.Do(chromedp.EmulateViewport(screenWidth, screenHeight), browsertest.Call(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `window.troubles = []; window.painted = new Set;
			for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
				addEventListener(kind, e => troubles.push(String(e.message ?? e.reason ?? e.violatedDirective)));
			const {fillText} = CanvasRenderingContext2D.prototype;
			CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) { painted.add(text); fillText.call(this, text, ...rest) }`,
	}))
	t.Cleanup(func() {
		if troubles := browsertest.Get(b, chromedp.Evaluate[[]string](`troubles`)); len(troubles) > 0 {
			t.Errorf("the page had errors: %q", troubles)
		}
		if t.Failed() {
			t.Logf("the page shows:\n%s", browsertest.Get(b, chromedp.Evaluate[string](`document.body.innerText`)))
		}
	})
	return gamePage{b, t, s}
}

func (p gamePage) visit(fragment string) {
	p.Do(chromedp.Navigate("http://" + p.server.Config.Web + "/" + fragment))
}

func (p gamePage) register(name string) {
	p.visit("")
	p.Do(chromedp.SendKeys(chromedp.CSS("#name"), name))
	p.Enter("#password", servertest.Password)
	p.Shows("#journal", "You are in")
}

// send opens the chat line with a key, types the text and presses Enter.
func (p gamePage) send(key rune, text string) {
	p.Press(key)
	p.Do(browsertest.Call(input.InsertText, input.InsertTextParams{Text: text}))
	p.Press('\r')
}

// hold keeps a key down until the page shows the text.
func (p gamePage) hold(code, selector, text string) {
	p.t.Helper()
	p.Do(browsertest.Call(input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: code, Code: code}))
	p.Shows(selector, text)
	p.Do(browsertest.Call(input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: code, Code: code}))
}

// clickBeside clicks so many tiles from the player.
func (p gamePage) clickBeside(dx, dy float64) {
	p.Do(chromedp.MouseClickXY(screenWidth/2+dx*tilePixels, screenHeight/2+dy*tilePixels))
}

// writes waits until the text has been drawn on the canvas.
func (p gamePage) writes(text string) {
	p.t.Helper()
	p.Await(fmt.Sprintf(`painted.has(%q)`, text))
}

// paintsBeside waits until the canvas has a colour, given as "r,g,b", so many tiles from its middle.
func (p gamePage) paintsBeside(dx, dy float64, colour string) {
	p.t.Helper()
	p.Await(fmt.Sprintf(`(c => c.getContext("2d").getImageData(c.width/2 + %g, c.height/2 + %g, 1, 1).data.slice(0, 3).join())(world) === %q`,
		dx*tilePixels, dy*tilePixels, colour))
}

// seenBy waits until a player sees the one of that name.
func seenBy(t *testing.T, watcher *servertest.Player, name string) (seen client.Entity) {
	t.Helper()
	servertest.Eventually(t, name+" in sight", func() bool {
		for _, seen = range watcher.Newest().Entities {
			if seen.Name == name {
				return true
			}
		}
		return false
	})
	return seen
}

// awaitAt waits until a player sees the one of that name within a tenth of a tile of a point.
func awaitAt(t *testing.T, watcher *servertest.Player, name string, x, y float64) {
	t.Helper()
	servertest.Eventually(t, fmt.Sprintf("%s at %g, %g", name, x, y), func() bool {
		return seenBy(t, watcher, name).Position.Distance(client.Position{X: x, Y: y}) < 0.1
	})
}

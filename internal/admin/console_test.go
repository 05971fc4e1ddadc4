package admin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/browsertest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// paints waits until a canvas has a pixel of one of the style sheet's colours.
func paints(b browsertest.Tab, canvas, colour string) { b.Await(hasColour(canvas, colour)) }

func hasColour(canvas, colour string) string {
	return fmt.Sprintf(`((canvas, hex) => {
		const pixels = new DataView(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		const wanted = parseInt(hex.slice(1) + "ff", 16);
		for (let i = 0; i < pixels.byteLength; i += 4) if (pixels.getUint32(i) === wanted) return true;
		return false;
	})(document.querySelector(%q), getComputedStyle(document.body).getPropertyValue("--%s"))`, canvas, colour)
}

// Unlike the other tests, this one has no proxy, and lets the page poll at its own pace.
func TestAnOperatorRunsTheServerFromTheConsoleAndHostileTextStaysText(t *testing.T) {
	t.Parallel()
	b, r := browsertest.Open(t), start(t)
	mallory := r.Join(hostileName)
	const hostileError = `</pre><svg onload=alert(3)>`
	mallory.Verdict(mallory.Send("fail", map[string]string{"text": hostileError}))

	b.Do(chromedp.Navigate(r.url))
	b.Do(chromedp.Evaluate[chromedp.Void](`window.troubles = 0;
		for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(kind, () => troubles++)`))
	b.Enter("#token", "not the token at all")
	b.Shows("#sign-in-error", "not this server")
	b.Enter("#token", r.token)
	b.Shows("#state", "Ready")
	b.Shows("#roster td", hostileName)
	b.Shows("#roster", " ms")
	b.Shows("#errors code", "rules/game.lua:2")
	b.Shows("#errors .message", hostileError)
	for _, colour := range []string{"wall", "player", "npc"} {
		paints(b, "#map", colour)
	}
	paints(b, "#players-chart", "player")
	mallory.Do("walls", map[string]bool{"up": false})
	b.Await("!" + hasColour("#map", "wall"))
	mallory.Do("walls", map[string]bool{"up": true})
	paints(b, "#map", "wall")

	b.Enter("#announcement", "Back in five")
	if n := servertest.Await[client.Notice](mallory, nil); n.Data != `{"text":"Back in five"}` {
		t.Errorf("got %+v", n)
	}
	r.rewrite("\n\nerror('<b>broken</b>')")
	b.Click("#reload")
	b.Shows("#toast", "rules/game.lua:3: <b>broken</b>")
	b.Click("#roster .kick")
	b.Shows("#kick-name", hostileName)
	b.Enter("#kick-reason", "rude")
	if closed := servertest.Await[client.Closed](mallory, nil); closed.Reason != "kicked" || closed.Detail != "rude" {
		t.Errorf("got %+v", closed)
	}
	b.Shows("#toast", "Kicked "+hostileName)
	b.Await(`troubles === 0 && !document.querySelector("main img, svg, body script, #toast b, #toast img, dialog img")`)
	b.Await(`performance.getEntriesByType("resource").every(e => e.name.startsWith(location.origin))`)
	b.Await(`(() => { try { document.body.innerHTML = "<b>" } catch { return true } })()`) // the policy forbids markup

	// Another site can use neither the signed-in browser nor even the token.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>") }))
	defer other.Close()
	r.rewrite(rules)
	b.Do(chromedp.Navigate(other.URL))
	b.Await(fmt.Sprintf(`Promise.allSettled([{mode: "no-cors", credentials: "include"}, {headers: {Authorization: "Bearer %s"}}]
		.map(how => fetch("%s/v1/reload", {method: "POST", ...how}))).then(all => all.every(r => r.status === "rejected"))`, r.token, r.url))
	r.expect("GET /v1/errors", "", 200, "rules/game.lua:2") // which a reload would have cleared

	b.Do(chromedp.Navigate(r.url))
	b.Shows("#state", "Ready")
	r.save("zones/yard.tmx", strings.Replace(yard, "1,0,0", "0,0,0", 1))
	b.Click("#reload")
	b.Shows("#toast", "restart the server to use the changes to zones/yard.tmx")
	b.Shows("#warnings", "zones/yard.tmx")
	r.Stop()
	b.Shows("#state", "Offline")
}

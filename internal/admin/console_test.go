package admin_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// tab is a page in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testtool.Need(t, "chromium", "apt install chromium")), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(servertest.Patience),
	)
	ctx, giveUp := context.WithTimeout(context.Background(), 4*servertest.Patience)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); quit(); giveUp() })
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b tab) enter(selector, text string) { b.do(chromedp.SendKeys(chromedp.CSS(selector), text+"\r")) }

// await waits until a JavaScript expression is true.
func (b tab) await(expression string) {
	b.t.Helper()
	servertest.Eventually(b.t, expression, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression, chromedp.EvalAwaitPromise))
		return err == nil && holds
	})
}

func (b tab) shows(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector))
}

// paints waits until a canvas has a pixel of one of the style sheet's colours.
func (b tab) paints(canvas, colour string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`((canvas, hex) => {
		const pixels = new DataView(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		const wanted = parseInt(hex.slice(1) + "ff", 16);
		for (let i = 0; i < pixels.byteLength; i += 4) if (pixels.getUint32(i) === wanted) return true;
		return false;
	})(document.querySelector(%q), getComputedStyle(document.body).getPropertyValue("--%s"))`, canvas, colour))
}

func TestAnOperatorRunsTheServerFromTheConsoleAndHostileTextStaysText(t *testing.T) {
	b, r := openTab(t), start(t)
	mallory := r.Join(hostileName)
	const hostileError = `</pre><svg onload=alert(3)>`
	mallory.Verdict(mallory.Send("fail", map[string]string{"text": hostileError}))

	b.do(chromedp.Navigate(r.url))
	b.do(chromedp.Evaluate[chromedp.Void](`window.troubles = 0;
		for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(kind, () => troubles++)`))
	b.enter("#token", "not the token at all")
	b.shows("#sign-in-error", "not this server")
	b.enter("#token", r.token)
	b.shows("#state", "Ready")
	b.shows("#roster td", hostileName)
	b.shows("#roster", " ms")
	b.shows("#errors code", "rules/game.lua:2")
	b.shows("#errors .message", hostileError)
	for _, colour := range []string{"wall", "player", "npc"} {
		b.paints("#map", colour)
	}
	b.paints("#players-chart", "player")

	b.enter("#announcement", "Back in five")
	if n := servertest.Await[client.Notice](mallory, nil); n.Data != `{"text":"Back in five"}` {
		t.Errorf("got %+v", n)
	}
	r.rewrite("\n\nerror('<b>broken</b>')")
	b.click("#reload")
	b.shows("#toast", "rules/game.lua:3: <b>broken</b>")
	b.click("#roster button")
	b.shows("#kick-name", hostileName)
	b.enter("#kick-reason", "rude")
	if closed := servertest.Await[client.Closed](mallory, nil); closed.Reason != "kicked" || closed.Detail != "rude" {
		t.Errorf("got %+v", closed)
	}
	b.shows("#toast", "Kicked "+hostileName)
	b.await(`troubles === 0 && !document.querySelector("main img, svg, body script, #toast b, #toast img, dialog img")`)
	b.await(`performance.getEntriesByType("resource").every(e => e.name.startsWith(location.origin))`)
	b.await(`(() => { try { document.body.innerHTML = "<b>" } catch { return true } })()`) // the policy forbids markup

	// Another site can use neither the signed-in browser nor even the token.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>") }))
	defer other.Close()
	r.rewrite(rules)
	b.do(chromedp.Navigate(other.URL))
	b.await(fmt.Sprintf(`Promise.allSettled([{mode: "no-cors", credentials: "include"}, {headers: {Authorization: "Bearer %s"}}]
		.map(how => fetch("%s/v1/reload", {method: "POST", ...how}))).then(all => all.every(r => r.status === "rejected"))`, r.token, r.url))
	r.expect("GET /v1/errors", "", 200, "rules/game.lua:2") // which a reload would have cleared

	b.do(chromedp.Navigate(r.url))
	b.shows("#state", "Ready")
	r.save("zones/yard.tmx", strings.Replace(yard, "1,0,0", "0,0,0", 1))
	b.click("#reload")
	b.shows("#toast", "restart the server to use the changes to zones/yard.tmx")
	b.shows("#warnings", "zones/yard.tmx")
	r.Stop()
	b.shows("#state", "Offline")
}

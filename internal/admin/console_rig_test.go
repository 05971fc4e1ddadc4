package admin_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/internal/testing/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// console is a browser's tab that reaches an admin port through a proxy, where a test can interfere.
type console struct {
	browsertest.Tab
	t      *testing.T
	meddle *atomic.Pointer[meddler]
}

// meddler handles a request. It may pass it to the server.
type meddler func(w http.ResponseWriter, r *http.Request, server http.Handler)

// openConsole loads the sign-in, after the steps that set the browser up.
func openConsole(r *rig, setUp ...chromedp.Action[chromedp.Void]) console {
	c := console{t: r.t, meddle: new(atomic.Pointer[meddler])}
	server := httputil.NewSingleHostReverseProxy(must(url.Parse(r.url)))
	server.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if meddle := c.meddle.Load(); meddle != nil {
			(*meddle)(w, request, server)
		} else {
			server.ServeHTTP(w, request)
		}
	}))
	proxy.Config.SetKeepAlivesEnabled(false) // a browser sends a request again if a used connection breaks
	proxy.Start()
	r.t.Cleanup(proxy.Close)
	c.Tab = browsertest.Open(r.t)
	c.Do(append(setUp, onEveryLoad(skippablePauses), chromedp.Navigate(proxy.URL))...)
	c.run(`window.troubles = [];
		addEventListener("error", e => troubles.push(e.message));
		addEventListener("unhandledrejection", e => troubles.push(String(e.reason)))`)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			r.t.Logf("the page says: %q", value[string](c, "document.body.innerText"))
		}
		if troubles := value[[]string](c, "window.troubles ?? []"); len(troubles) > 0 {
			r.t.Errorf("the page's scripts failed: %q", troubles)
		}
	})
	return c
}

func onEveryLoad(script string) chromedp.Action[chromedp.Void] {
	return browsertest.Call(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// skippablePauses gives the page skipPauses(), which ends the pauses between its polls once
// they have lasted 150 ms. Longer timers, such as those of timeouts, keep their time.
const skippablePauses = `{
	const later = setTimeout, pauses = new Set;
	window.setTimeout = (run, ms) => {
		if (!(ms >= 400 && ms <= 2000)) return later(run, ms);
		const pause = {began: performance.now(), end: () => pauses.delete(pause) && run()};
		pauses.add(pause);
		return later(pause.end, ms);
	};
	window.skipPauses = () => pauses.forEach(pause => performance.now() - pause.began > 150 && pause.end());
}`

// Await is the Tab's, but does not sit out the pauses between the page's polls.
func (c console) Await(expression string) {
	c.t.Helper()
	c.Tab.Await("skipPauses(), " + expression)
}

// Shows is the Tab's, with the console's Await.
func (c console) Shows(selector, text string) {
	c.t.Helper()
	c.Await(browsertest.Showing(selector, text))
}

func signIn(r *rig, setUp ...chromedp.Action[chromedp.Void]) console {
	c := openConsole(r, setUp...)
	c.Enter("#token", r.token)
	c.current()
	return c
}

func (c console) interfere(meddle meddler) { c.meddle.Store(&meddle) }

func (c console) run(script string) {
	c.t.Helper()
	c.Do(chromedp.Evaluate[chromedp.Void](script))
}

func value[T any](c console, expression string) T {
	c.t.Helper()
	return browsertest.Get(c.Tab, chromedp.Evaluate[T](expression))
}

// holds checks an expression at once.
func (c console) holds(expression string) {
	c.t.Helper()
	if !value[bool](c, expression) {
		c.t.Errorf("not so: %s", expression)
	}
}

// current waits until the server is ready and nothing on the page is old.
func (c console) current() {
	c.t.Helper()
	c.Shows("#state", "Ready")
	c.Await(`!document.querySelector(".old")`)
}

// hide stands in for a change of tabs, which a headless browser does not have.
func (c console) hide(hidden bool) {
	c.run(fmt.Sprintf(`Object.defineProperty(document, "hidden", {value: %t, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`, hidden))
}

// patch is the pixels of one colour on the map: how many, and their middle.
type patch struct{ Count, X, Y float64 }

func patchOf(colour string) string {
	return fmt.Sprintf(`(canvas => {
		const pixels = new DataView(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		const wanted = parseInt(getComputedStyle(document.body).getPropertyValue("--%s").slice(1) + "ff", 16), sum = {Count: 0, X: 0, Y: 0};
		for (let i = 0; i < pixels.byteLength / 4; i++) {
			if (pixels.getUint32(4 * i) === wanted) { sum.Count++; sum.X += i %% canvas.width; sum.Y += Math.floor(i / canvas.width) }
		}
		return {Count: sum.Count, X: sum.X / (sum.Count || 1), Y: sum.Y / (sum.Count || 1)};
	})(document.querySelector("#map"))`, colour)
}

func (c console) patch(colour string) patch {
	c.t.Helper()
	c.Await(patchOf(colour) + ".Count > 0")
	return value[patch](c, patchOf(colour))
}

// awaitPatch waits for a condition on Count, X and Y.
func (c console) awaitPatch(colour, condition string, args ...any) {
	c.t.Helper()
	c.Await(fmt.Sprintf("(({Count, X, Y}) => %s)(%s)", fmt.Sprintf(condition, args...), patchOf(colour)))
}

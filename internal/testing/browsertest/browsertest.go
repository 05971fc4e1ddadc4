// Package browsertest drives a page in headless Chromium.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// Tab is a page in a window of its own, which closes when the test ends.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// shared is global because its browser has to outlive every single test.
var shared struct {
	sync.Mutex
	wanted  bool
	browser context.Context
	quit    func()
}

// Main runs the tests with one browser for all, since starting one takes seconds. They
// then share its cookies and localStorage. Call it from TestMain:
//
//	func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }
//
// Without it, each test has a browser of its own.
func Main(m *testing.M) int {
	shared.wanted = true
	code := m.Run()
	if shared.quit != nil {
		shared.quit()
	}
	return code
}

// Open opens a window, or skips the test if there is no browser.
func Open(t *testing.T) Tab {
	var ctx context.Context
	var closeTab func()
	if shared.wanted {
		ctx, closeTab = chromedp.NewContext(sharedBrowser(t))
	} else {
		ctx, closeTab = launch(t)
	}
	ctx, giveUp := context.WithTimeout(ctx, 4*servertest.Patience)
	t.Cleanup(func() { closeTab(); giveUp() })
	return Tab{t, ctx}
}

func sharedBrowser(t *testing.T) context.Context {
	shared.Lock()
	defer shared.Unlock()
	if shared.browser == nil {
		shared.browser, shared.quit = launch(t)
	}
	return shared.browser
}

// launch starts a browser, and returns the context of its first tab.
func launch(t *testing.T) (_ context.Context, quit func()) {
	ctx, end := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testtool.Need(t, "chromium", "apt install chromium")), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(servertest.Patience),
		// The first two are chromedp's own. The rest would have each window load pages for its address bar.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton"),
	)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	quit = func() { closeTab(); end() }
	if err := chromedp.Do(ctx); err != nil {
		quit()
		t.Fatal(err)
	}
	return ctx, quit
}

// Get returns the result of an action, which must succeed.
func Get[T any](b Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

// Do takes steps, which must succeed.
func (b Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// Call is a step that sends the browser one of its protocol's commands.
func Call[P, R any](command cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		_, err := cdp.Call(ctx, t, command, params)
		return err
	})
}

// Press presses a key. Unlike chromedp.KeyEvent, it types nothing if the page takes the key for itself.
func (b Tab) Press(r rune) {
	key := kb.Keys[r]
	down := input.DispatchKeyEventParams{Type: "keyDown", Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows}
	b.Do(Call(input.DispatchKeyEvent, down), Call(input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyUp", Key: key.Key, Code: key.Code}))
}

// Click clicks an element once it is visible.
func (b Tab) Click(selector string) { b.Do(chromedp.Click(chromedp.CSS(selector))) }

// Enter types a line into a field.
func (b Tab) Enter(selector, text string) { b.Do(chromedp.SendKeys(chromedp.CSS(selector), text+"\r")) }

// Await waits until a JavaScript expression is true.
func (b Tab) Await(expression string) {
	b.t.Helper()
	servertest.Eventually(b.t, expression, func() bool {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](expression, chromedp.EvalAwaitPromise))
		return err == nil && holds
	})
}

// Shows waits until an element is visible and has the text.
func (b Tab) Shows(selector, text string) {
	b.t.Helper()
	b.Await(Showing(selector, text))
}

// Showing returns the expression that Shows waits for.
func Showing(selector, text string) string {
	return fmt.Sprintf(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector)
}

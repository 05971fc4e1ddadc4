// Package browsertest drives a page in headless Chromium.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// Tab is a page in a browser of its own, which quits when the test ends.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// Open starts the browser, or skips the test if there is none.
func Open(t *testing.T, more ...chromedp.ExecAllocatorOption) Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testtool.Need(t, "chromium", "apt install chromium")), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(servertest.Patience),
	)
	ctx, giveUp := context.WithTimeout(context.Background(), 4*servertest.Patience)
	ctx, quit := chromedp.NewExecAllocator(ctx, append(options, more...)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); quit(); giveUp() })
	return Tab{t, ctx}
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
	b.Await(fmt.Sprintf(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector))
}

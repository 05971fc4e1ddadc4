package typescript_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
	"github.com/superserver/superserver/server"
)

// browse opens a page that can import tsc's output. The function that it returns
// plays at an address, and gives a verdict's reason or an error's kind and message.
func browse(t *testing.T, trustsAnyCA bool) func(address string) string {
	chromium := testtool.Need(t, "chromium", "apt install chromium")
	needSDK(t)
	site := httptest.NewServer(http.FileServer(http.Dir(built)))
	t.Cleanup(site.Close)

	patient, giveUp := context.WithTimeout(context.Background(), 4*servertest.Patience)
	t.Cleanup(giveUp)
	browser, quit := chromedp.NewExecAllocator(patient, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WSURLReadTimeout(servertest.Patience), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("ignore-certificate-errors", trustsAnyCA))...)
	t.Cleanup(quit)
	tab, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	must(t, chromedp.Do(tab, chromedp.Navigate(site.URL)))

	return func(address string) string {
		out, err := chromedp.Run(tab, chromedp.Evaluate[string](fmt.Sprintf(`import("/dist/index.js").then(async ({ connect }) => {
			const client = await connect({ server: %q, name: "ana", password: "correct horse", register: true });
			await client.walkTo(client.position().x + 1, client.position().y);
			const verdict = await client.send("nothing");
			await client.logoff();
			return verdict.reason;
		}).catch((error) => error.kind + ": " + error.message)`, address), chromedp.EvalAwaitPromise))
		must(t, err)
		return out
	}
}

func TestABrowserPlaysWithNoBundler(t *testing.T) {
	play := browse(t, true)
	if got := play(servertest.Start(t, server.Config{}).URL()); got != "unknown_event" {
		t.Errorf("got %q", got)
	}
}

func TestABrowserTellsAnUntrustedServerFromOneThatIsAway(t *testing.T) {
	play := browse(t, false)
	s := servertest.Start(t, server.Config{})
	if got := play(s.URL()); !strings.HasPrefix(got, "untrusted: ") || !strings.Contains(got, "--web") {
		t.Errorf("with the development CA, got %q", got)
	}
	s.Stop()
	if got := play(s.URL()); !strings.HasPrefix(got, "unreachable: ") {
		t.Errorf("with the server stopped, got %q", got)
	}
}

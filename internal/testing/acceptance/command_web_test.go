//go:build unix

package acceptance_test

import (
	"net"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// followLink waits for a link on a line of its own, and plays there until a line holds the text.
func followLink(t *testing.T, p *proctest.Process, text string) (link string) {
	t.Helper()
	servertest.Eventually(t, "a link is printed", func() bool {
		link = strings.TrimSpace(regexp.MustCompile(`(?m)^  http://\S+$`).FindString(p.Stdout()))
		return link != ""
	})
	site, _, _ := strings.Cut(link, "#")
	//nolint:bodyclose // the connection is the body
	c, _, err := websocket.Dial(t.Context(), site+"v1/play", &websocket.DialOptions{Subprotocols: []string{"superserver.1.json"}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.CloseNow() }()
	_ = c.Write(t.Context(), websocket.MessageText, []byte(`{"name":"visitor","password":"correct horse","register":true}`))
	servertest.Eventually(t, "a line has "+text, func() bool {
		_, line, err := c.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return strings.Contains(string(line), text)
	})
	return link
}

func TestServePrintsALinkToThePage(t *testing.T) {
	t.Parallel()
	followLink(t, proctest.Serve(t, "--web", "127.0.0.1:0", "--log-format", "text").Process, `"name":"Brom"`)
}

func TestTheWebDemoServesItsTownWithoutATerminalEvenIfItsPortIsTaken(t *testing.T) {
	t.Parallel()
	if usual, err := net.Listen("tcp", "127.0.0.1:9730"); err == nil { // or another program has it
		defer usual.Close()
	}
	p := proctest.Command{Args: []string{"demo", "--web"}}.Start(t)
	if link := followLink(t, p, `"name":"Iris"`); !strings.HasSuffix(link, "/#guest") || strings.Contains(link, ":9730/") {
		t.Errorf("the link is %s", link)
	}
	p.Signal(syscall.SIGINT)
	if r := p.Wait(); r.Status != 0 || !strings.Contains(r.Stdout, "its files are gone") {
		t.Errorf("%+v", r)
	}
}

func TestConfigChecksTheWebAddressWithoutTakingItsPort(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for settings, says := range map[string]string{
		`web = "` + taken.Addr().String() + `"`:                           "",
		`web = "192.0.2.1:80"` + "\n" + `trusted_proxies = ["192.0.2.2"]`: "",
		`web = ":9730"`: "is not loopback",
		`web = "9730"`:  `web is "9730": write host:port`,
	} {
		if r := withSettings(t, settings).Run(t); (r.Status == 0) != (says == "") || !strings.Contains(r.Stderr, says) {
			t.Errorf("%s: status %d, %s", settings, r.Status, r.Stderr)
		}
	}
}

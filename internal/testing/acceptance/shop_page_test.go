//go:build unix

package acceptance_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/internal/testing/proctest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testtool"
)

// codeBlocks returns a page's blocks of code, by language.
func codeBlocks(t *testing.T, page string) map[string][]string {
	text, err := os.ReadFile(filepath.Join("../../../docs", page))
	noError(t, err)
	blocks := map[string][]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks[block[1]] = append(blocks[block[1]], block[2])
	}
	return blocks
}

// The test runs the examples of docs/shop.md as they are written, but on its own ports.
func TestTheShopAndSupportPagesWorkAsWritten(t *testing.T) {
	t.Parallel()
	told := make(chan string, 10)
	webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		told <- r.Method + " " + r.URL.Path + " " + string(body)
		w.WriteHeader(http.StatusNoContent)
	}))
	defer webhook.Close()

	testtool.Need(t, "curl", "install curl")
	testtool.Need(t, "openssl", "install openssl")
	page, s := codeBlocks(t, "shop.md"), proctest.NewServer(t)
	dir := proctest.World(t, map[string]string{"world/shop.lua": page["lua"][0], "world/shop_test.lua": page["lua"][1], "superserver.toml": page["toml"][0]})
	shell := func(script string) proctest.Command {
		return proctest.Command{Program: "sh", Args: []string{"-ec", strings.ReplaceAll(script, "127.0.0.1:9734", s.Admin)}, Dir: dir, Env: []string{
			"PATH=" + filepath.Dir(proctest.Binary(t)) + ":" + os.Getenv("PATH"), "WEBHOOK_URL=" + webhook.URL + "/hook/its-secret", "no_proxy=*",
			"SUPERSERVER_ADMIN=" + s.Admin, "SUPERSERVER_LOGIN=" + s.Login, "SUPERSERVER_EVENTS=" + s.Events, "SUPERSERVER_FEED=" + s.Feed,
		}}
	}
	steps := page["sh"]
	if len(steps) != 5 {
		t.Fatalf("the page has %d steps", len(steps))
	}
	mentions(t, succeeds(t, shell(steps[0])), "1 passed")
	succeeds(t, shell("superserver check world"))
	settings := succeeds(t, shell("superserver config --config superserver.toml"))
	mentions(t, settings, `backend_jobs = ["grant"]`, "secrets/discord")
	if s.Process, s.Data = shell("exec "+steps[1]).Start(t), filepath.Join(dir, "data"); !s.Serving() {
		t.Fatal("the server did not start")
	}

	var login struct{ Token string }
	noError(t, json.Unmarshal([]byte(succeeds(t, shell(steps[2]))), &login))
	for _, step := range []string{steps[3], steps[3], steps[4]} {
		mentions(t, succeeds(t, shell(step)), page["json"][0])
	}
	servertest.Eventually(t, "the webhook is told", func() bool { return len(told) > 0 })
	if got, want := <-told, `POST /hook/its-secret {"allowed_mentions":{"parse":[]},"content":"Ana bought 500 gems"}`; got != want {
		t.Errorf("the webhook got %s", got)
	}
	if posts := succeeds(t, shell("superserver admin posts Ana")); strings.Count(posts, `{"amount":500}`) != 1 {
		t.Errorf("the posts are: %s", posts)
	}
	servertest.Join(t, s.TokenConfig(login.Token))
	servertest.Eventually(t, "Ana has her gems", func() bool {
		return strings.Contains(succeeds(t, shell("superserver admin character Ana --json")), `"values":{"gems":500},"waiting_posts":0`)
	})
	mentions(t, succeeds(t, shell(codeBlocks(t, "support.md")["sh"][0])), "online", "shop:ana", "gold was null, and is now 250.", "ticket 4711")
	if len(told) > 0 || strings.Contains(settings+s.Stdout()+s.Stderr(), "its-secret") {
		t.Errorf("the webhook was told again, or its secret was printed: %s", s.Stderr())
	}
}

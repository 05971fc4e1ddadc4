package admin_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/browsertest"
	"github.com/superserver/superserver/internal/testing/servertest"
)

// startDesk has Ana (uid 1), who is online with 1 gold and a second character (uid 2), and Bo (uid 3), who has never played.
func startDesk(t *testing.T, second string) (*rig, *servertest.Player) {
	cfg := shopConfig(nil)
	cfg.MaxCharacters = 2
	r := rigOn(t, servertest.Start(t, cfg))
	ana := r.Join("Ana")
	ana.Do("earn", nil)
	owner := r.ClientConfig("Ana")
	owner.Password, owner.Register, owner.Token = "", false, ana.Token()
	must(client.CreateCharacter(t.Context(), owner, second, nil))
	r.expect("POST /v1/tokens", `{"identity": "steam:8", "name": "Bo"}`, http.StatusOK, `"uid":3`)
	return r, ana
}

func (c console) visit(page string) { c.run(fmt.Sprintf("location.hash = %q", "#/"+page)) }

// fill replaces the text of a field.
func (c console) fill(selector, text string) {
	c.run(fmt.Sprintf("document.querySelector(%q).value = %q", selector, text))
}

func TestTheDeskIsUsedByKeyboardAlone(t *testing.T) {
	t.Parallel()
	r, ana := startDesk(t, "Brina")
	c := signIn(r)
	downloads := t.TempDir()
	c.Do(browsertest.Call(browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	press := func(selector, keys string) {
		t.Helper()
		c.Shows(selector, "")
		c.tabTo(selector)
		c.keys(keys)
	}
	press(`#pages [href="#/characters"]`, "\r")
	c.Shows("#found", "has never played")
	press("#found-find", "an")
	c.Await(`document.querySelectorAll("#found li").length === 1`)
	press("#found a", "\r")
	c.Shows("#desk-title", "Ana")
	c.holds(c.focused("#desk-title"))
	c.Shows("#character-facts", "StateonlineWhereyard")

	press("#values .change", "\r250\tticket 7\r")
	servertest.Await(ana, func(n client.Notice) bool { return n.Name == "gold" && n.Data == "251" })
	c.Shows("#values", "251")
	c.Shows("#changes", "goldwas1became251")
	c.Shows("#changes .reason", "ticket 7")
	c.Await(c.focused("#values .change"))
	c.keys("\r")
	press("#edit-how", kb.ArrowDown+"\t\r")
	c.Shows("#values", "no values")
	c.Await(c.focused("#values, #desk-title"))

	press("#export-account", "\r")
	servertest.Eventually(t, "the export is saved", func() bool {
		saved, _ := os.ReadFile(filepath.Join(downloads, "account-1.json"))
		return json.Valid(saved) && strings.Contains(string(saved), "Brina")
	})
	press("#ban-account", "\rspam\r")
	servertest.Await(ana, func(closed client.Closed) bool { return closed.Detail == "spam" })
	c.Shows("#account-facts", "Banned forspam")
	c.Await(c.focused("#ban-account"))
	c.keys("\r\t\r")
	c.Shows("#changes", "Unbanned")
	press("#rename-character", "\rbo\r")
	c.Shows("#ask .failure", "Not renamed: the name is taken")
	c.keys("a\r")
	c.Shows("#desk-title", "boa")
	c.Shows("#changes", `Renamedwas{"account_name":"Ana","name":"Ana"}`)

	press("#others a", "\r")
	c.Shows("#desk-title", "Brina")
	press("#rename-account", "\rCy\r")
	c.Shows("#account-facts", "NameCy")
	press("#delete-character", "\rBrin\r")
	c.Shows("#ask .failure", "Not deleted: type the name")
	r.expect("GET /v1/desk/character?uid=2", "", http.StatusOK, "Brina")
	c.keys("a\r")
	c.Shows("#profile", "no character has the uid 2")
	c.Await(c.focused("#profile, #desk-title") + ` && !document.querySelector("#delete-account").checkVisibility()`)

	c.run("history.back()")
	c.Shows("#desk-title", "Cy")
	c.holds(`document.querySelector("#delete-character").hidden`)
	press("#delete-account", "\rCy\r")
	c.Shows("#profile", "no character has the uid 1")
	press(`#pages [href="#/changes"]`, "\r")
	c.Shows("#changes", `Account deletedwas{"account":1,"uids":[1]}`)
	c.Shows("#changes", `Character deletedwas{"uids":[2]}`)
	press(`#pages [href="#/"]`, "\r")
	c.patch("wall")
}

func TestAChangeThatLostARaceSaysSoAndKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	r, ana := startDesk(t, "Brina")
	c := signIn(r)
	c.visit("character/1")
	c.Click("#values .change")
	c.Enter("#edit-amount", "1,000")
	c.Shows("#edit .failure", "plain number")
	c.run(`{ const how = document.querySelector("#edit-how"); how.value = "set"; how.dispatchEvent(new Event("change")) }`)
	for typed, refusal := range map[string]string{"lots": "not JSON", "1e999": "too large"} {
		c.fill("#edit-value", typed)
		c.Click("#edit .confirm")
		c.Shows("#edit .failure", refusal)
	}

	c.fill("#edit-value", "100")
	ana.Do("earn", nil)
	c.Shows("#values code", "2") // behind the dialog, which must still expect 1
	c.Enter("#edit-reason", "ticket 7")
	c.Shows("#edit .failure", "Not changed: it has changed since you saw it")
	c.Shows("#edit-now", "2")
	r.expect("GET /v1/desk/character?uid=1", "", http.StatusOK, `"gold":2`)
	c.keys("\r")
	c.Shows("#changes", "was2became100")
	c.Shows("#changes .reason", "ticket 7")

	c.Click("#value-new")
	c.keys("gold\t7\t\r")
	c.Shows("#edit .failure", "that key is in use")
	c.Shows("#edit-now", "100")
}

func TestAChangeWithoutAnAnswerIsUnknownAndItsRepeatAddsNothing(t *testing.T) {
	t.Parallel()
	r, _ := startDesk(t, "Brina")
	c := signIn(r)
	c.visit("character/1")
	c.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.Method == http.MethodPost {
			server.ServeHTTP(httptest.NewRecorder(), request)
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, request)
	})
	c.Click("#ban-account")
	c.keys("\r")
	c.Shows("#ask .failure", "may have been banned")
	c.keys(kb.Escape)
	c.Shows("#ban-account", "Unban")

	c.Click("#values .change")
	c.keys("250\r")
	c.Shows("#edit .failure", "may have been changed")
	c.meddle.Store(nil)
	c.keys("\r")
	c.Shows("#edit .failure", "perhaps by your last try")
	r.expect("GET /v1/desk/character?uid=1", "", http.StatusOK, `"gold":251}`)
}

func TestTheDeskShowsNothingStaleAsCurrent(t *testing.T) {
	t.Parallel()
	r, ana := startDesk(t, "Brina")
	c := signIn(r)
	c.visit("character/1")
	c.Shows("#values", "gold")

	asked, held := make(chan struct{}, 100), make(chan struct{})
	c.interfere(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.URL.Path == "/v1/desk/character" {
			asked <- struct{}{}
			select {
			case <-held:
			case <-request.Context().Done():
			}
		}
		server.ServeHTTP(w, request)
	})
	<-asked
	<-asked // by both cards, about Ana
	c.visit("character/3")
	c.Shows("#desk-title", "Character 3")
	c.run(`window.said = desk.innerText; new MutationObserver(() => said += desk.innerText).observe(desk, {subtree: true, childList: true})`)
	c.meddle.Store(nil)
	close(held)
	c.Shows("#account-facts", "steam:8")
	c.Shows("#values", "no values")
	c.holds(`!/Ana|gold/.test(said)`)

	ana.Close()
	r.Stop()
	c.Await(`["#profile", "#values", "#posts", "#changes"].every(card => document.querySelector(card + ".old > .age")?.innerText.startsWith("Old: from"))`)
	c.visit("jobs")
	c.Shows("#failing", "No data yet: The server does not answer")
	r.Start()
	c.Shows("#failing", "No job is failing")
	c.current()
}

func TestTheDeskPagesThroughSharedObjectsAndRetriesJobs(t *testing.T) {
	t.Parallel()
	r, _ := startDesk(t, "Brina")
	for i := range 21 {
		r.expect("POST /v1/desk/edit", fmt.Sprintf(`{"object": "guild/%02d #%%", "key": "__proto__", "value": %d}`, i, i), http.StatusOK, "")
	}
	r.expect("POST /v1/desk/edit", `{"object": "bank", "key": "gold", "value": 1}`, http.StatusOK, "")
	r.expect("POST /v1/jobs/many", `{"job": "flaky", "n": 1, "args": {"order": 7}}`, http.StatusOK, "")
	servertest.Eventually(t, "the job's next try is minutes away", func() bool {
		_, reply := r.ask("GET /v1/desk/jobs", "", "Authorization", "Bearer "+r.token)
		var list struct{ Failing []struct{ Failures int } }
		if json.Unmarshal([]byte(reply), &list) == nil && len(list.Failing) > 0 && list.Failing[0].Failures >= 10 {
			return true
		}
		r.expect("POST /v1/desk/retry", `{"all": true}`, http.StatusOK, "")
		return false
	})
	c := signIn(r)
	c.visit("objects")
	c.Shows("#objects", "bank")
	c.Enter("#objects-find", "guild/")
	c.Shows("#objects li", "guild/00")
	c.Click("#objects .on")
	c.Shows("#objects li", "guild/20")
	c.holds(c.focused("#objects"))
	c.Click("#objects a")
	c.Shows("#desk-title", "guild/20 #%")
	c.Shows("#changes", "__proto__wasnot setbecame20")
	c.run("history.back()")
	c.Shows("#objects li", "guild/20")
	c.Click("#objects .back")
	c.Shows("#objects li", "guild/00")
	c.visit("object/guild") // which only begins other names
	c.Shows("#values", "no values")

	c.visit("object/till")
	c.Shows("#desk-title", "till")
	c.Click("#value-new")
	c.keys("mended\ttrue\t\r")
	c.Shows("#changes", "mended")
	c.visit("jobs")
	c.Shows("#stored", "1 of 1 failing")
	c.Shows("#failing", `not mended{"order":7}`)
	c.Await(`/next try in \d+ min/.test(failing.textContent)`)
	c.Click("#failing .retry")
	c.Shows("#toast", "Trying 1 job again")
	c.Shows("#failing", "No job is failing")
	c.holds(c.focused("#failing"))
}

func TestTheDeskFitsAPhoneAndPlayersTextStaysText(t *testing.T) {
	t.Parallel()
	r, ana := startDesk(t, hostileName)
	wide := hostileName + strings.Repeat("W", 200)
	ana.Do("mail", map[string]any{"to": 2, "text": wide})
	for _, owner := range []string{`"uid": 2`, fmt.Sprintf(`"object": %q`, wide[:60])} {
		r.expect("POST /v1/desk/edit", fmt.Sprintf(`{%s, "key": %q, "value": [%q, "the end"], "reason": %[3]q}`, owner, wide[:60], wide), http.StatusOK, "")
	}
	r.expect("POST /v1/accounts/ban", fmt.Sprintf(`{"uid": 2, "reason": %q}`, wide), http.StatusOK, "")
	r.expect("POST /v1/jobs/many", fmt.Sprintf(`{"job": "flaky", "n": 1, "args": {"text": %q}}`, wide), http.StatusOK, "")
	c := signIn(r, chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	fits := func(within string) {
		t.Helper()
		c.holds(`document.documentElement.scrollWidth === 360 && !document.querySelector("#app img:not(h1 img)")`)
		c.holds(fmt.Sprintf(`[...document.querySelectorAll(%q)].every(e => e.scrollWidth <= e.clientWidth)`, within))
		c.holds(fmt.Sprintf(`[...document.querySelectorAll("#pages a, :is(%s) :is(a, button, input, select, textarea)")]
			.filter(e => e.checkVisibility() && (e.closest("dialog") || !document.querySelector(":modal")))
			.every(e => (e.scrollIntoView({block: "center"}), %s(e)))`, within, inSight))
	}
	for _, page := range [][]string{
		{"characters", "#found"}, {"objects", "#objects"}, {"jobs", "#failing"}, {"changes", "#changes"},
		{"character/2", "#desk-title", "#account-facts", "#values", "#posts", "#changes"},
	} {
		c.visit(page[0])
		for _, part := range page[1:] {
			c.Shows(part, hostileName)
		}
		fits("#desk .card")
	}
	c.Click("#values .more")
	c.Shows("#values", "the end")
	for _, opener := range []string{"#values .change", "#delete-character"} {
		c.Click(opener)
		c.Shows(":modal h2", hostileName)
		fits("dialog")
		c.keys(kb.Escape)
	}
}

func TestALinkToTheDeskOpensAfterTheSignIn(t *testing.T) {
	t.Parallel()
	_, here, _ := startCluster(t, rules, yard)
	here.Join("Ana")
	r := rigOn(t, here)
	c := openConsole(r)
	c.visit("character/1")
	c.Do(chromedp.Reload())
	c.Enter("#token", r.token)
	c.Shows("#desk-title", "Ana")
	c.Shows("#character-facts", "online")
	c.visit("object/%zz") // which is no page, so the world is shown
	c.patch("wall")
}

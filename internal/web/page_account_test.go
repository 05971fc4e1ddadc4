package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/internal/testing/browsertest"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

// countingWorld is a world in which each character counts its visits, and tells them in its summary.
func countingWorld(cfg server.Config) server.Config {
	cfg.World = servertest.World(map[string]string{"rules.lua": `on("join", function(player)
		local visits = player:add("visits", 1)
		player:set("$summary", { visits = visits, title = "<b>" .. string.rep("W", 200) })
		player:send("status", { visits = visits })
	end)`})
	return cfg
}

// focuses waits until the focus is on the button or field with that text or label.
func (p gamePage) focuses(text string) {
	p.t.Helper()
	p.Await(hasFocus(text))
}

func hasFocus(text string) string {
	return fmt.Sprintf(`(e => e.matches("button, input") && (e.ariaLabel ?? (e.labels[0] ?? e).textContent).startsWith(%q))(document.activeElement)`, text)
}

// choose presses Tab until the focus is on a button, and then Enter.
func (p gamePage) choose(text string) {
	p.t.Helper()
	for range 30 {
		if browsertest.Get(p.Tab, chromedp.Evaluate[bool](hasFocus(text))) {
			p.Press('\r')
			return
		}
		p.Press('\t')
	}
	p.t.Fatalf("Tab never reaches %q", text)
}

// fill types into the field that has the focus and those after it, and presses Enter.
func (p gamePage) fill(values ...string) {
	for i, value := range values {
		if i > 0 {
			p.Press('\t')
		}
		p.Do(browsertest.Call(input.InsertText, input.InsertTextParams{Text: value}))
	}
	p.Press('\r')
}

func (p gamePage) plays(name string, visits int) {
	p.t.Helper()
	p.Shows("#player-name", name)
	p.Shows("#readings", fmt.Sprint("visits", visits))
}

func (p gamePage) hides(selector string) {
	p.t.Helper()
	p.Await(fmt.Sprintf(`![...document.querySelectorAll(%q)].some(e => e.checkVisibility())`, selector))
}

// fitsAPhone checks that nothing is wider than 360 pixels, or too small for a finger.
func (p gamePage) fitsAPhone() {
	p.t.Helper()
	p.Await(`document.documentElement.scrollWidth <= 360 && [...document.querySelectorAll("button, input")].filter(e => e.checkVisibility()).every(e => {
		const box = e.getBoundingClientRect();
		return box.left >= 0 && box.right <= 360 && box.height >= 40 && e.scrollWidth <= e.clientWidth;
	})`)
}

func TestCharactersAreMadePlayedAndDeletedByKeyboardAlone(t *testing.T) {
	const name = "<img src=x>"
	p := openPage(t, countingWorld(server.Config{MaxCharacters: 2}))
	p.visit("")
	p.focuses("Name")
	p.fill("ana", servertest.Password)
	p.focuses("Play as ana")
	p.hides("#characters button + button, #guest-note")

	p.choose("New character")
	p.fill("ana")
	p.Shows("#request-message", "That name is taken")
	p.Press('\x1b') // Esc
	p.focuses("New character")
	p.Press('\r')
	p.fill(name)
	p.focuses("Play as " + name)
	p.Shows("#character-count", "2 of 2")
	p.hides("#new-character")
	p.Press('\r')
	p.plays(name, 1)

	p.server.Stop()
	p.Shows("#connection", "Reconnecting")
	p.server.Start()
	p.plays(name, 2)
	p.Do(chromedp.Reload())
	p.Shows("#player-name", name)

	p.choose("Characters")
	p.focuses("Play as " + name)
	p.Shows("#characters", "title <b>WWW")
	p.Await(`!document.querySelector("#roster :is(img, b)")`)
	p.choose("Delete " + name)
	p.focuses("Cancel")
	p.choose("Delete")
	p.Shows("#roster-message", name+" is deleted.")
	p.focuses("Play as ana")
	p.Press('\r')
	p.plays("ana", 1)
}

func TestThePasswordIsChangedAndTheAccountDeletedOnlyWithThePassword(t *testing.T) {
	const password = "a better password"
	p := openPage(t, countingWorld(server.Config{}))
	p.register("ana")
	p.choose("Account")
	p.focuses("Play as ana")
	p.hides("#new-character")

	for _, attempt := range [][]string{
		{servertest.Password, password, "a batter password", "differ"},
		{"not her password", password, password, "Wrong name or password"},
	} {
		p.choose("Change the password")
		p.fill(attempt[:3]...)
		p.Shows("#request-message", attempt[3])
		p.choose("Cancel")
	}
	p.choose("Change the password")
	p.fill(servertest.Password, password, password)
	p.Shows("#roster-message", "The password is saved.")
	p.choose("Play as ana")
	p.plays("ana", 2)

	p.choose("Account")
	p.focuses("Play as ana")
	p.choose("Delete the account")
	p.fill(servertest.Password)
	p.Shows("#request-message", "Wrong name or password")
	p.choose("Cancel")
	p.choose("Delete the account")
	p.fill(password)
	p.Shows("#door-message", "Your account is deleted.")
	p.hides("#continue")
	p.Await(`password.value === "" && !JSON.stringify([localStorage, sessionStorage]).includes("password")`)
}

func TestOnAPhoneAGuestComesBackAndThenTakesAPassword(t *testing.T) {
	const long = "WWWWWWWWWWWWWWWWWWWWWWWW"
	p := openPage(t, countingWorld(server.Config{Guests: true, MaxCharacters: 3}))
	p.Do(chromedp.EmulateViewport(360, 640, chromedp.EmulateMobile, chromedp.EmulateTouch))
	tap := func(selector string) {
		t.Helper()
		p.Shows(selector, "")
		p.fitsAPhone()
		p.Do(chromedp.ScrollIntoView(chromedp.CSS(selector)), chromedp.Tap(chromedp.CSS(selector)))
	}
	p.visit("")
	tap("#as-guest")
	p.plays("Guest", 1)
	name := browsertest.Get(p.Tab, chromedp.Evaluate[string](`document.getElementById("player-name").textContent`))
	tap("#log-off")
	p.Shows("#door-message", "logged off")

	p.Do(chromedp.Reload())
	tap("#as-guest")
	p.Shows("#account-name", name)
	tap("#new-character")
	p.focuses("Name")
	p.fill(long)
	p.focuses("Play as " + long)
	tap("#characters li:first-child button")
	p.plays(name, 2)

	p.Do(chromedp.Reload())
	tap("#open-roster")
	p.Shows("#guest-note", "only this browser")
	tap("#change-password")
	p.focuses("New password")
	p.fitsAPhone()
	p.fill(servertest.Password, servertest.Password)
	p.Shows("#roster-message", "Your name for logging in is "+name)
	p.hides("#guest-note")
	tap("#leave-roster")
	p.Await(`door.checkVisibility() && !localStorage["superserver.guest"]`)
	p.Do(chromedp.SendKeys(chromedp.CSS("#name"), name))
	p.Enter("#password", servertest.Password)
	p.Shows("#characters", long)
}

func TestTheDoorOffersOnlyWhatTheServerAllows(t *testing.T) {
	p := openPage(t, countingWorld(server.Config{}))
	restart := func(change func(*server.Config)) {
		p.server.Stop()
		change(&p.server.Config)
		p.server.Start()
		p.Do(chromedp.Reload())
	}
	p.visit("#guest")
	p.Shows("#by-name", "A new name makes an account.")
	p.focuses("Name")
	p.hides("#as-guest")

	restart(func(cfg *server.Config) { cfg.Guests, cfg.CloseRegistration = true, true })
	p.Shows("#by-name", "takes no new accounts")
	p.hides("#as-guest")

	restart(func(cfg *server.Config) { cfg.CloseRegistration = false })
	p.plays("Guest", 1)
	p.Click("#log-off")
	p.Shows("#door-message", "logged off")

	restart(func(cfg *server.Config) { cfg.Guests = false })
	p.plays("Guest", 2)
	p.Click("#open-roster")
	p.Click("#delete-account")
	p.Click("#request-confirm")
	p.Shows("#door-message", "Your account is deleted.")
	p.hides("#as-guest")
}

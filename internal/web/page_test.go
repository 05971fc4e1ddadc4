package web_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/server"
)

func TestANewcomerRegistersBuysFromBromAndTravelsByKeyboard(t *testing.T) {
	p := openPage(t, server.Config{})
	p.register("ana")
	p.Shows("#readings", "gold50")
	p.Shows("#readings", "hp40 / 40")

	p.Press('e')
	p.Shows("#dialogue", "What will it be?")
	p.Press('1')
	p.Shows("#journal", "You buy")
	p.send(':', "inventory")
	p.Shows("#journal", `"sword":1`)
	p.send(':', `buy {"item":"moon"}`)
	p.Shows("#journal", "Brom sells swords and potions. (no_such_item)")
	p.send(':', "buy moon")
	p.Shows("#journal", "Not sent. Write the event's name and then a JSON object, such as :buy {")
	p.Press('\x1b') // Esc

	// Brom wanders, so a click and not a timed key brings the player back to the road.
	bo := p.server.Join("bo")
	at := seenBy(t, bo, "ana").Position
	p.clickBeside(28.5-at.X, 24.5-at.Y)
	awaitAt(t, bo, "ana", 28.5, 24.5)
	p.hold("ArrowRight", "#place", "forest")
	p.Shows("#journal", "You are in forest.")
	p.Await(`["town.tmx", "forest.tmj"].every(map => performance.getEntriesByType("resource").some(e => e.name.includes(map + "/")))`)
	p.Await(`!journal.textContent.includes("without its art") && performance.getEntriesByType("resource").every(e => e.name.startsWith(location.origin))`)
}

func TestABrowserAndAPlayerOnUDPSeeEachOtherAndHostileTextStaysText(t *testing.T) {
	const name, line = `<img src=x>`, `</p><svg onload=alert(1)>`
	p := openPage(t, server.Config{})
	p.register("ana")
	mallory := p.server.Join(name)
	mallory.Walk(18.5, 24.5)
	p.writes(name)
	mallory.Verdict(mallory.Talk(line))
	p.Shows("#journal", name+": "+line)
	p.writes(line)
	mallory.Do("shout", map[string]string{"message": "<b>loud</b>"})
	p.Shows("#journal", "<b>loud</b>")

	p.clickBeside(-2, -0.6)
	p.Shows("#target", name)
	p.Press('2')
	if cast := servertest.Await[client.Cast](mallory, nil); cast.Spell != "heal" || cast.Target != mallory.Self().ID {
		t.Errorf("got %+v", cast)
	}
	p.send('\r', "we see <i>you</i>")
	servertest.Await(mallory, func(talk client.Talk) bool { return talk.Name == "ana" && talk.Text == "we see <i>you</i>" })
	p.Await(`!document.querySelector("img, svg, #journal :is(b, i)")`)
}

func TestThePanelShowsAPartyAcrossZonesUntilThePlayerLeavesIt(t *testing.T) {
	const name = `<img src=x>`
	p := openPage(t, server.Config{})
	p.register("ana")
	friend := p.server.Join(name)
	friend.Do("party_invite", map[string]string{"name": "ana"})
	p.send('/', "party join "+name)
	p.Shows("#journal", "ana joins the party.")
	p.Shows("#hint", "to walk")
	p.send('/', "crypt")
	p.Shows("#journal", "You are in crypt.")
	p.Await(`hint.hidden`)
	p.Shows("#party", name+"40 / 40")
	friend.Close()
	p.Shows("#party", name+"offline")
	p.Await(`!document.querySelector("img") && !journal.textContent.includes("members")`)
	p.send('/', "party leave")
	p.Await(`party.childElementCount === 0`)
}

func TestAClickWalksRoundAWallAndIntoAHouse(t *testing.T) {
	p := openPage(t, server.Config{})
	p.register("ana")
	bo := p.server.Join("bo")
	goal := client.Position{X: 6.5, Y: 19.5}
	if !bo.World().Walls.Blocks(bo.Position(), goal) {
		t.Fatal("no wall is in the way")
	}
	p.clickBeside(goal.X-20.5, goal.Y-24.5)
	awaitAt(t, bo, "ana", goal.X, goal.Y)
}

func TestAGuestPlaysByTouchOnAPhone(t *testing.T) {
	p := openPage(t, server.Config{Guests: true})
	p.Do(chromedp.EmulateViewport(360, 640, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.visit("#guest")
	p.Shows("#hint .touch", "Tap")
	p.Shows("#journal", "You are in town.")
	p.Await(`world.width === 1080`)
	p.Do(chromedp.TapXY(180+2*tilePixels, 320-2*tilePixels))
	p.Await(`place.textContent === "town 22, 22"`)
	p.Do(chromedp.Tap(chromedp.CSS("#talk")))
	p.Shows("#dialogue", "What will it be?")
	p.Await(`[...document.querySelectorAll("#game :is(button, input)")].filter(e => e.checkVisibility()).every(e => {
		const box = e.getBoundingClientRect();
		return box.left >= 0 && box.right <= 360 && box.top >= 0 && box.bottom <= 640 && box.height >= 32;
	})`)
	p.Do(chromedp.Tap(chromedp.CSS("#choices button:nth-child(2)")))
	p.Shows("#journal", "You buy")
}

func TestThePlayerOutlastsARestartAndAReloadAndIsToldWhyTheyAreOut(t *testing.T) {
	p := openPage(t, server.Config{StopWarning: time.Second})
	p.register("ana")
	p.send('/', "buy potion")
	p.Shows("#journal", "You buy")

	p.server.Stop()
	p.Shows("#journal", "Announcement: The server is restarting")
	p.Shows("#connection", "Reconnecting")
	p.Shows("#journal", "The session ended (restart).")
	p.server.Start()
	p.Await(`!connection.checkVisibility() && journal.textContent.split("You are in town").length === 3`)
	p.send(':', "inventory")
	p.Shows("#journal", `"potion":1`)

	p.Do(chromedp.Reload())
	p.Shows("#player-name", "ana")
	p.server.Join("ana")
	p.Shows("#door-message", "logged in somewhere else")
	p.Click("#continue")
	p.Shows("#door-message", "log in with the password") // the other login revoked the token
	p.register("ana")
	p.Click("#log-off")
	p.Shows("#door-message", "logged off")

	p.Do(chromedp.Reload(), chromedp.SendKeys(chromedp.CSS("#name"), "ana"))
	p.Enter("#password", "not her password")
	p.Shows("#door-message", "password")
}

func TestAWorldWithoutAMapIsPlayable(t *testing.T) {
	p := openPage(t, server.Config{Guests: true, World: servertest.World(map[string]string{"rules/game.lua": `
		npc "rat" { name = "Nibbles", on_spawn = function(self) self:show("glyph", "r") self:show("max_hp", 9) self:show("hp", 9) end }
		on("join", function(player)
			zone:spawn("rat", player)
			player:send("weather", { rain = true })
		end)
		on("cast", function(_, _, target) target:show("hp", 2) end)
		event "leave_now" { run = function(player) player:kick("<b>rude</b>") end }`})})
	p.visit("#guest")
	p.Shows("#journal", `weather {"rain":true}`)
	p.writes("Nibbles")
	p.writes("r")
	p.Press('f')
	p.send(':', "cast zap")
	p.Shows("#target", "2 / 9")
	p.writes("−7")
	p.send(':', "leave_now")
	p.Shows("#door-message", "You were kicked. <b>rude</b>")
	p.Click("#continue")
	p.Shows("#player-name", "Guest")
}

// yard is a map of 3 by 3 tiles with the player in the middle. Its tileset is one tile.
func yard(layers ...string) string {
	var xml strings.Builder
	for i := 0; i < len(layers); i += 2 {
		fmt.Fprintf(&xml, `<layer name=%q width="3" height="3"><data encoding="csv">%s</data></layer>`, layers[i], layers[i+1])
	}
	return `<map orientation="orthogonal" width="3" height="3" tilewidth="2" tileheight="2">
		<tileset firstgid="1" name="t" tilewidth="2" tileheight="2" tilecount="1" columns="1"><image source="t.png" width="2" height="2"/></tileset>` +
		xml.String() + `<objectgroup><object id="1" type="spawn" x="3" y="3"><point/></object></objectgroup></map>`
}

// tileImage is blue, with its top right quarter red.
func tileImage(t *testing.T) string {
	tile := image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{color.RGBA{B: 255, A: 255}, color.RGBA{R: 255, A: 255}})
	tile.SetColorIndex(1, 0, 1)
	var file bytes.Buffer
	if err := png.Encode(&file, tile); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestWallsThatScriptsChangeAreDrawnOverTheArt(t *testing.T) {
	const bars, floor, art = "43,42,51", "140,131,113", "0,0,255"
	p := openPage(t, server.Config{Guests: true, World: servertest.World(map[string]string{
		"zones/t.png": tileImage(t), "zones/yard.tmx": yard("ground", "1,1,1, 1,1,1, 1,1,1", "walls", "0,0,0, 0,0,0, 0,0,1"),
		"rules.lua": `on("start", function() zone:block(0, 2) end)
			event "lever" { run = function() zone:block(0, 2, false) zone:block(2, 2, false) end }`,
	})})
	p.visit("#guest")
	p.paintsBeside(-1, 1.03, bars)
	p.send(':', "lever")
	p.paintsBeside(1, 1, floor)
	p.paintsBeside(-1.25, 1.25, art)
}

func TestTilesAreFlippedAsInTiledAndOnlyTheRoofOverThePlayerIsLifted(t *testing.T) {
	const across, down, diagonal = 0x80000001, 0x40000001, 0x20000001
	p := openPage(t, server.Config{Guests: true, World: servertest.World(map[string]string{"zones/t.png": tileImage(t), "zones/yard.tmx": yard(
		"ground", fmt.Sprintf("0,0,0, %d,0,%d, %d,%d,1", uint32(across), down, diagonal, uint32(diagonal|across)),
		"roofs", "1,0,0, 0,1,1, 0,0,0",
	)})})
	p.visit("#guest")
	for _, red := range [][2]float64{{-0.75, -1.25}, {-1.25, -0.25}, {1.25, 0.25}, {-1.25, 1.25}, {0.25, 1.25}, {1.25, 0.75}} {
		p.paintsBeside(red[0], red[1], "255,0,0")
	}
}

func TestAnIsometricMapShowsPlainWallsFromAbove(t *testing.T) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	tilted := strings.Replace(yard("collision", "0,0,0, 0,0,0, 0,0,1"), `"orthogonal" width="3" height="3" tilewidth="2"`, `"isometric" width="3" height="3" tilewidth="4"`, 1)
	p := openPage(t, server.Config{Guests: true, World: servertest.World(map[string]string{"zones/t.png": file.String(), "zones/yard.tmx": tilted})})
	p.visit("#guest")
	p.Shows("#journal", "It is isometric")
	p.paintsBeside(1, 1, "139,137,154")
	p.paintsBeside(-1, 1, "101,150,96")
}

func TestAMapWhoseImageIsMissingShowsPlainWalls(t *testing.T) {
	p := openPage(t, server.Config{Guests: true, World: servertest.World(map[string]string{"zones/yard.tmx": yard("walls", "0,0,0, 0,0,0, 0,0,1")})})
	p.visit("#guest")
	p.Shows("#journal", "The map is shown without its art.")
	p.paintsBeside(1, 1, "139,137,154")
	p.paintsBeside(-1, 1, "101,150,96")
}

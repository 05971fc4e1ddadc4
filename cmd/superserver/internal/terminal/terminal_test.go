package terminal

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdamore/tcell/v2"
	"pgregory.net/rapid"

	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

// seat is a player at a simulated screen, in the sample world on the real server, in fake time.
type seat struct {
	*testing.T
	server *servertest.Server
	ana    *servertest.Player
	screen tcell.SimulationScreen
}

const note = "Play in a browser too: http://127.0.0.1:9730/#guest"

func sit(t *testing.T, test func(*seat)) { sitIn(t, server.Config{}, test) }

func sitIn(t *testing.T, cfg server.Config, test func(*seat)) {
	synctest.Test(t, func(t *testing.T) {
		s := &seat{T: t, screen: tcell.NewSimulationScreen("")}
		s.server = servertest.StartOn(t, testnet.New(1).Host("127.0.0.1", "localhost"), cfg)
		if s.ana = s.server.Join("ana"); s.screen.Init() != nil {
			t.Fatal("no screen")
		}
		var running sync.WaitGroup
		running.Go(func() {
			if err := Run(t.Context(), s.ana.Client, s.screen, note); err != nil {
				t.Error(err)
			}
		})
		defer running.Wait()
		defer s.screen.InjectKey(tcell.KeyCtrlC, 0, 0)
		s.see(`You are in `)
		test(s)
	})
}

func (s *seat) keys(text string) {
	for _, r := range text {
		s.screen.InjectKey(tcell.KeyRune, r, 0)
	}
}

func (s *seat) see(pattern string) {
	s.Helper()
	var text []byte
	for range 300 {
		time.Sleep(100 * time.Millisecond)
		synctest.Wait()
		w, h := s.screen.Size()
		text = nil
		for i := 0; i < w*h; {
			cluster, _, columns := s.screen.Get(i%w, i/w)
			if text, i = append(text, cluster...), i+columns; i%w == 0 {
				text = append(text, '\n')
			}
		}
		if regexp.MustCompile(pattern).Match(text) {
			return
		}
	}
	s.Fatalf("%s is not in:\n%s", pattern, text)
}

func TestAPlayerShopsCastsAndSendsEvents(t *testing.T) {
	sit(t, func(s *seat) {
		s.see(`(?s)% loss  UDP.*40/40.*gold 50.*1 fire  2 heal`)
		s.keys(":buy {\"item\":\"sword\"}\r/nonsense\r")
		s.see(`(?s)buy: {"gold":40}.*Try /help. \(unknown_command\)`)
		s.keys("\t\t1")
		s.see(`(?s)Target, id.*ana burns Dummy`)
		s.keys("\x1be")
		s.see(`2  A potion`)
		s.keys("2")
		s.see(`gold 35`)
		s.keys(":buy {oops\r")
		s.see(`(?s)Not sent: write.*Event {JSON}: buy {oops`)
	})
}

func TestThePanelShowsAPartyAcrossZonesUntilThePlayerLeavesIt(t *testing.T) {
	sit(t, func(s *seat) {
		bo := s.server.Join("Bo the Unready")
		s.keys("/party invite bo the unready\r")
		s.see(`You invite Bo`)
		bo.Do("party_join", map[string]string{"name": "ana"})
		s.keys("/crypt\r")
		s.see(`(?s)ana in crypt  .*Party.*ana      ■+ 40/40.*Bo the … ■+ 40/40.*Bo the Unready joins the party`)
		bo.Close()
		s.see(`Bo the … offline`)
		s.keys("/party leave\r")
		s.see(`2 heal *\n.*in sight(?s:.*)You leave the party`)
	})
}

func TestTheNoteStaysWhileMessagesScrollBy(t *testing.T) {
	sit(t, func(s *seat) {
		s.keys("/help\r")
		s.see(`(?s)/trade.*` + note)
	})
}

func TestInteractPassesOverAKindThatHasNothingToSay(t *testing.T) {
	world := servertest.World(map[string]string{"farm.lua": `
npc "sheep" { name = "Sheep" }
npc "farmer" { name = "Farmer", on_interact = function(self) self:say("Morning.") end }
on("start", function()
  zone:spawn("sheep", 1, 0)
  zone:spawn("sheep", 2, 0)
  zone:spawn("farmer", 7, 0)
end)`})
	sitIn(t, server.Config{World: world}, func(s *seat) {
		s.see(`e Sheep`)
		s.keys("e")
		s.see(`(?s)Sheep has nothing to say.*e Farmer`)
		s.keys("e")
		s.see(`Farmer is too far away`)
		s.ana.Walk(3, 0)
		s.keys("e")
		s.see(`Farmer: Morning`)
		s.keys("\t")
		s.see(`e Sheep`)
	})
}

func TestADoorIsDrawnAndOpensToTheKeys(t *testing.T) {
	world := servertest.World(map[string]string{"door.lua": `
event "door" { run = function(player, args) zone:block(1, 0, args.shut) end }
on("walk", function(player, x) if x > 1 then player:say("Through.") end end)`})
	sitIn(t, server.Config{World: world}, func(s *seat) {
		s.keys(":door {\"shut\":true}\r")
		s.see(`██`)
		s.keys(":door {\"shut\":false}\r")
		s.see(`^[^█]*$`)
		s.screen.InjectKey(tcell.KeyRight, 0, 0)
		s.see(`Through`)
	})
}

func TestAHeldKeyIsPacedButSwallowsNoOtherKey(t *testing.T) {
	sit(t, func(s *seat) {
		s.keys("/bag\r")
		s.see(`carry nothing`)
		s.keys("     ")
		s.see(`carry nothing. \(2 times\)`)
		time.Sleep(againGap)
		s.keys(" 1")
		s.see(`ana burns Dummy`)
	})
}

func TestATapIsOneTileAndAHeldKeyReachesTheForestAtFullSpeed(t *testing.T) {
	sit(t, func(s *seat) {
		s.keys("d")
		time.Sleep(time.Second)
		s.see(`town  21.5, 24.5`)
		for range 350 { // 57 tiles take 9.5 s
			s.screen.InjectKey(tcell.KeyRight, 0, 0)
			time.Sleep(30 * time.Millisecond)
		}
		s.see(`(?s)forest  4.5, 20.5.*To the town`)
	})
}

func TestAPasteIsOnlyTextAndPlayOutlivesResizesAndARestart(t *testing.T) {
	sit(t, func(s *seat) {
		synctest.Wait()
		_ = s.screen.PostEvent(tcell.NewEventPaste(true))
		s.keys("qq\r世界\u202ee\u0301x")
		synctest.Wait()
		_ = s.screen.PostEvent(tcell.NewEventPaste(false))
		s.see("Say: qq 世界e\u0301x")
		s.keys("\x7f\x7f\r")
		s.see("ana: qq 世界 ")
		for _, size := range [][2]int{{1, 1}, {3, 9}, {70, 2}, {20, 6}, {80, 25}} {
			s.screen.SetSize(size[0], size[1])
			for _, key := range "?xt\x1b" {
				s.keys(string(key))
				time.Sleep(2 * frameTime)
				synctest.Wait()
			}
		}
		s.server.Restart()
		s.see(`(?s)The session ended \(restart.*Reconnecting.*You are in town`)
		s.keys("t")
		s.screen.InjectKey(tcell.KeyUp, 0, 0)
		s.see("Say: qq 世界 ")
	})
}

func TestAnyTextWrapsToHarmlessRowsThatFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("ab  世\u0301\x1b\u009b\u202e\u2067\r\n"))).Draw(t, "text")
		room := rapid.IntRange(4, 30).Draw(t, "room")
		rows := wrap(text, room)
		for i, row := range rows {
			if width(row) > room || strings.ContainsAny(row, "\x1b\u009b\u202e\u2067\r\n") || i > 0 && !strings.HasPrefix(row, "  ") {
				t.Fatalf("row %d is %q", i, row)
			}
		}
		if strings.Count(strings.Join(rows, ""), "a") != strings.Count(text, "a") {
			t.Fatalf("text was lost: %q", rows)
		}
	})
}

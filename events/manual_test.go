package events_test

import (
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/events"
)

func TestTheManualsExamplesAreWhatIsSent(t *testing.T) {
	at := events.Position{X: 12.5, Y: 8, Facing: 90}
	brom := events.Entity{ID: 17, Kind: "smith", Name: "Brom", Position: at, Speed: 3, Properties: `{"hp":9}`}
	ana := events.Entity{ID: 4, Kind: "player", Name: "ana", Position: at, Speed: 6}
	examples := map[string]interface{ Append([]byte) []byte }{
		"WALK":             &events.Event{Kind: events.KindWalk, Ref: 300, Generation: 1, Position: at, Stop: true},
		"CAST at entity":   &events.Event{Kind: events.KindCast, Ref: 2, Generation: 1, Name: "fire", Target: 17},
		"CAST at point":    &events.Event{Kind: events.KindCast, Ref: 2, Generation: 1, Name: "fire", AtPoint: true, Position: at},
		"TALK":             &events.Event{Kind: events.KindTalk, Ref: 3, Generation: 1, Text: "hi"},
		"INTERACT":         &events.Event{Kind: events.KindInteract, Ref: 4, Generation: 1, Target: 17},
		"ANSWER":           &events.Event{Kind: events.KindAnswer, Ref: 5, Generation: 1, Prompt: 9, Choice: 2},
		"LOGOFF":           &events.Event{Kind: events.KindLogoff, Generation: 1},
		"GAME":             &events.Event{Kind: events.KindGame, Ref: 6, Generation: 1, Name: "buy", Args: `{"n":1}`},
		"VERDICT accepted": &events.Verdict{Ref: 6, Tick: 1000, Accepted: true, Reply: "40"},
		"VERDICT rejected": &events.Verdict{Ref: 6, Tick: 1000, Reason: "busy"},
		"PLACEMENT":        &events.Placement{Generation: 2, Cause: events.CauseCorrection, Zone: "town", Position: at, Speed: 6},
		"PACE":             &events.Pace{Generation: 2, Speed: 1.5},
		"Tick":             &events.Tick{Number: 1000},
		"Welcome": &events.Welcome{
			Self: ana, Generation: 1, Zone: "town", Bounds: events.Bounds{MinX: -16, Width: 80, Height: 48},
			View: 24, TickRate: 20, Time: 1_000_000, Map: "town.tmx",
		},
		"Walls":       &events.Walls{Runs: []events.WallRun{{Start: 0, Length: 81}, {Start: 159, Length: 2}}},
		"SnapshotEnd": events.SnapshotEnd{},
		"Enter":       &events.Enter{Entity: brom},
		"Leave":       &events.Leave{ID: 17},
		"Move":        &events.Move{ID: 17, DX: 0.6, DY: -0.25, Facing: 90},
		"Jump":        &events.Move{ID: 17, DX: 20, DZ: 1, Jump: true},
		"Talk":        &events.Talk{ID: 17, Text: "hi"},
		"Cast":        &events.Cast{ID: 4, Spell: "fire", Target: 17},
		"Change":      &events.Change{ID: 17, Speed: 3, Properties: `{"hp":null}`},
		"Emit":        &events.Emit{ID: 17, Name: "hit", Data: "3"},
		"Notice":      &events.Notice{Number: 7, Name: "xp", Data: "50"},
		"NoticeGap":   &events.NoticeGap{Through: 6},
	}
	manual, err := os.ReadFile("../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	printed := map[string]string{}
	_, section, _ := strings.Cut(string(manual), "## Examples")
	for _, row := range regexp.MustCompile("(?m)^\\| ([^|]+) \\|[^|]*\\| `([0-9a-f ]+)` \\|").FindAllStringSubmatch(section, -1) {
		printed[row[1]] = strings.ReplaceAll(row[2], " ", "")
	}
	for name, example := range examples {
		if want := hex.EncodeToString(example.Append(nil)); printed[name] != want {
			t.Errorf("%s is printed as %q, and sent as %s", name, printed[name], want)
		}
	}
	if len(printed) != len(examples) {
		t.Errorf("the manual has %d examples, and this test %d", len(printed), len(examples))
	}
}

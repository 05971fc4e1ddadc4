package wire

import (
	"encoding/hex"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/superserver/superserver/events"
)

// encoded is an example that has no type of its own.
type encoded []byte

func (e encoded) Append(dst []byte) []byte { return append(dst, e...) }

func TestTheManualsExamplesAreWhatIsSent(t *testing.T) {
	at := events.Position{X: 12.5, Y: 8, Facing: 90}
	brom := events.Entity{ID: 17, Kind: "smith", Name: "Brom", Position: at, Speed: 3, Properties: `{"hp":9}`}
	ana := events.Entity{ID: 4, Kind: "player", Name: "ana", Position: at, Speed: 6}
	examples := map[string]interface{ Append([]byte) []byte }{
		"WALK":             &event{Kind: events.KindWalk, Ref: 300, Generation: 1, Position: at, Stop: true},
		"CAST at entity":   &event{Kind: events.KindCast, Ref: 2, Generation: 1, Name: "fire", Target: 17},
		"CAST at point":    &event{Kind: events.KindCast, Ref: 2, Generation: 1, Name: "fire", AtPoint: true, Position: at},
		"TALK":             &event{Kind: events.KindTalk, Ref: 3, Generation: 1, Text: "hi"},
		"INTERACT":         &event{Kind: events.KindInteract, Ref: 4, Generation: 1, Target: 17},
		"ANSWER":           &event{Kind: events.KindAnswer, Ref: 5, Generation: 1, Prompt: 9, Choice: 2},
		"LOGOFF":           &event{Kind: events.KindLogoff, Generation: 1},
		"GAME":             &event{Kind: events.KindGame, Ref: 6, Generation: 1, Name: "buy", Args: `{"n":1}`},
		"VERDICT accepted": &Verdict{Ref: 6, Tick: 1000, Accepted: true, Reply: "40"},
		"VERDICT rejected": &Verdict{Ref: 6, Tick: 1000, Reason: "busy"},
		"PLACEMENT":        &Placement{Generation: 2, Cause: CauseCorrection, Zone: "town", Position: at, Speed: 6},
		"PACE":             &Pace{Generation: 2, Speed: 1.5},
		"Tick":             &Tick{Number: 1000},
		"Welcome": &Welcome{
			Self: ana, Generation: 1, Zone: "town", Bounds: events.Bounds{MinX: -16, Width: 80, Height: 48},
			View: 24, TickRate: 20, Time: 1_000_000, Map: "town.tmx",
		},
		"Walls":       &Walls{Runs: []WallRun{{Start: 0, Length: 81}, {Start: 159, Length: 2}}},
		"SnapshotEnd": SnapshotEnd{},
		"Enter":       &Enter{Entity: brom},
		"Leave":       &Leave{ID: 17},
		"Move":        &Move{ID: 17, DX: 0.6, DY: -0.25, Facing: 90},
		"Jump":        &Move{ID: 17, DX: 20, DZ: 1, Jump: true},
		"Talk":        &Talk{ID: 17, Text: "hi"},
		"Cast":        &Cast{ID: 4, Spell: "fire", Target: 17},
		"Change":      &Change{ID: 17, Speed: 3, Properties: `{"hp":null}`},
		"Emit":        &Emit{ID: 17, Name: "hit", Data: "3"},
		"Notice":      &Notice{Number: 7, Name: "xp", Data: "50"},
		"NoticeGap":   &NoticeGap{Through: 6},
		"Clock":       &Clock{Time: 5_000_000_000},
		"WallChange":  &WallChange{Runs: []WallRun{{Start: 80, Length: 1}}},
		"Altered":     &Altered{Runs: []WallRun{{Start: 80, Length: 1}}},
		"EVENT":       encoded(AppendPart(nil, PartEvent, AppendEvent(nil, &events.Event{Kind: events.KindTalk, Ref: 3, Generation: 1, Text: "hi"}))),
		"ENTER":       encoded(AppendPart(nil, PartEnter, nil)),
		"ACK":         encoded(AppendNumberPart(nil, PartAck, 300)),
		"PING":        encoded(AppendNumberPart(nil, PartPing, 7)),
		"REPLY":       encoded(AppendPart(nil, PartReply, (&Verdict{Ref: 6, Tick: 1000, Accepted: true, Reply: "40"}).Append(nil))),
		"PONG":        encoded(AppendNumberPart(nil, PartPong, 7)),
		"CLOSED":      &Closed{Reason: 3, Text: "bye"},
	}
	manual, err := os.ReadFile("../../../docs/protocol.md")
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

package events

import (
	"math"
	"strings"
	"testing"
)

func TestCheckNamesWhatIsWrong(t *testing.T) {
	game := func(args string) Event { return Event{Kind: KindGame, Name: "buy", Args: args} }
	for _, test := range []struct {
		event Event
		want  string // part of the error; empty for none
	}{
		{Event{Kind: KindWalk, Position: Position{X: -MaxCoordinate}}, ""},
		{Event{Kind: KindWalk, Position: Position{Z: MaxCoordinate + 1}}, "x, y and z"},
		{Event{Kind: KindWalk, Position: Position{Y: math.NaN()}}, "x, y and z"},
		{Event{Kind: KindWalk, Position: Position{Facing: math.Inf(1)}}, "must be numbers"},
		{Event{Kind: KindCast}, "spell is empty"},
		{Event{Kind: KindTalk, Text: strings.Repeat("😀", 500)}, ""},
		{Event{Kind: KindTalk, Text: strings.Repeat("a", MaxText+1)}, "the limit is 2000"},
		{Event{Kind: KindTalk, Text: "\xff"}, "not UTF-8"},
		{Event{Kind: KindGame, Name: strings.Repeat("a", MaxName+1)}, "name has 65 bytes"},
		{game(""), ""},
		{game(` {"a":[1]}`), ""},
		{game("[]"), "JSON object"},
		{game("{"), "JSON object"},
		{game("{" + strings.Repeat(" ", MaxJSON) + "}"), "the limit is 30000"},
	} {
		if err := test.event.Check(); (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.event.Label(), err, test.want)
		}
	}
}

func TestBoundsExcludeTheirRightAndBottomEdges(t *testing.T) {
	b := Bounds{MinX: -2, MinY: 1, Width: 4, Height: 2}
	if !b.Contains(-2, 1) || !b.Contains(1.999, 2.999) || b.Contains(2, 1) || b.Contains(0, 3) || b.Contains(math.NaN(), 1) {
		t.Error("an edge is on the wrong side")
	}
}

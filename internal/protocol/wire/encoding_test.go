package wire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire/fixed"
)

// event has the methods that the other messages have.
type event events.Event

func (e *event) Append(dst []byte) []byte   { return AppendEvent(dst, (*events.Event)(e)) }
func (e *event) Parse(message []byte) error { return ParseEvent(message, (*events.Event)(e)) }

type encoder interface{ Append([]byte) []byte }

type message interface {
	encoder
	Parse([]byte) error
}

type record interface {
	encoder
	Parse(Record) error
}

// decodeLike decodes data as the type of like.
func decodeLike(like encoder, data []byte) (encoder, error) {
	v := reflect.New(reflect.TypeOf(like).Elem()).Interface().(encoder)
	if m, ok := v.(message); ok {
		return v, m.Parse(data)
	}
	r, _, err := SplitRecord(data)
	if err != nil {
		return nil, err
	}
	return v, v.(record).Parse(r)
}

type vector struct {
	value encoder
	hex   string
}

func (v vector) bytes() []byte { return must(hex.DecodeString(strings.ReplaceAll(v.hex, " ", ""))) }

func vectors() []vector {
	at, atHex := events.Position{X: 1, Y: -0.001, Facing: 90}, " d00f 01 00 40 "
	ana, anaHex := events.Entity{ID: 4, Kind: "k", Name: "ana", Position: at, Speed: 6, Properties: "{}"}, " 04 016b 03616e61"+atHex+"e05d 027b7d "
	return []vector{
		{&event{Kind: events.KindWalk, Ref: 300, Generation: 2, Position: at, Stop: true}, "01 ac02 02" + atHex + "01"},
		{&event{Kind: events.KindCast, Ref: 1, Generation: 2, Name: "a", Target: 17}, "02 01 02 0161 11 00"},
		{&event{Kind: events.KindCast, Ref: 1, Generation: 2, Name: "a", AtPoint: true, Position: at}, "02 01 02 0161 00 01" + atHex},
		{&event{Kind: events.KindTalk, Ref: 1, Generation: 2, Text: "hé"}, "03 01 02 0368c3a9"},
		{&event{Kind: events.KindInteract, Ref: 1, Generation: 2, Target: 17}, "04 01 02 11"},
		{&event{Kind: events.KindAnswer, Ref: 1, Generation: 2, Prompt: 3, Choice: 4}, "05 01 02 03 04"},
		{&event{Kind: events.KindLogoff}, "06 00 00"},
		{&event{Kind: events.KindGame, Ref: 1, Generation: 2, Name: "buy", Args: "{}"}, "07 01 02 03627579 027b7d"},
		{&Verdict{Ref: 1, Tick: 2, Accepted: true, Reply: "7"}, "01 01 02 01 0137"},
		{&Verdict{Ref: 1, Tick: 2, Reason: "no", Detail: "a"}, "01 01 02 00 026e6f 0161"},
		{&Placement{Generation: 2, Cause: CauseTeleport, Zone: "z", Position: at, Speed: 6}, "02 02 03 017a" + atHex + "e05d"},
		{&Pace{Generation: 2, Speed: 6}, "03 02 e05d"},
		{&Tick{Number: 300}, "01 02 ac02"},
		{
			&Welcome{Self: ana, Generation: 2, Zone: "z", Bounds: events.Bounds{MinX: -1, Width: 3, Height: 4}, View: 1, TickRate: 20, Time: 5, Map: "m"},
			"02 1e" + anaHex + "02 017a 01000608 d00f 14 05 016d",
		},
		{&Walls{Runs: []WallRun{{2, 3}, {10, 1}}}, "03 05 02 0203 0501"},
		{&Enter{ana}, "05 11" + anaHex},
		{&Leave{ID: 4}, "06 01 04"},
		{&Move{ID: 4, DX: 1, DY: -0.001, Facing: 90}, "07 05 04 d00f 01 40"},
		{&Move{ID: 4, Stop: true}, "08 04 04 00 00 00"},
		{&Move{ID: 4, DZ: 1, Jump: true}, "09 06 04 00 00 00 d00f"},
		{&Talk{ID: 4, Text: "a"}, "0a 03 04 0161"},
		{&Talk{ID: 4, Text: strings.Repeat("a", 126)}, "0a 8001 04 7e" + strings.Repeat("61", 126)},
		{&Cast{ID: 4, Spell: "a", Target: 17}, "0b 05 04 0161 11 00"},
		{&Change{ID: 4, Speed: 6, Properties: "{}"}, "0c 06 04 e05d 027b7d"},
		{&Emit{ID: 4, Name: "a", Data: "7"}, "0d 05 04 0161 0137"},
		{&Notice{Number: 4, Name: "a", Data: "7"}, "0e 05 04 0161 0137"},
		{&NoticeGap{Through: 4}, "0f 01 04"},
	}
}

func TestEncodingsMatchTheirVectors(t *testing.T) {
	for _, v := range vectors() {
		if got := v.value.Append(nil); !bytes.Equal(got, v.bytes()) {
			t.Errorf("%+v is %x, want %s", v.value, got, v.hex)
		}
		if got, err := decodeLike(v.value, v.bytes()); err != nil || !reflect.DeepEqual(got, v.value) {
			t.Errorf("%s is %+v, %v", v.hex, got, err)
		}
	}
	if got := (SnapshotEnd{}).Append(nil); !bytes.Equal(got, []byte{4, 0}) {
		t.Errorf("the end of a snapshot is %x", got)
	}
}

func TestAnEncodingCutShortIsMalformed(t *testing.T) {
	for _, v := range vectors() {
		for n := range len(v.bytes()) {
			if _, err := decodeLike(v.value, v.bytes()[:n]); !errors.Is(err, ErrMalformed) {
				t.Errorf("%d bytes of %s: %v", n, v.hex, err)
			}
		}
	}
}

func TestAddedBytesAreIgnored(t *testing.T) {
	added := []byte{0, 0xff, 0xff} // a move must spell out its DZ before anything is added
	for _, v := range vectors() {
		grown := append(v.bytes(), added...)
		if _, ok := v.value.(record); ok {
			r, _, _ := SplitRecord(v.bytes())
			grown = appendString([]byte{byte(r.Kind)}, string(r.Body)+string(added))
		}
		if got, err := decodeLike(v.value, grown); err != nil || !reflect.DeepEqual(got, v.value) {
			t.Errorf("%x is %+v, %v", grown, got, err)
		}
	}
}

func TestUnknownKindsCanBeSkippedOrRejected(t *testing.T) {
	if r, rest, err := SplitRecord([]byte{200, 2, 9, 9, 6, 1, 4}); err != nil || r.Kind != 200 || !bytes.Equal(rest, []byte{6, 1, 4}) {
		t.Errorf("record: %v, %x, %v", r, rest, err)
	}
	var e event
	if err := e.Parse([]byte{200, 5, 6, 9, 9}); err != nil || e != (event{Kind: 200, Ref: 5, Generation: 6}) || (*events.Event)(&e).Label() != "kind 200" {
		t.Errorf("event: %+v, %v", e, err)
	}
	if new(Verdict).Parse([]byte{200, 1, 2, 1, 0}) == nil {
		t.Error("another kind of reply passed for a verdict")
	}
}

func TestNumbersOutOfRangeAreMalformed(t *testing.T) {
	for _, v := range []vector{{&Leave{}, "06 05 8080808010"}, {&Talk{}, "0a 0b 04 ffffffffffffffffff01"}, {&Walls{}, "03 02 8120"}} {
		if _, err := decodeLike(v.value, v.bytes()); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: %v", v.hex, err)
		}
	}
}

func drawPosition(t *rapid.T) events.Position {
	coordinate := rapid.Float64Range(-events.MaxCoordinate, events.MaxCoordinate)
	return events.Position{
		X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y"), Z: coordinate.Draw(t, "z"), Facing: rapid.Float64Range(-1e9, 1e9).Draw(t, "facing"),
	}.Rounded()
}

func TestEveryValueSurvivesARoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := func() uint32 { return rapid.Uint32().Draw(t, "number") }
		id := func() events.EntityID { return events.EntityID(n()) }
		yes := func() bool { return rapid.Bool().Draw(t, "flag") }
		s := func() string {
			return strings.Repeat(rapid.StringN(0, 8, 8).Draw(t, "text"), rapid.IntRange(0, 3000).Draw(t, "times"))
		}
		p, speed := drawPosition(t), fixed.Units(rapid.Int32Min(0).Draw(t, "speed"))
		entity := events.Entity{ID: id(), Kind: s(), Name: s(), Position: p, Speed: speed, Properties: s()}
		bounds := events.Bounds{MinX: int(int32(n())), MinY: int(int32(n())), Width: int(n() >> 1), Height: int(n() >> 1)}
		var walls Walls
		for end, i := uint32(0), n()%20; i > 0; i-- {
			run := WallRun{end + n()>>8, n() >> 8}
			walls.Runs, end = append(walls.Runs, run), run.Start+run.Length
		}
		for _, want := range []encoder{
			&event{Kind: events.KindWalk, Ref: n(), Generation: n(), Position: p, Stop: yes()},
			&event{Kind: events.KindCast, Name: s(), Target: id()}, &event{Kind: events.KindCast, Name: s(), AtPoint: true, Position: p},
			&event{Kind: events.KindTalk, Text: s()}, &event{Kind: events.KindInteract, Target: id()},
			&event{Kind: events.KindAnswer, Prompt: n(), Choice: n()}, &event{Kind: events.KindGame, Name: s(), Args: s()},
			&Verdict{Ref: n(), Tick: n(), Accepted: true, Reply: s()}, &Verdict{Reason: s(), Detail: s()},
			&Placement{n(), Cause(n()), s(), p, speed}, &Pace{n(), speed}, &Tick{n()}, &walls, &WallChange{n()%2 == 0, walls.Runs}, &Enter{entity}, &Leave{id()},
			&Welcome{entity, n(), s(), bounds, speed, n(), uint64(n()) << 20, s()},
			&Move{id(), p.X, p.Y, p.Z, p.Facing, yes(), false}, &Move{ID: id(), Jump: true}, &Change{id(), speed, s()},
			&Talk{id(), s()}, &Cast{id(), s(), id(), false, events.Position{}}, &Cast{id(), s(), 0, true, p},
			&Emit{id(), s(), s()}, &Notice{n(), s(), s()}, &NoticeGap{n()},
		} {
			data, kept := bytes.CutPrefix(want.Append([]byte("before")), []byte("before"))
			got, err := decodeLike(want, data)
			if clear(data); !kept || err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, %v; want %+v", got, err, want)
			}
		}
	})
}

func TestMovesAddUpToTheExactPosition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var seen, last events.Position
		for range 20 {
			to := drawPosition(t)
			sent := Move{DX: to.X - last.X, DY: to.Y - last.Y, DZ: to.Z - last.Z, Facing: to.Facing}
			if seen, last = must(decodeLike(&sent, sent.Append(nil))).(*Move).Apply(seen), to; seen != to {
				t.Fatalf("seen at %v, but at %v", seen, to)
			}
		}
	})
}

func TestATypicalMoveIsAtMost10Bytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := rapid.Float64Range(-8, 8) // over a second's walk
		m := Move{ID: events.EntityID(rapid.IntRange(1, 2_000_000).Draw(t, "id")), DX: step.Draw(t, "dx"), DY: step.Draw(t, "dy"), Facing: 359}
		if size := len(m.Append(nil)); size > 10 {
			t.Fatalf("%+v takes %d bytes", m, size)
		}
	})
}

// fuzzDecoders holds that whatever decodes, encodes to something that decodes the same.
func fuzzDecoders(f *testing.F, kinds ...encoder) {
	for _, v := range vectors() {
		if slices.ContainsFunc(kinds, func(k encoder) bool { return reflect.TypeOf(k) == reflect.TypeOf(v.value) }) {
			f.Add(v.bytes())
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, kind := range kinds {
			first, err := decodeLike(kind, data)
			if err != nil {
				continue
			}
			if e, ok := first.(*event); ok && (*events.Event)(e).Check() == nil && (*events.Event)(e).Label() == "" {
				t.Fatalf("%+v passes without a name", e)
			}
			if second, err := decodeLike(kind, first.Append(nil)); err != nil || !reflect.DeepEqual(first, second) {
				t.Fatalf("%+v became %+v, %v", first, second, err)
			}
		}
	})
}

func FuzzEvent(f *testing.F) { fuzzDecoders(f, &event{}) }

func FuzzReply(f *testing.F) { fuzzDecoders(f, &Verdict{}, &Placement{}, &Pace{}) }

func FuzzClosed(f *testing.F) {
	f.Add((&Closed{Reason: 3, Text: "bye"}).Append(nil))
	fuzzDecoders(f, &Closed{})
}

func FuzzRecord(f *testing.F) {
	fuzzDecoders(f, &Tick{}, &Welcome{}, &Walls{}, &Enter{}, &Leave{}, &Move{}, &Talk{}, &Cast{}, &Change{}, &Emit{}, &Notice{}, &NoticeGap{}, &Clock{}, &WallChange{})
}

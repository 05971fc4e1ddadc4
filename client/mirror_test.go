package client

import (
	"reflect"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

const tickLength = 50 * time.Millisecond

type record interface{ Append([]byte) []byte }

// stage feeds a mirror by hand. Tick 0 arrives at its start.
type stage struct {
	*mirror
	t          testing.TB
	start, now time.Time
}

func entity(id EntityID, name string, x float64) Entity {
	return Entity{ID: id, Kind: events.PlayerKind, Name: name, Position: Position{X: x, Y: 5}, Speed: 6}
}

var ana, bo = entity(1, "ana", 5), entity(2, "bo", 10)

// newStage has ana in town, seeing bo, with those happenings taken.
func newStage(t testing.TB, delay time.Duration) *stage {
	start := time.Unix(1000, 0)
	s := &stage{mirror: newMirror(delay, false, false), t: t, start: start, now: start}
	s.show(0, "town", 1, ana, bo)
	s.expect(Welcome{Self: ana, Zone: "town", Bounds: events.Bounds{Width: 100, Height: 100}}, Enter{bo})
	return s
}

func (s *stage) at(d time.Duration) *stage {
	s.now = s.start.Add(d)
	return s
}

func (s *stage) frame(tick uint32, records ...record) {
	s.t.Helper()
	data := (&wire.Tick{Number: tick}).Append(nil)
	for _, r := range records {
		data = r.Append(data)
	}
	if err := s.readFrame(s.now, data); err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) show(tick uint32, zone string, generation uint32, self Entity, others ...Entity) {
	records := []record{&wire.Welcome{
		Self: self, Generation: generation, Zone: zone, Bounds: events.Bounds{Width: 100, Height: 100},
		TickRate: 20, Time: 5_000_000 + uint64(tick)*50,
	}}
	for _, e := range others {
		records = append(records, &wire.Enter{Entity: e})
	}
	s.frame(tick, append(records, wire.SnapshotEnd{})...)
}

func (s *stage) take() (all []Happening) {
	s.playout.advance(s.now)
	for h, ok := s.playout.queue.pop(); ok; h, ok = s.playout.queue.pop() {
		all = append(all, h)
	}
	return all
}

func (s *stage) expect(want ...Happening) {
	s.t.Helper()
	if got := s.take(); !reflect.DeepEqual(got, want) {
		s.t.Fatalf("happenings:\n got %+v\nwant %+v", got, want)
	}
}

func TestHappeningsComeInTickOrderAtTheDelayHoweverLateTheyArrive(t *testing.T) {
	s := newStage(t, defaultPlayoutDelay)
	s.at(tickLength+90*time.Millisecond).frame(1, &wire.Talk{ID: 2, Text: "bye"}, &wire.Leave{ID: 2})
	s.at(tickLength + defaultPlayoutDelay - 1).expect()
	if len(s.newest()) != 0 || len(s.drawn(s.now).Entities) != 1 {
		t.Error("bo should be gone from the newest state only")
	}
	s.at(tickLength+defaultPlayoutDelay).expect(Talk{ID: 2, Name: "bo", Text: "bye"}, Leave{ID: 2, Name: "bo"})
}

func TestASnapshotOfTheSameZoneGivesOnlyDifferences(t *testing.T) {
	s := newStage(t, 0)
	cy, di, ed := entity(3, "cy", 1), entity(4, "di", 2), entity(5, "ed", 3)
	bo := bo
	s.frame(1, &wire.Enter{Entity: cy}, &wire.Enter{Entity: di}, &wire.Change{ID: 2, Speed: 6, Properties: `{"hp":3,"hat":"<red>","mood":1}`})
	s.take()
	bo.Position.X, bo.Properties = 50, `{"hat":"<red>","hp":2}`
	s.show(9, "town", 1, ana, bo, di, ed)
	s.expect(Leave{ID: 3, Name: "cy"}, Move{ID: 2, Name: "bo", Position: bo.Position, Jump: true},
		Change{Entity: bo, Changed: `{"hp":2,"mood":null}`}, Enter{ed})
	if want := []Entity{bo, di, ed}; !reflect.DeepEqual(s.newest(), want) || !reflect.DeepEqual(s.drawn(s.now).Entities, want) {
		t.Errorf("newest %+v, drawn %+v", s.newest(), s.drawn(s.now))
	}
}

func TestASnapshotOfTheSameGenerationDoesNotPullAWalkerBack(t *testing.T) {
	s := newStage(t, 0)
	s.avatar.stepSent(s.now, 1, Position{X: 5.5, Y: 5})
	s.show(9, "town", 1, ana, bo)
	if s.expect(); s.avatar.predicted().X != 5.5 {
		t.Errorf("the player is at %v", s.avatar.predicted())
	}
}

func TestATeleportIsToldOnceWhicheverOfPlacementAndSnapshotIsFirst(t *testing.T) {
	for _, placementFirst := range []bool{true, false} {
		s, moved := newStage(t, 0), entity(1, "ana", 70)
		teleport := wire.Placement{Generation: 2, Cause: wire.CauseTeleport, Zone: "town", Position: moved.Position, Speed: 6}
		if placementFirst {
			s.onPlacement(s.now, teleport)
			s.show(1, "town", 1, ana, bo)
		}
		s.show(2, "town", 2, moved, bo)
		s.onPlacement(s.now, teleport)
		if s.expect(Placed{Position: moved.Position}); s.drawnSelf(s.now) != moved {
			t.Errorf("the player is %+v", s.drawnSelf(s.now))
		}
	}
}

func TestPlacementsInANewZoneWaitForItsSnapshot(t *testing.T) {
	s := newStage(t, 0)
	s.onPlacement(s.now, wire.Placement{Generation: 2, Cause: wire.CauseEntry, Zone: "cave", Position: Position{X: 1}, Speed: 6})
	s.onPlacement(s.now, wire.Placement{Generation: 3, Cause: wire.CauseTeleport, Zone: "cave", Position: Position{X: 9}, Speed: 6})
	s.onPace(s.now, wire.Pace{Generation: 3, Speed: 2})
	if s.expect(); s.avatar.Entity != ana || s.avatar.generation != 1 {
		t.Fatalf("before the snapshot, the player is %+v", s.avatar.Entity)
	}
	s.show(1, "cave", 2, entity(7, "ana", 1))
	if a := s.avatar; a.ID != 7 || a.generation != 3 || a.Position.X != 9 || a.Speed != 2 || len(s.drawn(s.now).Entities) != 0 {
		t.Errorf("after it, %+v", a)
	}
	if _, ok := s.take()[0].(Welcome); !ok {
		t.Error("travel gave no welcome")
	}
}

func TestAStepRejectedWithoutAPlacementFallsBackToTheConfirmedPosition(t *testing.T) {
	s := newStage(t, 0)
	a := &s.avatar
	for ref := range uint32(3) {
		a.stepSent(s.now, ref+1, Position{X: 6 + float64(ref), Y: 5})
	}
	for _, c := range []struct {
		verdict wire.Verdict
		x       float64
	}{
		{wire.Verdict{Ref: 2, Reason: events.ReasonBusy}, 6}, // it overtook the first verdict
		{wire.Verdict{Ref: 1, Accepted: true}, 6},
		{wire.Verdict{Ref: 3, Accepted: true}, 8},
	} {
		a.judge(s.now, &c.verdict)
		if s.now = s.now.Add(time.Second); a.predicted().X != c.x || s.drawnSelf(s.now).Position.X != c.x {
			t.Errorf("after %+v the player is at %v, drawn at %v", c.verdict, a.predicted(), s.drawnSelf(s.now).Position)
		}
	}
}

func TestNoticesComeOnceAndInOrderOrAGapIsTold(t *testing.T) {
	s := newStage(t, 0)
	s.frame(1, &wire.Notice{Number: 1, Name: "a"}, &wire.Notice{Number: 1, Name: "a"}, &wire.NoticeGap{Through: 4},
		&wire.Notice{Number: 5, Name: wire.NoticePrompt, Data: `{"id":8,"text":"Well?"}`})
	if s.playout.prompt == nil {
		t.Error("no prompt is open")
	}
	s.frame(2, &wire.NoticeGap{Through: 3}, &wire.Notice{Number: 7, Name: wire.NoticePromptEnd, Data: `{"id":8}`})
	s.expect(Notice{Name: "a"}, Gap{Notices: 3}, Prompt{ID: 8, Text: "Well?"}, Gap{Notices: 1}, PromptEnd{ID: 8})
	if s.playout.prompt != nil {
		t.Error("the prompt is still open")
	}
}

func FuzzNoFrameBreaksTheMirror(f *testing.F) {
	var seed []byte
	for _, r := range []record{
		&wire.Move{ID: 2, DX: 1}, &wire.Change{ID: 2, Properties: `{"a":1}`}, &wire.Notice{Number: 1, Name: wire.NoticePrompt, Data: "{}"},
		&wire.Welcome{Self: ana, Zone: "town", Bounds: events.Bounds{Width: 4, Height: 4}}, &wire.Walls{Runs: []wire.WallRun{{Length: 2}}},
		&wire.Enter{Entity: bo}, wire.SnapshotEnd{}, &wire.Leave{ID: 2},
	} {
		seed = r.Append(seed)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		s := newStage(t, defaultPlayoutDelay)
		_ = s.readFrame(s.now, data)
		s.at(time.Minute).take()
		if drawn := s.drawn(s.now).Entities; !reflect.DeepEqual(drawn, s.newest()) {
			t.Errorf("drawn %+v, newest %+v", drawn, s.newest())
		}
	})
}

func TestAStepOfTheServersClockMovesServerTimeButNotThePlayout(t *testing.T) {
	s := newStage(t, 4*tickLength)
	for i, unixMillis := range []int64{9_000_000_000, 1000} {
		tick := uint32(20 * (i + 1))
		began := time.Duration(tick) * tickLength
		s.at(began+tickLength).frame(tick, &wire.Clock{Time: uint64(unixMillis)}, &wire.Talk{ID: bo.ID, Text: "hi"})
		if got := s.clock.server(s.now, 0).UnixMilli(); got != unixMillis+tickLength.Milliseconds() {
			t.Errorf("a tick after %d, the time is %d", unixMillis, got)
		}
		s.at(began + 4*tickLength - 1).expect()
		s.at(began + 4*tickLength).expect(Talk{ID: bo.ID, Name: "bo", Text: "hi"})
	}
}

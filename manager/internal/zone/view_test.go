package zone

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/manager/internal/layout"
)

func TestEveryViewEqualsWhatIsInSightWhateverHappens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := newFixture(t, layout.Open())
		spread := rapid.SampledFrom([]int{8_000, 20_000, 45_000}).Draw(t, "spread")
		coordinate := rapid.Map(rapid.IntRange(-spread, spread), func(n int) float64 { return float64(n) / 1000 })
		somewhere := func() events.Position { return events.Position{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y")} }
		f.join(0, 0)
		anyone := func() *Entity {
			return f.entities[rapid.SampledFrom(slices.Sorted(maps.Keys(f.entities))).Draw(t, "id")]
		}
		change := func() error {
			switch e := anyone(); rapid.IntRange(0, 8).Draw(t, "change") {
			case 0, 1:
				_, err := f.Spawn("rat", "Rat", somewhere(), 3)
				return err
			case 2:
				return e.Teleport(somewhere())
			case 3:
				return e.Hide(!e.hidden)
			case 4:
				return e.Show(rapid.SampledFrom([]string{"a", "b"}).Draw(t, "key"), rapid.SampledFrom([]string{"", "1", "2"}).Draw(t, "value"))
			case 5:
				return e.SetSpeed(float64(rapid.IntRange(1, 9).Draw(t, "speed")))
			case 6:
				return e.SayTo(nil, "hello")
			case 7:
				return e.Rename(fmt.Sprint("Rat ", f.tick()))
			default:
				if e.Player != nil {
					return nil
				}
				return e.Despawn()
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"join": func(*rapid.T) { at := somewhere(); f.join(at.X, at.Y) },
			"leave": func(*rapid.T) {
				if p := anyone().Player; p != nil && len(f.players) > 1 {
					f.Leave(p.session)
				}
			},
			"resync": func(*rapid.T) { f.Resync(f.players[0].session) },
			"step": func(*rapid.T) {
				p, d := rapid.SampledFrom(f.players).Draw(t, "walker"), somewhere()
				f.clients[p.session.ID].step(p.position.X+d.X/15, p.position.Y+d.Y/15)
			},
			"script": func(*rapid.T) {
				f.Atomically("test", func() error {
					err := cmp.Or(change(), change(), change())
					if rapid.IntRange(0, 3).Draw(t, "undo") == 0 {
						return errors.New("undone")
					}
					return err
				})
			},
			"tick": func(*rapid.T) {
				f.pass(TickInterval)
				for _, p := range f.players {
					got, want := maps.Clone(f.clients[p.session.ID].entities), map[events.EntityID]events.Entity{}
					for id, e := range f.entities {
						if e == &p.Entity || !e.hidden && e.position.Distance(p.position) <= 24 {
							want[id] = e.describe()
						}
					}
					self := got[p.ID]
					self.Position = p.position // own moves are not echoed
					if got[p.ID] = self; !reflect.DeepEqual(got, want) {
						t.Fatalf("player %d has\n%+v\nwant\n%+v", p.ID, got, want)
					}
				}
			},
		})
	})
}

func TestTalkIsHeardInOrderAndOnlyWhereItWasSaid(t *testing.T) {
	f := newFixture(t, layout.Open())
	a, b, far := f.join(-1, -1), f.join(1, 1), f.join(100, 0)
	f.pass(TickInterval)
	f.must(func() error {
		return cmp.Or(b.SayTo(nil, "one"), a.SayTo(nil, "two"), b.SayTo(nil, "three"), b.Teleport(events.Position{X: 101}), b.SayTo(nil, "away"),
			a.Hide(true), a.SayTo(nil, "unseen"))
	})
	f.pass(TickInterval)
	for c, want := range map[*client][]string{
		a: {"one", "two", "three", "unseen"}, b: {"one", "two", "three", "away"}, far: {"away"},
	} {
		if !slices.Equal(c.heard, want) {
			t.Errorf("player %d heard %q, want %q", c.ID, c.heard, want)
		}
	}
}

func TestTheLastStepOfOneWhoLeavesIsSeen(t *testing.T) {
	f := newFixture(t, layout.Open())
	walker, viewer := f.join(0, 0), f.join(1, 1)
	f.pass(TickInterval)
	walker.step(0.5, 0)
	f.Leave(walker.session)
	f.pass(TickInterval)
	if len(viewer.left) != 1 || viewer.left[0].Position.X != 0.5 {
		t.Errorf("saw these leave: %+v", viewer.left)
	}
}

func TestAPlayerWithNothingToHearGetsNoView(t *testing.T) {
	f := newFixture(t, layout.Open())
	walker, far := f.join(0, 0), f.join(24.001, 0)
	f.pass(TickInterval)
	walker.step(-0.5, 0)
	f.pass(10 * TickInterval)
	if walker.views != 1 || far.views != 1 {
		t.Errorf("%d and %d views, want only the two snapshots", walker.views, far.views)
	}
}

func crowd(f *fixture, n int) (step func()) {
	var players []*client
	for i := range n {
		players = append(players, f.join(float64(i%10), float64(i/10%10)))
	}
	f.pass(TickInterval)
	in, sign := link.Input{Event: events.Event{Kind: events.KindWalk, Ref: 1, Generation: 1}}, 1.0
	return func() {
		sign = -sign
		for _, c := range players {
			in.Event.Position = events.Position{X: c.position.X + sign*0.3, Y: c.position.Y - sign*0.01}.Rounded()
			f.Event(c.session, &in, 1)
		}
		f.SetTime(f.now.Add(TickInterval))
		f.saving.last = f.now
		f.Tick()
	}
}

func TestAMoveCostsAViewerAtMostTenBytes(t *testing.T) {
	f := newFixture(t, layout.Open())
	f.lastID = maxEntityID - 100 // the longest ids
	step := crowd(f, 50)
	viewer := f.clients[1]
	viewer.bytes = 0
	step()
	if moves := viewer.bytes - 3; moves > 49*10 || moves < 49*6 { // less the tick's record
		t.Errorf("49 moves took %d bytes", moves)
	}
}

func TestStepsAndTheFanOutAllocateNothing(t *testing.T) {
	f := newFixture(t, layout.Open())
	step := crowd(f, 50)
	f.mute = true
	step()
	if n := testing.AllocsPerRun(50, step); n != 0 {
		t.Errorf("%v allocations a tick", n)
	}
}

// BenchmarkTickOfAThinnedCrowd has 2,000 players in one view, half of whom step in each tick.
func BenchmarkTickOfAThinnedCrowd(b *testing.B) {
	h := newHerd(b, 1, 0, 12)
	h.mute = true
	for range 2000 {
		at := h.somewhere()
		h.join(at.X, at.Y).position.Facing = at.Facing
	}
	for tick := 0; b.Loop(); tick++ {
		for i := tick % 2; i < len(h.players); i += 2 {
			h.walk(&h.players[i].Entity)
		}
		h.pass(TickInterval)
	}
}

func BenchmarkTickOfACrowd(b *testing.B) {
	for _, n := range []int{50, 500, 2000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f := newFixture(b, layout.Open())
			step := crowd(f, n)
			for f.mute = true; b.Loop(); {
				step()
			}
		})
	}
}

package zone

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/layout"
)

// herd is NPCs that roam a square, with where each was at the latest ticks.
type herd struct {
	*fixture
	random  *rand.Rand
	npcs    []*Entity
	side    float64
	history map[events.EntityID][]events.Position // newest first
}

func newHerd(t failer, seed uint64, npcs int, side float64) *herd {
	h := &herd{fixture: newFixture(t, layout.Open()), random: rand.New(rand.NewPCG(seed, 0)), side: side, history: map[events.EntityID][]events.Position{}}
	for range npcs {
		h.add()
	}
	return h
}

func (h *herd) somewhere() events.Position {
	return events.Position{X: h.random.Float64() * h.side, Y: h.random.Float64() * h.side, Facing: h.random.Float64() * 360}.Rounded()
}

func (h *herd) add() {
	h.must(func() error {
		e, err := h.Spawn("rat", "Rat", h.somewhere(), 6)
		h.npcs = append(h.npcs, e)
		return err
	})
}

// walk takes a step of 6 units a second, and turns at the edge.
func (h *herd) walk(e *Entity) {
	to := e.position
	sin, cos := math.Sincos(to.Facing * math.Pi / 180)
	if to.X, to.Y = to.X+0.3*cos, to.Y+0.3*sin; min(to.X, to.Y) < 0 || max(to.X, to.Y) > h.side {
		to = e.position
		to.Facing = math.Mod(to.Facing+110, 360)
	}
	e.news.stopped = false
	e.moveTo(to.Rounded())
}

func (h *herd) stop(e *Entity) {
	e.news.stopped = true
	h.touch(e)
}

func (h *herd) tickAndRemember() {
	h.pass(TickInterval)
	for id, e := range h.entities {
		h.history[id] = slices.Insert(h.history[id][:min(len(h.history[id]), beatTicks-1)], 0, e.position)
	}
}

// age is how many ticks old a client's position of an entity is. It fails past a beat's period.
func (h *herd) age(c *client, e *Entity) int {
	age := slices.Index(h.history[e.ID], c.entities[e.ID].Position)
	if age < 0 {
		h.t.Fatalf("player %d has entity %d at %v, which is none of %v", c.ID, e.ID, c.entities[e.ID].Position, h.history[e.ID])
	}
	return age
}

func TestAThinnedViewHasAllButRecentStepsWhateverHappens(t *testing.T) {
	for seed := range uint64(12) {
		h := newHerd(t, seed, 120, []float64{12, 40, 70}[seed%3])
		var viewers []*client
		for range 4 {
			at := h.somewhere()
			viewers = append(viewers, h.join(at.X, at.Y))
		}
		standing, behind := map[*Entity]bool{}, 0
		for tick := range 300 {
			viewer, e := viewers[h.random.IntN(len(viewers))], h.npcs[h.random.IntN(len(h.npcs))]
			switch h.random.IntN(12) {
			case 0:
				viewer.session.Carries.Store([]uint32{0, 1000, 8000}[h.random.IntN(3)])
			case 1:
				h.Resync(viewer.session)
			case 2:
				h.add()
			case 3:
				h.npcs = slices.DeleteFunc(h.npcs, func(other *Entity) bool { return other == e })
				h.must(e.Despawn)
			case 4, 5:
				h.must(func() error { return e.Hide(!e.hidden) })
			case 6:
				h.must(func() error { return cmp.Or(e.SayTo(nil, "hello"), e.Rename(fmt.Sprint("Rat ", tick))) })
			case 7:
				h.must(func() error { return e.Show("hp", fmt.Sprint(tick)) })
			case 8:
				h.must(func() error { return e.Teleport(h.somewhere()) })
			default:
				viewer.step(viewer.position.X+h.random.Float64()-0.5, viewer.position.Y+h.random.Float64()-0.5)
			}
			for _, e := range h.npcs {
				if h.random.IntN(15) == 0 {
					if standing[e] = !standing[e]; standing[e] {
						h.stop(e)
					}
				}
				if !standing[e] {
					h.walk(e)
				}
			}
			h.tickAndRemember()
			for _, c := range viewers {
				behind += h.checkView(c)
			}
		}
		for _, e := range h.npcs {
			if !standing[e] {
				h.stop(e)
			}
		}
		for range beatTicks {
			h.tickAndRemember()
		}
		for _, c := range viewers {
			if n := h.checkView(c); n > 0 || behind == 0 {
				t.Errorf("seed %d: %d positions are still behind, and %d ever were", seed, n, behind)
			}
		}
		if h.pass(2 * beatTicks * TickInterval); h.frame.thinned+len(h.frame.trails) > 0 {
			t.Errorf("seed %d: at rest, %d views are thinned and %d trails are kept", seed, h.frame.thinned, len(h.frame.trails))
		}
	}
}

// checkView compares all but positions with the truth, and counts the positions that are behind.
func (h *herd) checkView(c *client) (behind int) {
	seen := 1
	for _, e := range h.entities {
		if e == &c.Entity || !c.Sees(e) {
			continue
		}
		got, want := c.entities[e.ID], e.describe()
		if got.Position = want.Position; got != want {
			h.t.Fatalf("player %d has %+v, not %+v", c.ID, got, want)
		}
		seen, behind = seen+1, behind+min(h.age(c, e), 1)
	}
	if len(c.entities) != seen {
		h.t.Fatalf("player %d knows %d entities, and sees %d", c.ID, len(c.entities), seen)
	}
	return behind
}

func TestABigCrowdKeepsToTheBudgetAndTheNearestKeepTheirRate(t *testing.T) {
	for _, c := range []struct{ npcs, carries, budget int }{{2000, 0, DefaultFeedBudget}, {500, 24_000, 24_000}} {
		h := newHerd(t, 1, c.npcs, 16)
		viewer := h.join(8, 8)
		viewer.session.Carries.Store(uint32(c.carries))
		for tick := range 6 * TickRate {
			for _, e := range h.npcs {
				h.walk(e)
			}
			if h.tickAndRemember(); tick == TickRate-1 {
				viewer.bytes = 0
			}
			h.checkView(viewer)
			nearest, _ := h.Nearby(viewer.position, 24, Filter{Kind: "rat"})
			if i := slices.IndexFunc(nearest[:50], func(e *Entity) bool { return h.age(viewer, e) > 0 }); i >= 0 && tick >= TickRate {
				t.Fatalf("among %d, at tick %d, the one in place %d is behind", c.npcs, tick, i)
			}
		}
		if rate := viewer.bytes / 5; rate > c.budget*101/100 || rate < c.budget*9/10 {
			t.Errorf("among %d, a budget of %d gave %d bytes a second", c.npcs, c.budget, rate)
		}
		for _, e := range h.npcs {
			h.stop(e)
		}
		if h.pass(beatTicks * TickInterval); slices.Contains(slices.Collect(maps.Values(viewer.walking)), true) {
			t.Error("one who stopped is still shown walking")
		}
	}
}

func TestAViewUnderItsBudgetIsNotThinnedBesideOneThatIs(t *testing.T) {
	h := newHerd(t, 1, 250, 16)
	wide, thin, behind := h.join(8, 8), h.join(8, 8), 0
	thin.session.Carries.Store(8000)
	for range 3 * TickRate {
		for _, e := range h.npcs {
			h.walk(e)
		}
		if h.tickAndRemember(); h.checkView(wide) > 0 {
			t.Fatal("the wide link's view is behind")
		}
		behind += h.checkView(thin)
	}
	if behind == 0 {
		t.Error("the thin link's view never was")
	}
}

func TestACrowdOnOneSpotKeepsNearTheBudget(t *testing.T) {
	h := newHerd(t, 1, 2000, 0.01)
	viewer := h.join(0, 0)
	for tick := range 3 * TickRate {
		for _, e := range h.npcs {
			h.walk(e)
		}
		if h.tickAndRemember(); tick == TickRate-1 {
			viewer.bytes = 0
		}
	}
	if h.checkView(viewer); viewer.bytes/2 > DefaultFeedBudget*11/10 {
		t.Errorf("%d bytes a second", viewer.bytes/2)
	}
}

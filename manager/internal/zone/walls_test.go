package zone

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/walls"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// rubble is a square map with a wall on one tile in so many, and none at 0, 0.
func rubble(side, oneIn int) *layout.Layout {
	g, luck := walls.New(0, 0, side, side), rand.New(rand.NewPCG(1, 1))
	for i := 1 + luck.IntN(oneIn); i < side*side; i += 1 + luck.IntN(2*oneIn-1) {
		g.SetRun(i, 1)
	}
	return layout.FromMap("rubble", "", &tiled.Map{Width: side, Height: side, Walls: g, Objects: []tiled.Object{{Class: layout.Spawn, X: 0.5, Y: 0.5}}})
}

func (f *fixture) block(blocked bool, tiles ...Tile) {
	f.must(func() error {
		_, err := f.Block(tiles, blocked)
		return err
	})
}

// wander keeps an NPC walking to the places that a function gives.
func (f *fixture) wander(at events.Position, next func() events.Position) (npc *Entity) {
	f.must(func() (err error) {
		if npc, err = f.Spawn("rat", "Rat", at, 8); err == nil {
			_, err = f.Start(TaskConfig{Owner: npc, Body: func() Body {
				return bodyFunc(func() (bool, error) { return false, npc.WalkTo(next()) })
			}})
		}
		return err
	})
	return npc
}

func TestClientsAndWalkersFollowWallsThatChangeAndTheMapStaysAsItIs(t *testing.T) {
	const side, band = 300, layout.BandTiles / 300 // the tiles that change lie across the edge of two bands
	shared, original := rubble(side, 9), rubble(side, 9)
	rapid.Check(t, func(t *rapid.T) {
		f, want := newFixture(t, shared), shared.Walls.Fork()
		tile := func() Tile {
			return Tile{rapid.IntRange(132, 140).Draw(t, "x"), rapid.IntRange(band-4, band+4).Draw(t, "y")}
		}
		free := func() events.Position { return f.besideBlocks(tile().centre()) }
		c := f.join(0.5, 0.5)
		var got, altered *walls.Grid
		c.outlet.gateway = &tap{testGateway{f}, func(c *client, r wire.Record) {
			var change wire.WallChange
			switch r.Kind {
			case wire.RecordWelcome:
				got, altered = walls.New(0, 0, side, side), shared.Walls.Fork()
			case wire.RecordWalls, wire.RecordAltered:
				var all wire.Walls
				c.check(all.Parse(r))
				change = wire.WallChange{Blocked: true, Runs: all.Runs}
			case wire.RecordWallChange:
				c.check(change.Parse(r))
			default:
			}
			for _, run := range change.Runs {
				if r.Kind != wire.RecordAltered {
					got.PutRun(int(run.Start), int(run.Length), change.Blocked)
				}
				for i := int(run.Start); r.Kind != wire.RecordWalls && i < int(run.Start+run.Length); i++ {
					altered.Put(i%side, i/side, !altered.Wall(i%side, i/side))
				}
			}
		}}
		f.must(func() error { return c.Teleport(free()) })
		all := []*Entity{&c.Entity, f.wander(free(), free), f.wander(free(), free)}
		for range 40 {
			before := want.Fork()
			want = want.Fork()
			f.Atomically("test", func() error {
				for range rapid.IntRange(0, 3).Draw(t, "changes") {
					at, blocked := tile(), rapid.Bool().Draw(t, "blocked")
					want.Put(at.X, at.Y, blocked)
					if _, err := f.Block([]Tile{at}, blocked); err != nil {
						t.Fatal(err)
					}
				}
				if pick(t, false, false, false, true) {
					want = before
					return errors.New("undone")
				}
				if pick(t, false, false, false, true) {
					return pick(t, all...).Push(tile().centre(), 200*time.Millisecond)
				}
				return nil
			})
			if pick(t, false, false, false, true) {
				f.Resync(c.session)
			}
			from := []events.Position{all[0].position, all[1].position, all[2].position}
			f.pass(TickInterval)
			if !got.Equal(want) || !altered.Equal(want) {
				t.Fatalf("the client has the walls: %v; and knows how they differ from the map's: %v", got.Equal(want), altered.Equal(want))
			}
			for i, e := range all {
				if crosses(want, from[i], e.position) {
					t.Fatalf("entity %d went through a wall from %v to %v", e.ID, from[i], e.position)
				}
			}
		}
	})
	if !shared.Walls.Equal(original.Walls) || !slices.EqualFunc(shared.WallRecords(), original.WallRecords(), slices.Equal) {
		t.Error("the map has changed")
	}
}

// crosses reports whether a move ends in a wall, or goes deeper into one than the rounding of a corner does.
func crosses(g *walls.Grid, from, to events.Position) bool {
	const depth = 0.15
	for i := range 20 {
		p := between(from, to, float64(i)/20)
		if g.At(p.X-depth, p.Y-depth) && g.At(p.X+depth, p.Y-depth) && g.At(p.X-depth, p.Y+depth) && g.At(p.X+depth, p.Y+depth) {
			return true
		}
	}
	return g.At(to.X, to.Y)
}

func TestABlockThatLeavesSomeoneNoRoomChangesNothing(t *testing.T) {
	f := newFixture(t, layout.FromMap("cell", "", &tiled.Map{Width: 2, Height: 1}))
	c := f.join(0.5, 0.5)
	f.Atomically("test", func() error {
		if _, err := f.Block([]Tile{{0, 0}, {1, 0}}, true); err == nil {
			t.Error("a player was walled in")
		}
		return nil // as after a pcall
	})
	if reason := c.step(1.5, 0.5); reason != "" {
		t.Errorf("a step was rejected as %s", reason)
	}
}

func TestAnotherZoneOfTheLargestMapHasADoorOfItsOwnInLittleMemory(t *testing.T) {
	l, door := rubble(walls.MaxSide, 200), Tile{7, 7}
	l.Objects = append(l.Objects, &tiled.Object{Class: layout.Area, X: 9, Y: 9})
	first := newFixture(t, l)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	second := newFixture(t, l)
	second.block(true, door)
	second.pass(TickInterval)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 128<<10 { // the map's walls take 2 MiB
		t.Errorf("the zone and its door took %d bytes", used)
	}
	if !first.Free(door.centre()) || second.Free(door.centre()) {
		t.Error("the door is not the second zone's alone")
	}
}

// Each round is a door's change and the tick that tells of it, while NPCs walk.
func BenchmarkADoorOnTheLargestMap(b *testing.B) {
	l := rubble(walls.MaxSide, 20)
	for _, kind := range []struct {
		name           string
		door, snapshot bool
	}{{"nothing", false, false}, {"door", true, false}, {"snapshot", false, true}, {"door and snapshot", true, true}} {
		b.Run(kind.name, func(b *testing.B) {
			f, luck := newFixture(b, l), rand.New(rand.NewPCG(2, 2))
			near := func() events.Position { return f.besideBlocks(Tile{luck.IntN(200), luck.IntN(200)}.centre()) }
			for range 200 {
				f.wander(near(), near)
			}
			c := f.join(0.5, 0.5)
			f.mute = true
			f.pass(time.Second)
			var longest time.Duration
			for shut := true; b.Loop(); shut = !shut {
				began := time.Now()
				if kind.door {
					f.block(shut, Tile{50, 50}, Tile{50, 51})
				}
				if kind.snapshot {
					f.Resync(c.session)
				}
				f.pass(TickInterval)
				longest = max(longest, time.Since(began))
			}
			b.ReportMetric(float64(longest.Microseconds()), "longest-µs")
		})
	}
}

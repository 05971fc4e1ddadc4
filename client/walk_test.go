package client

import (
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/walls"
	"pgregory.net/rapid"
)

func TestEveryStepOfAWalkIsLegalAndTheWalkEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMirror(0, false, false)
		m.zone.Bounds, m.walls = events.Bounds{MinX: -4, MinY: -4, Width: 12, Height: 12}, walls.New(-4, -4, 12, 12)
		m.avatar.Speed = rapid.Float64Range(0.5, 30).Draw(t, "speed")
		tiles := rapid.SliceOfN(rapid.IntRange(1, 143), 0, 40).Draw(t, "walls")
		for _, tile := range tiles {
			m.walls.SetRun(tile, 1)
		}
		goal := Position{X: rapid.Float64Range(-6, 10).Draw(t, "x"), Y: rapid.Float64Range(-6, 10).Draw(t, "y")}.Rounded()
		at := Position{X: -3.5, Y: -3.5}
		for steps := 0; ; steps++ {
			to, ok := m.toward(at, goal.X, goal.Y)
			if !ok {
				break
			}
			if steps > 2000 || at.Distance(to) > m.avatar.Speed/10 || !m.zone.Bounds.Contains(to.X, to.Y) || m.walls.Blocks(at.X, at.Y, to.X, to.Y) {
				t.Fatalf("step %d goes from %v to %v", steps, at, to)
			}
			at = to
		}
		if len(tiles) == 0 && m.zone.Bounds.Contains(goal.X, goal.Y) && at.Distance(goal) != 0 {
			t.Fatalf("in the open, the walk ends at %v", at)
		}
	})
}

func TestAWalkSlidesAlongAWall(t *testing.T) {
	m := newMirror(0, false, false)
	m.zone.Bounds, m.walls, m.avatar.Speed = events.Bounds{Width: 10, Height: 10}, walls.New(0, 0, 10, 10), 6
	for y := range 4 {
		m.walls.Set(3, y)
	}
	at, moves := Position{X: 2.5, Y: 0.5}, true
	for moves {
		at, moves = m.toward(at, 8, 6)
	}
	if at.X != 8 || at.Y != 6 {
		t.Errorf("the walk ends at %v", at)
	}
}

package zone

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
)

func (r testRules) Message(topic, _ string) error { return r.run(topic, nil) }

func TestAVerdictIsTimedWhenItLeavesAndNotBeforeItsCommit(t *testing.T) {
	f, c := shop(t)
	c.do("write")
	c.step(1, 0)
	step := Timing{Arrived: 2, Step: true}
	if !slices.Equal(f.answered, []Timing{step}) {
		t.Fatalf("before the commit: %v", f.answered)
	}
	f.commit()
	if f.Flush(); !slices.Equal(f.answered, []Timing{step, {Arrived: 1}}) {
		t.Errorf("after the commit: %v", f.answered)
	}
}

func TestOnlyHandlersThatAFullBacklogUndoesAreReportedAsDropped(t *testing.T) {
	f, c := shop(t)
	keys := 0
	f.handlers["hoard"] = func(*Player) error {
		keys++
		return f.Values.Set(fmt.Sprint(keys), `"`+strings.Repeat("x", store.MaxValue-2)+`"`)
	}
	f.Receive(Publication{Topic: "hoard"})
	for range 40 {
		c.do("hoard") // an event that is refused has its verdict, and is no drop
	}
	f.Receive(Publication{Topic: "other"})
	f.Receive(Publication{Topic: "hoard"})
	if !slices.Equal(f.dropped, []string{"subscribe"}) {
		t.Errorf("dropped %v", f.dropped)
	}
}

func crowded(t failer, npcs int) *fixture {
	f := newFixture(t, layout.Open())
	f.must(func() (err error) {
		for i := 0; i < npcs && err == nil; i++ {
			_, err = f.Spawn("rat", "Rat", events.Position{X: float64(i%100*40 - 2000), Y: float64(i/100*39 - 2000)}, 3)
		}
		return err
	})
	return f
}

func TestASceneHasEveryPlayerAndAlwaysTheSameBoundedNPCs(t *testing.T) {
	f := crowded(t, maxSceneNPCs+7)
	f.join(2040, 2040)
	first, second := f.Scene(), f.Scene()
	if len(first.Players) != 1 || first.Players[0].X != 2040 || len(first.NPCs) != maxSceneNPCs || first.Omitted != 7 {
		t.Errorf("%v, and %d NPCs with %d omitted", first.Players, len(first.NPCs), first.Omitted)
	}
	if !slices.Equal(first.NPCs, second.NPCs) {
		t.Error("two looks omit different NPCs")
	}
}

func BenchmarkScene(b *testing.B) {
	f := crowded(b, maxSceneNPCs)
	for b.Loop() {
		f.Scene()
	}
}

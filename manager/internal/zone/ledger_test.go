package zone

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
)

func shop(t *testing.T) (*fixture, *client) {
	f := newFixture(t, layout.Open())
	n := 0
	f.handlers["write"] = func(p *Player) error {
		n++
		return cmp.Or(f.Values.Set("stock", fmt.Sprint(n)), p.Values.Set("gold", fmt.Sprint(n)), f.Send("receipt", "", p), f.Publish("sold", ""))
	}
	f.handlers["read"] = func(*Player) error { f.Values.Get("stock"); return nil }
	f.handlers["list"] = func(*Player) error { f.Values.Keys("st"); return nil }
	f.handlers["refuse"] = func(*Player) error { return &Rejection{Reason: "only " + f.Values.Get("stock")} }
	f.handlers["other"] = func(*Player) error { f.Values.Get("unrelated"); return nil }
	return f, f.join(0, 0)
}

func TestVerdictsNoticesAndPublicationsWaitForWhatTheyWroteOrRead(t *testing.T) {
	f, writer := shop(t)
	writer.do("write")
	readers := map[string]*client{}
	for _, event := range []string{"read", "list", "refuse", "other"} {
		readers[event] = f.join(0, 0)
		readers[event].do(event)
	}
	commit := f.NextCommit()
	f.pass(time.Second)
	if len(writer.verdicts)+len(writer.notices)+len(f.published) != 0 {
		t.Fatalf("before the commit: %v %v %v", writer.verdicts, writer.notices, f.published)
	}
	for event, c := range readers {
		if answered := len(c.verdicts) == 1; answered != (event == "other") {
			t.Errorf("%s was answered before the commit: %v", event, answered)
		}
	}
	if commit.Values["stock"] != "1" || len(commit.Characters) != 1 || commit.Characters[0].Values["gold"] != "1" {
		t.Errorf("the commit is %+v", commit)
	}
	f.Committed()
	f.pass(TickInterval)
	if !writer.last().Accepted || len(writer.notices) != 1 || len(f.published) != 1 || readers["refuse"].last().Reason != "only 1" {
		t.Errorf("after the commit: %v %v %v", writer.verdicts, writer.notices, f.published)
	}
}

func TestWritesDuringACommitShareTheNextAndWaitForIt(t *testing.T) {
	f, c := shop(t)
	c.do("write")
	f.NextCommit()
	for range 100 {
		c.do("write")
	}
	if f.NextCommit() != nil {
		t.Fatal("two commits at once")
	}
	f.Committed()
	f.Flush()
	if len(c.verdicts) != 1 {
		t.Fatalf("%d verdicts after the first commit", len(c.verdicts))
	}
	if second := f.commit(); second.Number != 2 || second.Values["stock"] != "101" || len(c.verdicts) != 101 || !f.Saved() {
		t.Errorf("the second commit is %+v, with %d verdicts", second, len(c.verdicts))
	}
}

func TestVerdictsKeepTheirOrderUntilTheDatabaseStalls(t *testing.T) {
	f, c := shop(t)
	talk := events.Event{Kind: events.KindTalk, Text: "hi"}
	c.do("write")
	c.send(talk, 0)
	f.commit()
	c.do("write")
	c.send(talk, 0)
	f.NextCommit()
	c.step(0.1, 0)
	f.pass(stallAfter)
	c.send(talk, 0)
	f.Committed()
	f.Flush()
	var order []uint32
	for _, v := range c.verdicts {
		order = append(order, v.Ref)
	}
	if want := []uint32{1, 2, 5, 4, 6, 3}; !slices.Equal(order, want) {
		t.Errorf("the verdicts came as %v, want %v", order, want)
	}
}

func TestAFullBacklogUndoesWritingEventsAndPausesWritingTasks(t *testing.T) {
	f, c := shop(t)
	keys, runs := 0, 0
	f.handlers["hoard"] = func(*Player) error {
		keys++
		return f.Values.Set(fmt.Sprint(keys), `"`+strings.Repeat("x", store.MaxValue-2)+`"`)
	}
	f.must(func() error {
		_, err := f.Start(TaskConfig{Every: time.Second, Body: func() Body {
			return bodyFunc(func() (bool, error) { runs++; return true, f.Values.Set("runs", fmt.Sprint(runs)) })
		}})
		return err
	})
	f.pass(TickInterval)
	f.NextCommit()
	f.pass(stallAfter)
	for range 40 {
		c.do("hoard")
	}
	if c.last().Reason != events.ReasonBusy || len(f.Values.values) != 1+maxBacklogBytes/store.MaxValue {
		t.Fatalf("got %+v with %d keys", c.last(), len(f.Values.values))
	}
	c.send(events.Event{Kind: events.KindTalk, Text: "hi"}, 0)
	if f.pass(time.Minute); !c.last().Accepted || c.step(1, 0) != "" || runs != 1 {
		t.Errorf("while full: %+v, and the task ran %d times", c.last(), runs)
	}
	f.Committed()
	f.commit()
	if f.pass(pausedPoll); runs != 2 || len(c.verdicts) != 42 {
		t.Errorf("afterwards the task had run %d times, with %d verdicts", runs, len(c.verdicts))
	}
}

func TestAPlayerDepartsOnlyOnceSavedAndAnswered(t *testing.T) {
	f, c := shop(t)
	c.step(1.25, 0)
	c.do("write")
	f.NextCommit()
	f.Leave(c.session)
	if f.Committed(); len(f.departed) != 0 {
		t.Fatal("departed before the last commit")
	}
	last := f.commit()
	if len(f.departed) != 1 || len(c.verdicts) != 2 || len(c.notices) != 1 || last.Characters[0].Location.X != 1.25 {
		t.Errorf("%v, %v, %v, %+v", f.departed, c.verdicts, c.notices, last)
	}
}

func TestPositionsAreSavedEveryFewSecondsIfTheyChanged(t *testing.T) {
	f := newFixture(t, layout.Open())
	walker := f.join(0, 0)
	f.join(5, 5)
	walker.step(1, 0)
	if f.commit() != nil {
		t.Error("a step was committed at once")
	}
	f.pass(saveInterval)
	if c := f.commit(); len(c.Characters) != 1 || c.Characters[0].Location.X != 1 {
		t.Errorf("saved %+v", c)
	}
}

func TestAQueryWaitsForTheZonesEarlierWrites(t *testing.T) {
	f, c := shop(t)
	c.do("write")
	f.must(func() error {
		_, err := f.Start(TaskConfig{Body: func() Body {
			return bodyFunc(func() (bool, error) { return false, f.Query(Query{SQL: "select"}) })
		}})
		return err
	})
	if f.pass(time.Second); len(f.published) != 0 {
		t.Fatalf("before the commit: %v", f.published)
	}
	if f.commit(); !slices.Equal(f.published, []string{"sold", "select"}) {
		t.Errorf("after the commit: %v", f.published)
	}
}

func TestACrowdsPositionsAreAllSavedInTimeAndInSmallCommits(t *testing.T) {
	f := newFixture(t, layout.Open())
	const players = 1200
	step := crowd(f, players)
	f.mute = true
	step()
	saved := 0
	for range saveInterval / TickInterval {
		f.pass(TickInterval)
		if c := f.commit(); c != nil {
			if saved += len(c.Characters); len(c.Characters) > playersPerSave {
				t.Errorf("%d positions in one commit", len(c.Characters))
			}
		}
	}
	if saved != players {
		t.Errorf("%d positions were saved", saved)
	}
}

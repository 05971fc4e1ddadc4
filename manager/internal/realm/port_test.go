package realm

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
)

func TestEventsReachTheirZoneWhileTheDirectoryIsLocked(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	ana := f.enter("ana")
	f.lock()
	ana.send("earn", "")
	f.unlock()
	f.RunUntilIdle()
	expect(t, "the verdict", ana.outcome(), "10")
}

func TestAnEventThatWaitedForTheDirectoryFindsAPlayerWhoHasJustArrived(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	g := f.connect()
	ana := g.join("ana")
	f.RunUntilIdle()
	event := events.Event{Kind: events.KindGame, Ref: 1, Generation: ana.placement.Generation, Name: "earn"}
	g.port.direct(&link.Input{Kind: link.Event, Session: ana.id, Channel: events.ChannelOrdered, Event: event})
	f.RunUntilIdle()
	expect(t, "the verdict", ana.outcome(), "10")
}

func TestWhatALinkCarriesFollowsThePlayerThroughTravel(t *testing.T) {
	f := newFixture(t, Config{World: threeZones(marketScript)})
	ana := f.enter("ana")
	ana.input(link.Input{Kind: link.Carries, Bytes: 9000})
	ana.ask("go", travelTo("b"))
	for session := range f.runner("b").visits {
		expect(t, "in the next zone", session.Carries.Load(), 9000)
	}
	expect(t, "players there", len(f.runner("b").visits), 1)
}

// BenchmarkPort has each goroutine act as a gateway's shard, whose 20 players are in a zone of their own.
func BenchmarkPort(b *testing.B) {
	var maps []string
	for i := range 16 {
		maps = append(maps, fmt.Sprint("z", i))
	}
	f := newFixture(b, Config{World: worldOf(marketScript, maps...)})
	g, batches := f.connect(), make([]link.Up, len(maps))
	for i := range 20 * len(maps) {
		c := g.join(fmt.Sprint("player", i))
		f.RunUntilIdle()
		c.ask("go", travelTo(maps[i%len(maps)]))
		batch := &batches[i%len(maps)]
		batch.Inputs = append(batch.Inputs, link.Input{Kind: link.Event, Session: c.id, Event: events.Event{Kind: events.KindWalk}})
	}
	var shards atomic.Int64
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		shard := int(shards.Add(1)) % len(maps)
		var spent []item
		for run := f.runner(maps[shard]); pb.Next(); {
			g.port.Receive(&batches[shard])
			spent = run.take(spent)
		}
	})
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(20*b.N), "ns/event")
}

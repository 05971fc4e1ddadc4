package link_test

import (
	"testing"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
)

const players, group, moveBytes = 1000, 50, 9

// steps is what a town's players send in one tick.
func steps() *link.Up {
	up := &link.Up{}
	for i := range players / 2 {
		step := events.Event{Kind: events.KindWalk, Ref: 300, Position: events.Position{X: float64(i), Y: 7.25}}
		up.Inputs = append(up.Inputs, link.Input{Kind: link.Event, Session: link.Session(i + 1), Event: step})
	}
	return up
}

// tick is the answer: verdicts, and for each player the moves of their group but for their own.
func tick() *link.Down {
	const size = group / 2 * moveBytes
	down := &link.Down{Data: make([]byte, 5+players/group*size)}
	for i := range uint32(players) {
		session, start, first := link.Session(i+1), 5+i/group*size, uint32(len(down.Ranges))
		own := start + i%group/2*moveBytes
		down.Ranges = append(down.Ranges, link.Range{End: 5}, link.Range{Start: start, End: own}, link.Range{Start: own + moveBytes, End: start + size})
		down.Views = append(down.Views, link.View{Session: session, First: first, End: first + 3})
		if i%2 == 0 {
			down.AddVerdict(session, events.ChannelSteps, &wire.Verdict{Ref: 300, Accepted: true})
		}
	}
	return down
}

type batch interface {
	Append([]byte) []byte
	Parse([]byte) error
}

// stages are the work of carrying one tick, each with the buffers that it reuses.
func stages(t testing.TB) map[string]func() {
	all := map[string]func(){}
	for name, pair := range map[string][2]batch{"up": {steps(), &link.Up{}}, "down": {tick(), &link.Down{}}} {
		data := pair[0].Append(nil)
		all[name+"/encode"] = func() { data = pair[0].Append(data[:0]) }
		all[name+"/parse"] = func() {
			if err := pair[1].Parse(data); err != nil {
				t.Fatal(err)
			}
		}
	}
	return all
}

func TestATickIsEncodedAndParsedWithoutAllocating(t *testing.T) {
	for name, stage := range stages(t) {
		// Under the race detector a sync.Pool drops things at random.
		least := testing.AllocsPerRun(1, stage)
		for range 20 {
			least = min(least, testing.AllocsPerRun(1, stage))
		}
		if least != 0 {
			t.Errorf("%s: %v allocations", name, least)
		}
	}
}

func BenchmarkATickOfAThousandPlayers(b *testing.B) {
	for name, stage := range stages(b) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				stage()
			}
		})
	}
}

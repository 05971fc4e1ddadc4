package zone

import (
	"testing"
	"time"
	"unsafe"

	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
)

// stepWall returns what time.Now would have, had the machine's clock been set.
// Package time cannot make such a value, so this takes the first word, which is
// the wall clock, from a shifted time.
func stepWall(t *testing.T, now time.Time, by time.Duration) time.Time {
	stepped, shifted := now, now.Add(by)
	*(*uint64)(unsafe.Pointer(&stepped)) = *(*uint64)(unsafe.Pointer(&shifted))
	if stepped.Sub(now) != 0 || stepped.UnixNano()-now.UnixNano() != int64(by) {
		t.Fatal("time.Time has another layout in this Go")
	}
	return stepped
}

// timesTold is a gateway that keeps the times in Welcome and Clock records.
type timesTold struct{ welcomes, clocks []uint64 }

func (g *timesTold) Send(d *link.Down) {
	for _, r := range d.Ranges {
		for data := d.Bytes(r); len(data) > 0; {
			var record wire.Record
			var welcome wire.Welcome
			var clock wire.Clock
			record, data, _ = wire.SplitRecord(data)
			if record.Kind == wire.RecordWelcome && welcome.Parse(record) == nil {
				g.welcomes = append(g.welcomes, welcome.Time)
			} else if record.Kind == wire.RecordClock && clock.Parse(record) == nil {
				g.clocks = append(g.clocks, clock.Time)
			}
		}
	}
}

func TestPlayersAreToldTheTimeThatScriptsReadAfterTheWallClockSteps(t *testing.T) {
	f := newFixture(t, layout.Open())
	f.origin = time.Now()
	f.SetTime(f.origin.Add(7 * time.Millisecond)) // every tick runs that late
	enter := func(id uint64) *timesTold {
		told := &timesTold{}
		f.Enter(&Session{Gateway: told, ID: link.Session(id), Character: id}, store.Character{ID: id}, nil)
		return told
	}
	idle := enter(1)
	f.pass(time.Second)
	for i, step := range []time.Duration{time.Hour, -48 * time.Hour, 20 * time.Millisecond} {
		f.SetTime(stepWall(t, f.Now(), step))
		late := enter(uint64(i + 2))
		f.pass(TickInterval)
		want := uint64(f.Now().UnixMilli() - 7)
		f.pass(time.Second)
		if len(idle.clocks) != i+1 || idle.clocks[i] != want || len(idle.welcomes) != 1 || late.welcomes[0] != want {
			t.Fatalf("after a step of %v to %d, a player was told %v, and a new one %v", step, want, idle, late)
		}
	}
}

package load

import (
	"testing"
	"time"
)

func TestTheFiguresFollowFromWhatCameBack(t *testing.T) {
	counters, plan := NewCounters(1), Plan{Players: 1, Walking: 1, Duration: time.Hour}
	early := counters.sending(0, 2)
	counters.begin(time.Now(), plan)
	counters.Seen(0, early) // from before the measured time
	for i := range 200 {
		number := counters.sending(0, 2)
		counters.now += time.Duration(i+1)*time.Millisecond - 1
		if i < 199 {
			counters.Confirmed(0, number, i < 100)
		}
		counters.Seen(0, number)
	}
	start := time.Now()
	r := counters.result(plan, sample{at: start}, sample{
		at: start.Add(2 * time.Second), acts: 200, server: Usage{CPU: time.Second, RSS: 3 << 20}, self: Usage{CPU: 1900 * time.Millisecond},
	})
	want := Result{
		Players: 1, Walking: 1, Seconds: 3600, Sent: 200, Rejected: 99,
		ConfirmedPct: 50, ConfirmedPerSec: 0.028, ConfirmP50: 50, ConfirmP95: 95, ConfirmP99: 99,
		Delivered: 200, DeliveredPct: 50, SeenP50: 100, SeenP95: 190, SeenP99: 198,
		CPUPerMove: 5000, CPUPct: 50, RSS: 3, GeneratorCPUPct: 95, GeneratorLimited: true,
	}
	if r != want || r.Holds() || r.GrowthPerPlayer(Usage{RSS: 1 << 20}) != 2048 {
		t.Errorf("got  %+v\nwant %+v", r, want)
	}
}

// recorder notes who acts.
type recorder struct {
	Players
	order []int
}

func (r *recorder) Act(player int, _ uint8, _, _ float64) { r.order = append(r.order, player) }
func (r *recorder) Viewers(int) int                       { return 0 }

func TestStepsAreSpreadOverThePeriodAndOverTheGroups(t *testing.T) {
	players, start := &recorder{}, time.Now()
	w := walkers{Generator: &Generator{Players: players, Counters: NewCounters(8)}, plan: Plan{Players: 8, Group: 2, Walking: 4}, start: start}
	for quarter, want := range []int{0, 2, 1, 3, 0, 2} {
		w.sendDue(start.Add(Period * time.Duration(quarter) / 4))
		if len(players.order) != quarter+1 || players.order[quarter] != want {
			t.Fatalf("after %d quarters of a period: %v", quarter, players.order)
		}
	}
}

// Package load drives many players against a server and measures what they get.
// It knows no protocol, so that every server under comparison meets the same
// workload and the same stopwatch. One goroutine owns all of it.
package load

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"
)

const (
	// Period is the time between one player's steps.
	Period = 100 * time.Millisecond
	// PlayersPerSocket share a UDP socket, as behind one router, which halves the files needed.
	PlayersPerSocket = 50
	// SocketBuffer is what such a socket asks for, since it stands for many.
	SocketBuffer = 4 << 20
	// pollInterval is how often sockets are read. Sleeping, and not waiting on
	// them, spares the server the cost of waking this process, which real
	// clients would not put on it. It adds about half of itself to a latency.
	pollInterval = 500 * time.Microsecond

	warmUp = time.Second
	drain  = time.Second // for the last steps to arrive; later counts as lost
	// joinPatience is how long the number of players in place may stand still.
	joinPatience = time.Minute
)

// Players is a crowd that speaks some server's protocol. It tells its Counters what comes back.
type Players interface {
	// Poll reads what has arrived and sends what is due. It does not wait,
	// and reports whether it has left something to read.
	Poll() (more bool)
	// Ready returns how many players are in place.
	Ready() (int, error)
	// Act sends a player's next step, to an offset from where they were placed,
	// or their next purchase. number comes back in Counters.Confirmed and Counters.Seen.
	Act(player int, number uint8, dx, dy float64)
	// Viewers is how many of the others see a player.
	Viewers(player int) int
}

// Plan is a workload.
type Plan struct {
	Players int
	Group   int // players in one place: numbers 0 to Group-1 are the first
	Walking int // the first so many walk
	// Eager players act again as soon as they are answered, and not once a Period.
	Eager    bool
	Duration time.Duration
}

// Home is where a player belongs: groups are 100 units apart, and 10 wide.
func Home(player, group int) (x, y float64) {
	g, member := player/group, player%group
	return float64(g%20*100 + member%10), float64(g/20*100 + member/10%10)
}

// offset is a step of a round walk: 16 to a lap, at 4.7 units a second.
func offset(number uint8) (dx, dy float64) {
	sin, cos := math.Sincos(float64(number) * math.Pi / 8)
	return 1.2 * (cos - 1), 1.2 * sin
}

// Generator runs plans.
type Generator struct {
	Players  Players
	Counters *Counters
	// Server reads what the server has used so far.
	Server   func() (Usage, error)
	Progress func(line string) // may be nil
	// Mark is called as the measured time begins and as it ends. It may be nil.
	Mark func()
	// Yield lets other goroutines, such as a relay's, share a core with this one.
	// It then naps for a whole millisecond.
	Yield bool

	reported time.Time
}

func (g *Generator) progress(now time.Time, format string, args ...any) {
	if g.Progress != nil && now.Sub(g.reported) >= 250*time.Millisecond {
		g.reported = now
		g.Progress(fmt.Sprintf(format, args...))
	}
}

// Until keeps the players alive until a condition holds.
func (g *Generator) Until(ctx context.Context, done func() (bool, error)) error {
	for ctx.Err() == nil {
		for until := time.Now().Add(Period); g.Players.Poll() && time.Now().Before(until); {
		}
		if ok, err := done(); ok || err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return ctx.Err()
}

// Gather waits until so many players are in place.
func (g *Generator) Gather(ctx context.Context, players int) error {
	most, since := 0, time.Now()
	return g.Until(ctx, func() (bool, error) {
		ready, err := g.Players.Ready()
		now := time.Now()
		if ready > most {
			most, since = ready, now
		} else if err == nil && now.Sub(since) > joinPatience {
			err = fmt.Errorf("only %d of %d players got into the world", ready, players)
		}
		g.progress(now, "logging in: %d of %d", ready, players)
		return ready == players, err
	})
}

// Run warms up, measures for the plan's duration, and waits for stragglers.
func (g *Generator) Run(ctx context.Context, plan Plan) (Result, error) {
	start := time.Now()
	g.Counters.begin(start.Add(warmUp), plan)
	w := walkers{Generator: g, plan: plan, start: start}
	if err := w.runUntil(ctx, warmUp, "warming up"); err != nil {
		return Result{}, err
	}
	before, err := g.sample()
	if err == nil {
		err = w.runUntil(ctx, warmUp+plan.Duration, "measuring")
	}
	if err != nil {
		return Result{}, err
	}
	after, err := g.sample()
	if err == nil {
		err = w.runUntil(ctx, warmUp+plan.Duration+drain, "finishing")
	}
	return g.Counters.result(plan, before, after), err
}

// sample is both processes' usage at one moment.
type sample struct {
	at           time.Time
	server, self Usage
	acts         int
}

func (g *Generator) sample() (s sample, err error) {
	if g.Mark != nil {
		g.Mark()
	}
	s = sample{at: time.Now(), self: selfUsage(), acts: g.Counters.acts}
	s.server, err = g.Server()
	return s, err
}

// walkers sends a plan's steps on time.
type walkers struct {
	*Generator
	plan  Plan
	start time.Time
	next  int // counts slots in time, one for each member of each group in each Period
}

func (w *walkers) runUntil(ctx context.Context, end time.Duration, stage string) error {
	for now := time.Now(); now.Sub(w.start) < end; now = time.Now() {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.sendDue(now)
		more := w.Players.Poll()
		for _, player := range w.Counters.answered {
			w.act(player)
		}
		w.Counters.answered = w.Counters.answered[:0]
		w.progress(now, "%s: %.0f s, %d events sent", stage, now.Sub(w.start).Seconds(), w.Counters.acts)
		if w.Yield {
			runtime.Gosched()
		}
		if rest := pollInterval - time.Since(now); !more && w.Yield {
			time.Sleep(rest)
		} else if !more {
			nap(rest)
		}
	}
	return nil
}

// sendDue spreads the steps evenly over the period, and each group's too.
func (w *walkers) sendDue(now time.Time) {
	groups := (w.plan.Walking + w.plan.Group - 1) / w.plan.Group
	slots := groups * w.plan.Group
	for sent := 0; slots > 0 && sent < slots && (w.next < slots || !w.plan.Eager); sent++ {
		due := w.start.Add(Period * time.Duration(w.next) / time.Duration(slots))
		if due.After(now) {
			return
		}
		slot := w.next % slots
		w.next++
		if player := slot%groups*w.plan.Group + slot/groups; player < w.plan.Walking {
			w.Counters.late(now.Sub(due))
			w.act(player)
		}
	}
}

func (w *walkers) act(player int) {
	number := w.Counters.sending(player, w.Players.Viewers(player))
	dx, dy := offset(number)
	w.Players.Act(player, number, dx, dy)
}

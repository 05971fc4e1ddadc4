package load

import (
	"math"
	"time"
)

// Counters count what comes back of the acts that were sent in the measured time.
type Counters struct {
	origin   time.Time
	now      time.Duration // since origin, as are the rest
	from, to time.Duration
	eager    bool

	players  []history
	answered []int // eager players who may act again
	acts     int   // all, measured or not

	sent, accepted, rejected, owed int
	confirm, seen, lateness        histogram
	learned, learnedNear           histogram
}

// history is when a player sent each of their last 256 acts.
type history struct {
	number uint8
	sent   [256]time.Duration
}

// NewCounters returns counters for so many players.
func NewCounters(players int) *Counters {
	return &Counters{origin: time.Now(), players: make([]history, players)}
}

func (c *Counters) begin(from time.Time, plan Plan) {
	*c = Counters{origin: c.origin, players: c.players, from: from.Sub(c.origin), eager: plan.Eager}
	c.to = c.from + plan.Duration
}

// Stamp notes the time at which what is reported next was read, and returns it.
func (c *Counters) Stamp() time.Time {
	now := time.Now()
	c.now = now.Sub(c.origin)
	return now
}

func (c *Counters) measured(sent time.Duration) bool { return sent >= c.from && sent < c.to }

func (c *Counters) sending(player, viewers int) uint8 {
	c.Stamp()
	h := &c.players[player]
	h.number++
	h.sent[h.number] = c.now
	if c.acts++; c.measured(c.now) {
		c.sent++
		c.owed += viewers
	}
	return h.number
}

func (c *Counters) late(by time.Duration) {
	if c.measured(c.now) {
		c.lateness.add(by)
	}
}

// Confirmed reports the verdict of a player's act.
func (c *Counters) Confirmed(player int, number uint8, accepted bool) {
	if c.eager {
		c.answered = append(c.answered, player)
	}
	switch sent := c.players[player].sent[number]; {
	case !c.measured(sent):
	case accepted:
		c.accepted++
		c.confirm.add(c.now - sent)
	default:
		c.rejected++
	}
}

// Seen reports that one viewer got a player's step.
func (c *Counters) Seen(player int, number uint8) {
	if sent := c.players[player].sent[number]; c.measured(sent) {
		c.seen.add(c.now - sent)
	}
}

// Learned reports that one viewer got a player's step, or a later one in its place.
func (c *Counters) Learned(player int, number uint8, near bool) {
	if sent := c.players[player].sent[number]; c.measured(sent) {
		if c.learned.add(c.now - sent); near {
			c.learnedNear.add(c.now - sent)
		}
	}
}

// Result is what one run measured. A step that a later one replaced before it
// was sent on counts as not delivered.
type Result struct {
	Players int     `json:"players"`
	Walking int     `json:"walking"`
	Seconds float64 `json:"seconds"`

	Sent            int     `json:"sent"`
	Rejected        int     `json:"rejected"`
	ConfirmedPct    float64 `json:"confirmed_pct"`
	ConfirmedPerSec float64 `json:"confirmed_per_s"`
	ConfirmP50      float64 `json:"confirm_p50_ms"`
	ConfirmP95      float64 `json:"confirm_p95_ms"`
	ConfirmP99      float64 `json:"confirm_p99_ms"`

	Delivered    int     `json:"delivered"`
	DeliveredPct float64 `json:"delivered_pct"`
	SeenP50      float64 `json:"seen_p50_ms"`
	SeenP95      float64 `json:"seen_p95_ms"`
	SeenP99      float64 `json:"seen_p99_ms"`
	// In a crowd: how soon a sample of viewers know of a step of their nearest, and the longest wait for anyone's.
	NearP99 float64 `json:"near_p99_ms,omitempty"`
	Oldest  float64 `json:"oldest_ms,omitempty"`

	CPUPerMove float64 `json:"cpu_us_per_move"`
	CPUPct     float64 `json:"cpu_pct"` // of one core
	RSS        float64 `json:"rss_mb"`

	GeneratorCPUPct  float64 `json:"generator_cpu_pct"`
	GeneratorLateP99 float64 `json:"generator_late_p99_ms"`
	// GeneratorLimited means that the generator fell behind, so the latencies are partly its own.
	GeneratorLimited bool `json:"generator_limited"`
}

// The generator counts as the limit past either of these.
const (
	limitCPUPct = 90
	limitLateMS = 10
)

// Holds reports whether the players were served well: 99.9% of steps confirmed
// and delivered, and seen within 100 ms at p99.
func (r Result) Holds() bool {
	return r.ConfirmedPct >= 99.9 && r.DeliveredPct >= 99.9 && r.SeenP99 <= 100
}

// GrowthPerPlayer is how much memory each player has added to the idle server's, in KiB.
func (r Result) GrowthPerPlayer(idle Usage) float64 {
	return Ratio(r.RSS*1024-float64(idle.RSS)/1024, r.Players)
}

// Ratio is a / b to three decimals, and 0 if b is.
func Ratio[A, B int | float64](a A, b B) float64 {
	if b == 0 {
		return 0
	}
	return math.Round(float64(a)/float64(b)*1000) / 1000
}

func (c *Counters) result(plan Plan, before, after sample) Result {
	elapsed := after.at.Sub(before.at).Seconds()
	cpu := (after.server.CPU - before.server.CPU).Seconds()
	r := Result{
		Players: plan.Players, Walking: plan.Walking, Seconds: plan.Duration.Seconds(),
		Sent: c.sent, Rejected: c.rejected,
		ConfirmedPct: Ratio(100*c.accepted, c.sent), ConfirmedPerSec: Ratio(c.accepted, plan.Duration.Seconds()),
		ConfirmP50: c.confirm.ms(0.5), ConfirmP95: c.confirm.ms(0.95), ConfirmP99: c.confirm.ms(0.99),
		Delivered: c.seen.count, DeliveredPct: Ratio(100*c.seen.count, c.owed),
		SeenP50: c.seen.ms(0.5), SeenP95: c.seen.ms(0.95), SeenP99: c.seen.ms(0.99),
		NearP99: c.learnedNear.ms(0.99), Oldest: c.learned.ms(1),
		CPUPerMove: Ratio(cpu*1e6, after.acts-before.acts), CPUPct: Ratio(100*cpu, elapsed), RSS: Ratio(after.server.RSS, 1<<20),
		GeneratorCPUPct:  Ratio(100*(after.self.CPU-before.self.CPU).Seconds(), elapsed),
		GeneratorLateP99: c.lateness.ms(0.99),
	}
	r.GeneratorLimited = r.GeneratorCPUPct > limitCPUPct || r.GeneratorLateP99 > limitLateMS
	return r
}

// histogram counts durations in steps of 20 µs, up to 10 s.
type histogram struct {
	counts []uint32
	count  int
}

const (
	bucketWidth = 20 * time.Microsecond
	buckets     = int(10 * time.Second / bucketWidth)
)

func (h *histogram) add(d time.Duration) {
	if h.counts == nil {
		h.counts = make([]uint32, buckets)
	}
	h.counts[min(max(int(d/bucketWidth), 0), buckets-1)]++
	h.count++
}

// ms returns a quantile in milliseconds, rounded up.
func (h *histogram) ms(quantile float64) float64 {
	rank := int(math.Ceil(quantile * float64(h.count)))
	for i, n := range h.counts {
		if rank -= int(n); rank <= 0 {
			return Ratio((i+1)*int(bucketWidth), 1e6)
		}
	}
	return 0
}

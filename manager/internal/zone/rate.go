package zone

import (
	"math"
	"time"

	"golang.org/x/time/rate"
)

// WithinRate counts one of the player's events against the rate that its script
// has set. A second's worth may come at once.
func (p *Player) WithinRate(event string, perSecond float64) bool {
	limiter := p.rates[event]
	if limiter == nil || limiter.Limit() != rate.Limit(perSecond) {
		limiter = p.setRate(event, perSecond)
	}
	return limiter.AllowN(p.zone.now, 1)
}

func (p *Player) setRate(event string, perSecond float64) *rate.Limiter {
	if p.rates == nil {
		p.rates = map[string]*rate.Limiter{}
	}
	p.rates[event] = rate.NewLimiter(rate.Limit(perSecond), int(math.Ceil(perSecond)))
	return p.rates[event]
}

// CarriedRate is a rate limiter's state, as it travels.
type CarriedRate struct {
	Event     string
	PerSecond float64
	// Empty is when the limiter would have been empty, had it only filled since. It counts from Config.Origin.
	Empty time.Duration
}

func (p *Player) packRates() (packed []CarriedRate) {
	z := p.zone
	for event, limiter := range p.rates {
		perSecond := float64(limiter.Limit())
		filling := time.Duration(math.Round(limiter.TokensAt(z.now) / perSecond * float64(time.Second)))
		packed = append(packed, CarriedRate{event, perSecond, z.now.Sub(z.origin) - filling})
	}
	return packed
}

func (p *Player) unpackRates(packed []CarriedRate) {
	for _, r := range packed {
		limiter := p.setRate(r.Event, r.PerSecond)
		limiter.AllowN(p.zone.origin.Add(r.Empty), limiter.Burst())
	}
}

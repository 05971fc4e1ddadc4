package realm

import (
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/manager/internal/zone"
)

// otherCost is the name for work that has none, or one that a player made up.
const otherCost = "$other"

// costs is what a zone's time has gone to since its last report.
type costs struct {
	since   time.Time
	byEvent map[string]*time.Duration // its keys are bounded by what scripts declare
	warned  time.Time

	longestWait time.Duration // in a backlog
	waiter      *visit        // whose that was; nil for publications
}

func (c *costs) waited(d time.Duration, v *visit) {
	if d > c.longestWait {
		c.longestWait, c.waiter = d, v
	}
}

// book adds an item's time to the costs, under its event's name. Names that no
// script declares go under otherCost.
func (r *runner) book(it *item, took time.Duration) {
	name := otherCost
	switch e := &it.input.Event; {
	case it.kind == publicationItem:
		name = zone.SubscribeWork
	case it.kind == deliveryItem:
		name = zone.PostWork
	case it.kind == taskItem:
		name = e.Name
	case it.kind != eventItem || e.Kind > events.KindGame:
	case e.Kind != events.KindGame || r.scripts.Declares(e.Name):
		name = e.Label()
	}
	total := r.costs.byEvent[name]
	if total == nil {
		total = new(time.Duration)
		r.costs.byEvent[name] = total
	}
	*total += took
}

// reportCosts tells the metrics and the log, once in each costPeriod.
func (r *runner) reportCosts(now time.Time) {
	c := &r.costs
	period := now.Sub(c.since)
	if period < costPeriod {
		return
	}
	load := &oversee.Load{Wait: c.longestWait}
	var most time.Duration
	for name, took := range c.byEvent {
		r.realm.counters.eventTimes.of(name).time.Add(int64(*took))
		if *took > most {
			most, load.Event, load.Share = *took, name, min(took.Seconds()/period.Seconds(), 1)
		}
	}
	r.gauges.load.Store(load)
	if load.Strained() && now.Sub(c.warned) >= costWarningPause {
		c.warned = now
		attrs := []any{"zone", r.id, "event", load.Event, "percent_of_zone", int(100 * load.Share), "wait", load.Wait.Round(time.Millisecond)}
		if v := c.waiter; v != nil {
			attrs = append(attrs, "player", v.name, "uid", v.session.Character)
		}
		r.realm.cfg.Log.Warn("an event takes much of a zone's time, so those who send it wait; make it cheaper, or give it a rate", attrs...)
	}
	clear(c.byEvent)
	c.since, c.longestWait, c.waiter = now, 0, nil
}

package store

import (
	"cmp"
	"fmt"
	"math"
)

// measure returns the size of c, or refuses what one of the databases would.
func (c *Commit) measure() (int, error) {
	if err := checkZoneName(c.Zone); err != nil {
		return 0, err
	}
	size, err := measureValues(c.Values)
	if err != nil {
		return 0, err
	}
	for _, change := range c.Characters {
		n, err := measureValues(change.Values)
		if err == nil {
			err = cmp.Or(change.Location.check(), cmp.Or(change.Return, &Location{}).check())
		}
		if err != nil {
			return 0, fmt.Errorf("character %d: %w", change.ID, err)
		}
		size += n + rowCost
	}
	for _, p := range c.Posts {
		if len(p.Topic) > MaxTopic || len(p.Data) > MaxValue || p.To > math.MaxInt64 {
			return 0, refusef("a post to %d is past a limit: %d bytes of topic, %d of data, an id below 2^63", p.To, MaxTopic, MaxValue)
		}
		size += len(p.Topic) + len(p.Data) + rowCost
	}
	for _, o := range c.Objects {
		n, err := measureValues(o.Values)
		if err != nil {
			return 0, fmt.Errorf("shared object %q: %w", o.Name, err)
		}
		size += n + rowCost
	}
	for _, j := range c.Jobs {
		if len(j.Name) > MaxJobName || len(j.Args) > MaxValue {
			return 0, refusef("the job %.32q is past a limit: %d bytes of name, %d of arguments", j.Name, MaxJobName, MaxValue)
		}
		size += len(j.Name) + len(j.Args) + rowCost
	}
	for _, r := range c.Receipts {
		size += len(r.Job) + len(r.Key) + len(r.Answer) + rowCost
	}
	for _, e := range c.Edits {
		size += len(e.Was) + len(e.Value) + rowCost
	}
	return size + (len(c.Delivered)+len(c.JobRuns)+len(c.Instances))*rowCost, nil
}

func measureValues(values map[string]string) (size int, err error) {
	for name, value := range values {
		switch {
		case len(name) > MaxKey:
			return 0, refusef("the key %.32q… has %d bytes; the limit is %d", name, len(name), MaxKey)
		case len(value) > MaxValue:
			return 0, refusef("the value of %q has %d bytes; the limit is %d", name, len(value), MaxValue)
		}
		size += len(name) + len(value) + rowCost
	}
	return size, nil
}

func (at Location) check() error {
	for _, v := range [...]float64{at.X, at.Y, at.Z, at.Facing} {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return refusef("its position is not a finite number")
		}
	}
	if at.Zone == "" {
		return nil
	}
	return checkZoneName(at.Zone)
}

func checkZoneName(name string) error {
	if name == "" || len(name) > MaxZoneName {
		return refusef("a zone's name must have 1 to %d bytes, not %d", MaxZoneName, len(name))
	}
	return nil
}

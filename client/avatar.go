package client

import (
	"slices"
	"time"

	"github.com/superserver/superserver/internal/protocol/wire"
)

// step is one that awaits its verdict.
type step struct {
	ref     uint32
	to      Position
	sent    time.Time
	doubted bool // an earlier step was rejected, so prediction ignores this one
}

// avatar is the player's own entity. Its Position is the last that the server confirmed.
type avatar struct {
	Entity
	hold  bool
	delay time.Duration
	trip  time.Duration // the one-way latency; a held step's delay counts from its arrival
	track *track

	generation uint32
	entry      uint32         // the generation of the last placement into a zone
	early      wire.Placement // the last that overtook its zone's snapshot
	steps      []step         // of this generation, in order
	lateSteps  uint64
	walk       *walk // nil unless WalkToward is at work
}

func (a *avatar) travelling() bool { return a.entry > a.generation }

// predicted is where the next step starts.
func (a *avatar) predicted() Position {
	for _, s := range slices.Backward(a.steps) {
		if !s.doubted {
			return s.to
		}
	}
	return a.Position
}

func (a *avatar) place(now time.Time, generation uint32, p Position, cause wire.Cause) {
	a.generation, a.Position, a.steps = generation, p, nil
	switch cause {
	case wire.CauseCorrection:
		a.track.divert(now, p)
		a.endWalk("a step was rejected")
	case wire.CausePush:
		a.track.divert(now, p)
		a.endWalk("the player was pushed")
	default:
		a.track = newTrack(p)
		a.endWalk("the player was put elsewhere")
	}
}

// endSession undoes the steps that were never confirmed.
func (a *avatar) endSession(now time.Time) {
	if len(a.steps) > 0 && !a.hold {
		a.track.divert(now, a.Position)
	}
	a.generation, a.entry, a.early, a.steps = 0, 0, wire.Placement{}, nil
	a.endWalk("the session ended")
}

func (a *avatar) stepSent(now time.Time, ref uint32, to Position) {
	a.steps = append(a.steps, step{ref: ref, to: to, sent: now})
	if !a.hold {
		a.play(now, now, to)
	}
}

// play draws a step over the time that it takes, from start on.
func (a *avatar) play(now, start time.Time, to Position) {
	takes := min(travelTime(a.track.last().position.Distance(to), a.Speed), stepInterval)
	a.track.walk(now, start, start.Add(takes), to, a.Speed)
}

// judge takes a verdict. It ignores one for a step from before the last placement.
func (a *avatar) judge(now time.Time, v *wire.Verdict) {
	i := slices.IndexFunc(a.steps, func(s step) bool { return s.ref == v.Ref })
	if i < 0 {
		return
	}
	s, before := a.steps[i], a.predicted()
	a.steps = slices.Delete(a.steps, i, i+1)
	switch {
	case v.Accepted:
		a.Position = s.to
		if start := s.sent.Add(a.trip + a.delay); a.hold {
			a.play(now, start, s.to)
			if now.After(start) {
				a.lateSteps++
			}
		}
	case !s.doubted:
		// A zone sends a placement before it rejects a step. None came, so the step never reached the zone.
		for j := range a.steps[i:] {
			a.steps[i+j].doubted = true
		}
		a.endWalk("a step was rejected as " + oneLine(v.Reason))
	}
	if after := a.predicted(); after != before && !a.hold {
		a.track.divert(now, after)
	}
	a.endWalkIfDone()
}

package client

import (
	"math"
	"time"
)

type waypoint struct {
	at       time.Time
	position Position
}

// track is where an entity is drawn, over time. New waypoints never change the
// past, so a late update makes the entity pause and hurry, but not jump.
type track struct {
	points []waypoint // never empty; in order of time
}

func newTrack(p Position) *track { return &track{points: []waypoint{{position: p}}} }

func (t *track) last() waypoint { return t.points[len(t.points)-1] }

// at returns the position at now, which must not go back from call to call.
func (t *track) at(now time.Time) Position {
	for len(t.points) > 1 && !t.points[1].at.After(now) {
		t.points = t.points[1:]
	}
	if len(t.points) == 1 || !now.After(t.points[0].at) {
		return t.points[0].position
	}
	from, to := t.points[0], t.points[1]
	a, b := from.position, to.position
	share := float64(now.Sub(from.at)) / float64(to.at.Sub(from.at))
	return Position{
		X: a.X + (b.X-a.X)*share, Y: a.Y + (b.Y-a.Y)*share, Z: a.Z + (b.Z-a.Z)*share,
		Facing: math.Mod(a.Facing+math.Remainder(b.Facing-a.Facing, 360)*share+360, 360),
	}
}

// walk plays a move from start to end, or as soon after as the speed allows.
func (t *track) walk(now, start, end time.Time, to Position, speed float64) {
	t.at(now)
	last := t.last()
	planned := end.Sub(start)
	least := travelTime(last.position.Distance(to), speed*catchUp)
	if least > 2*planned { // it moved faster than its stated speed
		least = time.Duration(float64(planned) / catchUp)
	}
	start = later(later(start, now), last.at)
	if start.Sub(end) > maxLag {
		t.points = append(t.points[:0], waypoint{now, to})
		return
	}
	if start.After(last.at) {
		t.points = append(t.points, waypoint{start, last.position})
	}
	t.points = append(t.points, waypoint{later(end, start.Add(least)), to})
}

// jump moves at once when the time comes, cutting short what runs later.
func (t *track) jump(now, at time.Time, to Position) {
	t.at(now)
	for i := range t.points {
		t.points[i].at = earlier(t.points[i].at, at)
	}
	t.points = append(t.points, waypoint{at, t.last().position}, waypoint{at, to})
}

// divert forgets what was planned, and glides from where it is drawn now.
func (t *track) divert(now time.Time, to Position) {
	here := t.at(now)
	t.points = append(t.points[:0], waypoint{now, here}, waypoint{now.Add(stepInterval), to})
}

// travelTime is at most an hour, also for a speed of 0.
func travelTime(distance, speed float64) time.Duration {
	if distance >= speed*time.Hour.Seconds() {
		return time.Hour
	}
	return time.Duration(distance / speed * float64(time.Second))
}

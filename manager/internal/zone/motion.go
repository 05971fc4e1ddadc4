package zone

import (
	"math"
	"slices"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/manager/internal/pathfind"
)

// replanInterval is how often a follower looks for a new path to a target that moves.
const replanInterval = 500 * time.Millisecond

// motion is an NPC's walk, for which a task waits.
type motion struct {
	entity *Entity
	task   *Task
	at     pathfind.Point // unrounded, so that small strides add up
	goal   pathfind.Point
	path   []pathfind.Point
	search *pathfind.Search
	moving bool
	over   bool
	// edition is the walls' edition when the path was planned. If walls were added
	// since, each stride is checked.
	edition uint64

	target   *Entity // when following
	within   float64
	deadline time.Time
	planned  time.Time
}

func pointOf(p events.Position) pathfind.Point { return pathfind.Point{X: p.X, Y: p.Y} }

// WalkTo makes the running task wait until the NPC has walked to a position.
// It is woken with true, or with false if there is no way or the walk is cut short.
func (e *Entity) WalkTo(to events.Position) error {
	return e.setOut(&motion{goal: pointOf(to.Rounded())}, to.Valid() && e.zone.Free(to.Rounded()))
}

// Follow is WalkTo for a target that moves. It succeeds within a distance of
// the target, and fails after the timeout, if any, or when the target is out of view.
func (e *Entity) Follow(target *Entity, within float64, timeout time.Duration) error {
	m := &motion{target: target, goal: pointOf(target.position), within: within}
	if timeout > 0 {
		m.deadline = e.zone.now.Add(timeout)
	}
	return e.setOut(m, !target.gone)
}

func (e *Entity) setOut(m *motion, possible bool) error {
	if e.gone {
		return e.errGone()
	}
	z := e.zone
	return z.await(func(t *Task) {
		if !possible || e.gone {
			t.wakeWith(false)
			return
		}
		e.halt()
		m.entity, m.task, m.at = e, t, pointOf(e.position)
		e.npc.motion = m
		t.abandon = func() { m.finish(false) }
		z.motions = append(z.motions, m)
		m.plan()
	})
}

// Stop cuts an NPC's walk short.
func (e *Entity) Stop() error {
	if err := e.change(0); err != nil {
		return err
	}
	e.zone.onApply(func() { e.halt() })
	return nil
}

func (e *Entity) halt() {
	if m := e.npc.motion; m != nil {
		m.finish(false)
	}
}

// resumeWalk finds an NPC a new way to its goal, after it was moved.
func (e *Entity) resumeWalk() {
	if m := e.npc.motion; m != nil {
		m.at = pointOf(e.position)
		m.plan()
	}
}

func (m *motion) finish(arrived bool) {
	m.over, m.entity.npc.motion = true, nil
	m.cancelSearch()
	m.stand()
	m.task.wakeWith(arrived)
}

func (m *motion) cancelSearch() {
	if m.search != nil {
		m.search.Cancel()
		m.search = nil
	}
}

func (m *motion) stand() {
	if e := m.entity; m.moving {
		m.moving, e.news.stopped = false, true
		e.zone.touch(e)
	}
}

// plan finds a way to the goal. The NPC waits where it is while a search runs.
func (m *motion) plan() {
	z := m.entity.zone
	m.cancelSearch()
	m.planned, m.path, m.edition = z.now, m.path[:0], z.walls.edition
	from := pointOf(m.entity.position)
	if z.paths.Direct(from, m.goal) {
		m.path = append(m.path, m.goal)
		return
	}
	m.at = from
	m.search = z.paths.Find(from, m.goal, func(path []pathfind.Point, ok bool) {
		if m.search, m.path = nil, path; !ok {
			m.finish(false)
		}
	})
}

func (z *Zone) advanceMotions(seconds float64) {
	z.motions = slices.DeleteFunc(z.motions, func(m *motion) bool {
		if !m.over {
			m.advance(seconds)
		}
		return m.over
	})
}

func (m *motion) advance(seconds float64) {
	e := m.entity
	stride := e.speed * seconds
	if m.target != nil {
		if !m.track() {
			return
		}
		if len(m.path) == 1 { // on the last leg, go no nearer than asked
			stride = min(stride, e.position.Distance(m.target.position)-m.within+0.01)
		}
	}
	if m.search != nil || e.npc.prompts > 0 || e.force.held || stride <= 0 {
		m.stand()
		return
	}
	if m.edition != e.zone.walls.edition && m.barred(stride) {
		m.stand()
		e.resumeWalk()
		return
	}
	m.walk(stride)
	if m.target == nil && len(m.path) == 0 || m.target != nil && m.caughtUp() {
		m.finish(true)
	}
}

func (m *motion) caughtUp() bool {
	return within(m.entity.position, m.target.position, m.within) && m.entity.CanSee(m.target)
}

// track keeps a follower's path pointed at its target, and reports whether it goes on.
func (m *motion) track() bool {
	z, goal := m.entity.zone, pointOf(m.target.position)
	switch {
	case m.caughtUp():
		m.finish(true)
	case !m.entity.Sees(m.target) || !m.deadline.IsZero() && !z.now.Before(m.deadline):
		m.finish(false)
	case m.search != nil || goal == m.goal && len(m.path) > 0:
	case len(m.path) <= 1 || z.now.Sub(m.planned) >= replanInterval:
		m.goal = goal
		m.plan()
	}
	return !m.over
}

// barred reports whether a wall lies on the path within a distance, or a little beyond.
func (m *motion) barred(distance float64) bool {
	const margin = 0.5 // so that it stops short of a door, and not in its face
	from, walls := m.at, m.entity.zone.walls.Grid
	distance += margin
	for _, to := range m.path {
		leg := math.Hypot(to.X-from.X, to.Y-from.Y)
		if leg > distance {
			to.X, to.Y = from.X+(to.X-from.X)*distance/leg, from.Y+(to.Y-from.Y)*distance/leg
		}
		if walls.Blocks(from.X, from.Y, to.X, to.Y) {
			return true
		}
		if from, distance = to, distance-leg; distance <= 0 {
			break
		}
	}
	return false
}

// walk goes a distance along the path.
func (m *motion) walk(distance float64) {
	position := m.entity.position
	for len(m.path) > 0 && distance > 0 {
		dx, dy := m.path[0].X-m.at.X, m.path[0].Y-m.at.Y
		leg := math.Sqrt(dx*dx + dy*dy)
		if leg > 0 {
			position.Facing = math.Atan2(dy, dx) * 180 / math.Pi
		}
		if leg <= distance {
			m.at, m.path = m.path[0], m.path[1:]
		} else {
			m.at.X, m.at.Y = m.at.X+dx*distance/leg, m.at.Y+dy*distance/leg
		}
		distance -= leg
	}
	position.X, position.Y = m.at.X, m.at.Y
	if position = position.Rounded(); position != m.entity.position {
		m.moving, m.entity.news.stopped = true, false
		m.entity.moveTo(position)
	}
}

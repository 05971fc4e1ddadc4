package zone

import (
	"errors"
	"maps"
	"time"
)

// RanAway reports whether a script was stopped for taking too long or too much.
func RanAway(err error) bool {
	var stopped interface{ RanAway() bool }
	return errors.As(err, &stopped) && stopped.RanAway()
}

// suspects lists the code that ran away the last time it ran, by TaskConfig.Code or listener. Such code is held
// back, or a thousand NPCs with the same endless loop would starve every other task.
type suspects map[any]suspect

type suspect struct {
	strikes int
	last    time.Time
}

// note records how a stretch of some code ended.
func (s *suspects) note(code any, err error, now time.Time) {
	if err == nil || code == nil || !RanAway(err) {
		delete(*s, code)
		return
	}
	if *s == nil {
		*s = suspects{}
	}
	maps.DeleteFunc(*s, func(_ any, old suspect) bool { return now.Sub(old.last) > maxRetry })
	(*s)[code] = suspect{(*s)[code].strikes + 1, now}
}

// heldUntil is when tasks of some code may next run.
func (s suspects) heldUntil(code any) time.Time {
	if found := s[code]; found.strikes >= maxStrikes {
		return found.last.Add(runawayPause)
	}
	return time.Time{}
}

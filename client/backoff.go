package client

import (
	"math/rand/v2"
	"time"
)

// backoff gives waits that double, each cut at random by up to three quarters,
// so that a crowd which lost its server together does not return together.
type backoff struct {
	first, last time.Duration
	ceiling     time.Duration
}

func (b *backoff) next() time.Duration {
	b.ceiling = min(max(2*b.ceiling, b.first), b.last)
	return b.ceiling - rand.N(b.ceiling*3/4)
}

func (b *backoff) reset() { b.ceiling = 0 }

// absence paces the logins of a client that has lost its session. Pauses are short at first, since most
// outages are a restart or a failover, and then grow to spare the server.
type absence struct {
	spent time.Duration // in tries, pauses and short sessions
	waits backoff
}

func (a *absence) hurried() bool { return a.spent < hurryTime }

// afterSession resets the pauses after a long session. A short one counts as part of the same outage, even if
// the player got into the world.
func (a *absence) afterSession(lasted time.Duration) {
	if a.spent += lasted; lasted > steadySession {
		*a = absence{}
	}
}

// pause returns the wait after a try, given how long that took and what the server asked for.
func (a *absence) pause(took, asked time.Duration) time.Duration {
	a.spent += took
	a.waits.first, a.waits.last = firstLoginWait, lastLoginWait
	if a.hurried() {
		a.waits.last = hurriedLoginWait
	}
	wait := asked + max(a.waits.next()-took, 0)
	if a.hurried() && asked > 0 {
		wait = hurriedLoginWait - rand.N(hurriedLoginWait/2)
	}
	a.spent += wait
	return wait
}

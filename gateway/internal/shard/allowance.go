package shard

import (
	"time"

	"github.com/superserver/superserver/internal/protocol/rates"
)

// allowance is a token bucket in one word: the time until which it has been
// spent. A step consults three, and rate.Limiter would cost a cache miss for each.
type allowance time.Duration

// quota is an allowance's rate and burst.
type quota struct{ each, burst time.Duration }

func newQuota(perSecond, burst int) quota {
	each := time.Second / time.Duration(perSecond)
	return quota{each, each * time.Duration(burst)}
}

// has reports whether n could be taken. Times count from the session's start.
func (a allowance) has(q quota, now time.Duration, n int) bool {
	return max(time.Duration(a)-now, 0)+q.each*time.Duration(n) <= q.burst
}

// take takes n if it can.
func (a *allowance) take(q quota, now time.Duration, n int) bool {
	ok := a.has(q, now, n)
	if ok {
		*a = allowance(max(time.Duration(*a), now) + q.each*time.Duration(n))
	}
	return ok
}

// quotas are the same for all a shard's sessions.
type quotas struct{ packets, steps, events, bytes, snapshots, attaches quota }

func newQuotas(eventRate int) quotas {
	return quotas{
		packets:   newQuota(packetsPerSecond, packetBurst),
		steps:     newQuota(rates.Steps, rates.StepBurst),
		events:    newQuota(eventRate, eventRate*rates.EventBurstSeconds),
		bytes:     newQuota(rates.Bytes, rates.ByteBurst),
		snapshots: newQuota(snapshotsPerSecond, snapshotBurst),
		attaches:  newQuota(attachesPerSecond, attachBurst),
	}
}

// age is the time that a session's allowances go by.
func (s *session) age() time.Duration { return s.shard.now.Sub(s.since) }

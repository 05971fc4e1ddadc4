// Package histogram counts durations without a lock or an allocation, for hot
// paths that must not know Prometheus. Any goroutine may use a Histogram.
package histogram

import (
	"slices"
	"sync/atomic"
	"time"
)

const us, ms = time.Microsecond, time.Millisecond

// bounds are the buckets' upper ends. They are closest round a tick's 50 ms.
var bounds = [...]time.Duration{
	100 * us, 250 * us, 500 * us, ms, 2500 * us, 5 * ms, 10 * ms, 15 * ms, 25 * ms, 50 * ms, 100 * ms, 250 * ms, time.Second, 5 * time.Second,
}

// Histogram counts durations. The zero value is empty.
type Histogram struct {
	counts [len(bounds) + 1]atomic.Uint64
	sum    atomic.Int64
}

// Add counts one duration.
func (h *Histogram) Add(d time.Duration) {
	i, _ := slices.BinarySearch(bounds[:], d)
	h.counts[i].Add(1)
	h.sum.Add(int64(d))
}

// Snapshot is a Histogram at one time, in seconds.
type Snapshot struct {
	Count  uint64
	Sum    float64
	AtMost map[float64]uint64 // how many were no longer than each bound
}

// Snapshot returns the counts so far.
func (h *Histogram) Snapshot() Snapshot {
	s := Snapshot{Sum: time.Duration(h.sum.Load()).Seconds(), AtMost: make(map[float64]uint64, len(bounds))}
	for i := range h.counts {
		if s.Count += h.counts[i].Load(); i < len(bounds) {
			s.AtMost[bounds[i].Seconds()] = s.Count
		}
	}
	return s
}

package shard

import "time"

// strain tells when a shard has more to write than it has time for. One slow
// round may be a pause or a burst; only a run of them counts.
type strain struct {
	since time.Time // when the run of slow rounds began; zero after a quick one
	until time.Time
}

func (s *strain) noteRound(began, ended time.Time) {
	switch {
	case ended.Sub(began) < slowRound:
		s.since = time.Time{}
	case s.since.IsZero():
		s.since = ended
	case ended.Sub(s.since) >= strainAfter:
		s.until = ended.Add(strainLasts)
	}
}

func (s *strain) at(now time.Time) bool { return now.Before(s.until) }

// Strained reports whether more players would make it worse for those who are in.
func (s *Shard) Strained() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.strain.at(time.Now())
}

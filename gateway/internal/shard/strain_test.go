package shard

import (
	"testing"
	"time"
)

func TestOnlyARunOfSlowRoundsIsAStrainAndItPasses(t *testing.T) {
	var s strain
	now := time.Unix(0, 0)
	rounds := func(n int, each time.Duration) bool {
		for range n {
			s.noteRound(now, now.Add(each))
			now = now.Add(each)
		}
		return s.at(now)
	}
	if rounds(1, time.Minute) || rounds(100, slowRound-1) || rounds(10, slowRound) {
		t.Error("a pause, or a moment of slow rounds, counts as a strain")
	}
	if !rounds(int(strainAfter/slowRound), slowRound) {
		t.Error("seconds of slow rounds do not")
	}
	if rounds(int(strainLasts/time.Millisecond), time.Millisecond) {
		t.Error("it outlasts the load")
	}
}

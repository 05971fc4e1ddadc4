package server

import "testing"

func TestTheSharesOfFilesFitTheLimitAndItsAdviceIsEnough(t *testing.T) {
	for _, players := range []int{1, 10, 47, 48, 1000, 20_000, 1_000_000} {
		for _, limit := range []int{32, 64, 128, 1024, 20_000, 131_072, noFileLimit} {
			s := shareFiles(limit, players)
			if s.players < 1 || s.players > players || s.logins < 1 || s.feeds <= s.players || s.logins+s.feeds > limit-min(ownFiles, limit/2) {
				t.Errorf("%d players under a limit of %d get %+v", players, limit, s)
			}
		}
		if s := shareFiles(filesFor(players), players); s.players != players {
			t.Errorf("%d players are advised a limit of %d, and get %+v", players, filesFor(players), s)
		}
	}
}

package shard

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/superserver/superserver/internal/link"
)

func TestAHandleIsNeverUsedTwiceAndFindsOnlyItsOwnSession(t *testing.T) {
	for _, sessions := range []table{{index: 0, count: 1}, {index: 0, count: 3}, {index: 15, count: 16}} {
		random, ever := rand.New(rand.NewPCG(1, 0)), map[link.Session]*session{}
		var live []*session
		for range 2000 {
			if i := random.IntN(40); i < len(live) {
				sessions.remove(live[i].handle)
				live = slices.Delete(live, i, i+1)
				continue
			}
			s := new(session)
			if sessions.add(s); s.handle == 0 || ever[s.handle] != nil || uint64(s.handle)%sessions.count != sessions.index {
				t.Fatalf("shard %d of %d gave the handle %d", sessions.index, sessions.count, s.handle)
			}
			live, ever[s.handle] = append(live, s), s
		}
		for handle, s := range ever {
			if !slices.Contains(live, s) {
				s = nil
			}
			if sessions.session(handle) != s {
				t.Fatalf("the handle %d finds the wrong session", handle)
			}
		}
		if len(sessions.slots) > 40 || len(slices.Collect(sessions.all)) != len(live) || sessions.session(0) != nil {
			t.Errorf("%d slots for %d sessions", len(sessions.slots), len(live))
		}
	}
}

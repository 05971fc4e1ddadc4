package terminal

import (
	"testing"
	"time"

	"github.com/superserver/superserver/client"
)

func TestAKeyHeldThroughAPortalHaltsWhetherItOrTheWelcomeComesFirst(t *testing.T) {
	for _, keysFirst := range []int{0, 1, 3} {
		var s steering
		now := time.Unix(0, 0)
		walks := func(zone string, after time.Duration) bool {
			now = now.Add(after)
			w := client.World{Zone: zone, Bounds: client.Bounds{Width: 20, Height: 20}}
			_, ok := s.press(now, tile{1, 0}, w, tile{4, 4}.centre(), false)
			return ok
		}
		if !walks("town", 0) {
			t.Fatal("the first press gave no goal")
		}
		for i := range 5 {
			if i == keysFirst {
				s.enter("forest")
			}
			if walks("forest", repeatGap/2) {
				t.Errorf("with the Welcome after %d repeats, repeat %d walked on", keysFirst, i+1)
			}
		}
		if !walks("forest", repeatGap) {
			t.Error("a new press gave no goal")
		}
	}
}

package client

import (
	"testing"
	"time"
)

func TestBackoffDoublesToItsLimitAndSpreadsACrowd(t *testing.T) {
	firsts := map[time.Duration]bool{}
	for range 100 {
		b := backoff{first: time.Second, last: 8 * time.Second}
		for _, ceiling := range []time.Duration{1, 2, 4, 8, 8} {
			if wait := b.next(); wait > ceiling*time.Second || wait < ceiling*time.Second/4 {
				t.Fatalf("waits %v under a ceiling of %d s", wait, ceiling)
			}
		}
		b.reset()
		firsts[b.next()/(100*time.Millisecond)] = true
	}
	if len(firsts) < 5 || len(firsts) > 9 {
		t.Errorf("first waits fall in these tenths of a second: %v", firsts)
	}
}

func TestOnlyASteadySessionMakesTheNextLoginPrompt(t *testing.T) {
	var away absence
	for i, hurried := range []bool{true, true, false, false} {
		if away.afterSession(7 * time.Second); away.hurried() != hurried {
			t.Errorf("after %d sessions of 7 s, hurried is not %v", i+1, hurried)
		}
	}
	if away.afterSession(9 * time.Second); !away.hurried() {
		t.Error("a steady session counted for nothing")
	}
}

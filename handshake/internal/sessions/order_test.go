package sessions

import (
	"errors"
	"math/rand/v2"
	"testing"
)

// The model interleaves commits, reads, admissions and polls at random.
func TestAChangeEndsExactlyTheSessionsOlderThanIt(t *testing.T) {
	type login struct{ character, began, known uint64 }
	for seed := range uint64(200) {
		random, o := rand.New(rand.NewPCG(seed, 0)), New(0)
		var log []uint64 // the character of each change
		var reading []login
		last, live := map[uint64]uint64{}, map[uint64]uint64{}
		apply := func() {
			number := o.Applied() + 1
			c := log[number-1]
			o.Apply(number, c, func() {
				if known, ok := live[c]; ok && known >= number {
					t.Fatalf("seed %d: change %d ended a session that knew of it", seed, number)
				}
				delete(live, c)
			})
		}
		for range 200 {
			switch c, step := random.Uint64N(3), random.IntN(4); {
			case step == 0:
				log = append(log, c)
				last[c] = uint64(len(log))
			case step == 1:
				reading = append(reading, login{c, o.Applied(), last[c]})
			case step == 2 && len(reading) > 0:
				i := random.IntN(len(reading))
				l := reading[i]
				reading = append(reading[:i], reading[i+1:]...)
				err := o.Admit(t.Context(), l.character, l.began, l.known, func() error { live[l.character] = l.known; return nil })
				if err != nil && l.known == last[l.character] {
					t.Fatalf("seed %d: an up-to-date login got %v", seed, err)
				}
			case step == 3 && o.Applied() < uint64(len(log)):
				apply()
			}
			for number, c := range log[:o.Applied()] {
				if known, ok := live[c]; ok && known <= uint64(number) {
					t.Fatalf("seed %d: a session outlived change %d", seed, number+1)
				}
			}
		}
		for o.Applied() < uint64(len(log)) {
			apply()
		}
		if len(o.ahead) != 0 {
			t.Fatalf("seed %d: %v is never forgotten", seed, o.ahead)
		}
	}
}

func TestALoginOlderThanTheMemoryIsStale(t *testing.T) {
	o := New(0)
	for n := range uint64(remembered + 1) {
		o.Apply(n+1, n+1, func() {})
	}
	if err := o.Admit(t.Context(), 1, 0, 0, func() error { return nil }); !errors.Is(err, ErrStale) || len(o.recent) != remembered {
		t.Errorf("got %v, remembering %d", err, len(o.recent))
	}
}

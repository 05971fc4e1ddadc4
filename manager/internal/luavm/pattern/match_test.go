package pattern

import (
	"strings"
	"testing"
)

type stepCounter struct{ steps int }

const enough = 100_000

func (t *stepCounter) Spend(steps int) {
	if t.steps += steps; t.steps > enough {
		panic(t)
	}
}

// find is Find, with stopped set if it took more than enough steps.
func find(m *Matcher, from int) (found, stopped bool) {
	m.Meter = new(stepCounter)
	defer func() {
		r := recover()
		if _, stopped = r.(*stepCounter); r != nil && !stopped {
			panic(r)
		}
	}()
	return m.Find(from), false
}

func TestLeadingRunsAreLinearAndBacktrackingIsMetered(t *testing.T) {
	for source, wantStopped := range map[string]bool{"%s+$": false, "%s*y": false, ".-y": false, " * * *y": true} {
		p, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		found, stopped := find(&Matcher{Pattern: p, Subject: strings.Repeat(" ", 10_000) + "x"}, 0)
		if found || stopped != wantStopped {
			t.Errorf("%s: found %v, stopped %v", source, found, stopped)
		}
	}
}

func FuzzFindAgreesWithTryingEveryStart(f *testing.F) {
	f.Add("%s+$", "a  b  ")
	f.Add("(a*(.)%2)()%b()%f[%z]", "aabb(c)")
	f.Add("[^%d-x]-b?c", "12aabc")
	f.Fuzz(func(t *testing.T, source, subject string) {
		p, err := Compile(source)
		if err != nil || p.Anchored {
			return
		}
		fast := Matcher{Pattern: p, Subject: subject}
		found, stopped := find(&fast, 0)
		anchored := *p
		anchored.Anchored = true
		slow, want := Matcher{Pattern: &anchored, Subject: subject}, false
		for from := 0; from <= len(subject) && !want && !stopped; from++ {
			want, stopped = find(&slow, from)
		}
		if stopped {
			return
		}
		if found != want || found && (fast.Whole != slow.Whole || fast.Captures != slow.Captures) {
			t.Fatalf("got %v %v, want %v %v", found, fast.Whole, want, slow.Whole)
		}
		for _, c := range fast.Captures[:p.Captures] {
			if found && c.End != Position && (c.Start > c.End || c.End > len(subject)) {
				t.Fatalf("capture %v", c)
			}
		}
	})
}

package shard

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestTheFirstTimerIsAlwaysTheEarliest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all timers
		var sessions []*session
		due := map[*session]time.Time{}
		someTime := func() time.Time { return time.Unix(rapid.Int64Range(0, 50).Draw(t, "due"), 0) }
		someSession := func() int {
			if len(sessions) == 0 {
				t.Skip()
			}
			return rapid.IntRange(0, len(sessions)-1).Draw(t, "session")
		}
		t.Repeat(map[string]func(*rapid.T){
			"add": func(*rapid.T) {
				s := &session{}
				sessions, due[s] = append(sessions, s), someTime()
				all.add(s, due[s])
			},
			"set": func(*rapid.T) {
				s := sessions[someSession()]
				due[s] = someTime()
				all.set(s, due[s])
			},
			"remove": func(*rapid.T) {
				i := someSession()
				all.remove(sessions[i])
				delete(due, sessions[i])
				sessions = slices.Delete(sessions, i, i+1)
			},
			"": func(*rapid.T) {
				first, at := all.first()
				if !at.Equal(due[first]) || (first == nil) != (len(due) == 0) || slices.ContainsFunc(sessions, func(s *session) bool { return due[s].Before(at) }) {
					t.Fatalf("the first is due at %v, of %v", at, due)
				}
			},
		})
	})
}

package zone

import "github.com/superserver/superserver/internal/prefetch"

// lookAhead is how far ahead of a loop over entities their memory is asked for.
const lookAhead = 4

// Prefetch asks the processor to cache the memory that these players' steps will need.
func (z *Zone) Prefetch(sessions []*Session) {
	var found [PrefetchBatch]*Player
	players := found[:0]
	for _, session := range sessions {
		if p := z.sessions[session]; p != nil {
			prefetch.Value(p)
			players = append(players, p)
		}
	}
	for level := range 2 {
		for _, p := range players {
			z.rules.Prefetch(p, level)
		}
	}
}

// PrefetchBatch is few enough players to stay in the cache until their turns.
const PrefetchBatch = 32

func prefetchAhead[T any](list []*T, i int) {
	if i += lookAhead; i < len(list) {
		prefetch.Value(list[i])
	}
}

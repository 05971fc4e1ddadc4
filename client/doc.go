// Package client is the Go SDK: it joins a SuperServer world, and fits a game loop.
//
// [Connect] logs in and returns once the player sees the world. From then on
// the network runs in the background. Each frame, a game sends what its player
// does ([Client.WalkToward], [Client.Talk], [Client.Send] and others), drains
// what has happened ([Client.Poll]) and draws [Client.World]. None of these waits.
//
// Before that, [ListCharacters] and [CreateCharacter] serve a selection screen, whose
// choice goes in [Config.Character].
//
// # Time
//
// What others do is played [Config.PlayoutDelay] after it could first have
// arrived, so that their motion is smooth on an uneven network. Notices keep
// their place among it. Verdicts and placements are not delayed. With
// [Config.AdaptivePlayout], the delay grows while the link is lossy.
//
// # Trouble
//
// A change of address, blocked UDP and a dropped feed need nothing from the
// game. When a session ends, open events get the verdict "unknown" and are never
// sent again; a [Closed] follows. Unless that is final, the client logs in
// again by its token, and a new [Welcome] comes. It pauses for at most 2 s between
// tries for the first 20 s, and then for up to 8 s more than the server asks.
//
// # A game that falls behind
//
// The queue holds 16,384 happenings or 16 MiB. Past that, each waiting Enter,
// Leave, Move and Change gives way to one [Refresh]. If the queue is still more
// than half full, the oldest talk, casts and emits go, and only then the oldest
// verdicts and notices; a [Gap] counts them. The session lives on regardless.
//
// One lock guards all of a Client's state, so any goroutine may call any method.
package client

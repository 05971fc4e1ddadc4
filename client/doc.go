// Package client is the Go SDK for playing in a SuperServer world, from a game loop or a bot.
//
// [Connect] logs in and returns once the player sees the world. From then on
// the network runs in the background. Each frame, a game sends what its player
// does ([Client.WalkToward], [Client.Talk], [Client.Send] and others), drains
// what has happened ([Client.Poll]) and draws [Client.World]. None of these waits.
//
// An event is something that the player sends, and its verdict says whether the server accepted it. A
// happening is anything that the game is told, verdicts included. The feed is the TCP connection that brings
// the world's updates.
//
// For a character selection screen, use [ListCharacters] and [CreateCharacter], and put
// the choice in [Config.Character].
//
// # Time
//
// What other entities do is held back for [Config.PlayoutDelay], so that their motion is smooth on an uneven
// network. Notices are held back with it, and stay in order. Verdicts, and the server's changes to the
// player's position, are not delayed. With [Config.AdaptivePlayout], the delay grows while the link is lossy.
//
// # Trouble
//
// A change of address, blocked UDP and a dropped feed need nothing from the
// game. When a session ends, the events that still await a verdict get
// "unknown" and are never sent again; a [Closed] follows. Unless that is final,
// the client logs in again by its token, and a new [Welcome] comes. It pauses for at most 2 s between
// tries for the first 20 s, and then for up to 8 s more than the server asks.
//
// # A game that falls behind
//
// The queue holds 16,384 happenings or 16 MiB. Past that, one [Refresh] replaces every queued Enter,
// Leave, Move, Change and WallChange. If the queue is still more than half full, the oldest talk,
// casts and emits are dropped, and only then the oldest verdicts and notices; a [Gap] counts them.
// The session lives on regardless.
//
// One lock guards all of a Client's state, so any goroutine may call any method.
package client

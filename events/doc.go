// Package events is the vocabulary that a game shares with the server: the events
// that a player sends, the reasons for which they are rejected, entities,
// positions, and their limits. Package client sends and receives them, and
// docs/protocol.md gives their bytes.
//
// It holds plain values only, and shares no state.
package events

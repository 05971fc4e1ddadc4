// Package wire encodes what a client and a server say to each other: events, replies,
// world records, the feed's frames and a WebSocket's parts. docs/protocol.md gives
// every byte.
//
// Append encodes a value. Parse overwrites it with a decoded one, and keeps no
// reference to its input. It ignores bytes after the fields that it knows, so
// the protocol can grow.
//
// The package opens no socket and shares no state.
package wire

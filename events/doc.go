// Package events is what a client and a server say to each other: the events
// that a client sends, the replies that come back by datagram, and the frames
// and world records of the feed. docs/protocol.md gives every byte.
//
// Each type has an Append method, which encodes it, and a Parse method, which
// overwrites it with a decoded one and keeps no reference to its input. Parse
// ignores bytes after the fields that it knows, so the protocol can grow.
//
// The package opens no socket and shares no state.
package events

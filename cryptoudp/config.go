package cryptoudp

import (
	"errors"
	"fmt"
	"net/netip"
	"time"
)

// Session identifies a session. It is not secret.
type Session uint64

// Key is a session's secret, from which each direction's key is derived.
type Key [16]byte

// Format prints a placeholder for every verb, which keeps keys out of logs.
func (Key) Format(f fmt.State, _ rune) { fmt.Fprint(f, "[secret]") }

// Role tells the two ends of a session apart.
type Role uint8

const (
	// Client speaks first, keeps the session alive and chooses between UDP and the tunnel.
	Client Role = iota
	// Server learns the client's address and follows it.
	Server
)

// Kind is what a channel promises.
type Kind uint8

const (
	// ReliableOrdered delivers each message once, in the order sent.
	ReliableOrdered Kind = iota
	// ReliableUnordered delivers each message once, as soon as it is whole.
	ReliableUnordered
	// UnreliableSequenced delivers a message at most once, and never after a newer one.
	UnreliableSequenced
)

// Config describes one end of a session. Both ends need the same Session, Key and Channels.
type Config struct {
	Session Session
	Key     Key
	Role    Role
	// Channels gives each channel's kind. Nil means the protocol's four: two ReliableOrdered,
	// one ReliableUnordered, one UnreliableSequenced.
	Channels []Kind
	// Timeout is the silence that ends the session, and the longest that Disconnect waits.
	// Zero means 10 seconds.
	Timeout time.Duration
	// Remote is the server's address. A client needs it; a server ignores it.
	Remote netip.AddrPort
	// QueueBytes bounds each channel's unsent and unacked messages, counting 32 extra bytes for
	// each message or fragment. An empty queue takes any one message. Zero means 256 KiB.
	QueueBytes int
}

func (c Config) check() error {
	switch {
	case c.Role > Server:
		return fmt.Errorf("cryptoudp: unknown role %d: use Client or Server", c.Role)
	case c.Role == Client && !c.Remote.IsValid():
		return errors.New("cryptoudp: a client needs the server's address: set Config.Remote")
	case len(c.Channels) > maxChannels:
		return fmt.Errorf("cryptoudp: %d channels: use at most %d", len(c.Channels), maxChannels)
	case c.Timeout < 0 || c.QueueBytes < 0:
		return errors.New("cryptoudp: Timeout or QueueBytes is negative: use 0 for the default")
	}
	for i, kind := range c.Channels {
		if kind > UnreliableSequenced {
			return fmt.Errorf("cryptoudp: channel %d has unknown kind %d: use one of the Kind constants", i, kind)
		}
	}
	return nil
}

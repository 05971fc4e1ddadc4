// Package cryptoudp carries messages over UDP: sealed with AES-128-GCM, checked by CRC-32,
// acknowledged, and resent or ordered as their channel demands. A session survives a change of
// address, and while UDP is blocked it moves to a tunnel: another connection, such as TCP, that the
// caller provides. Reliable messages are sent no faster than the link carries them. The package
// knows no game. docs/protocol.md gives the bytes and the timers.
//
// [Peer] is one end of one session, as a state machine that is given its time and its bytes. It
// has no socket, clock or goroutine, and belongs to whichever goroutine calls it. [Conn] runs a
// Peer on a socket for programs that need a single session.
//
// The two ends must get their [Session] and [Key] by some other secure means, such as TLS, and
// use the pair for one Peer on each side, once: a second Peer would repeat the first one's nonces.
package cryptoudp

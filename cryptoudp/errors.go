package cryptoudp

import "errors"

// Why a datagram was dropped, in the order of the checks. They are returned bare, so that a
// flood of junk allocates nothing.
var (
	ErrLength  = errors.New("cryptoudp: datagram is too short or too long")
	ErrVersion = errors.New("cryptoudp: datagram is of another protocol version")
	ErrCRC     = errors.New("cryptoudp: datagram is damaged: wrong CRC")
	ErrSession = errors.New("cryptoudp: datagram is for another session")
	ErrReplay  = errors.New("cryptoudp: datagram is a repeat or too old")
	ErrTag     = errors.New("cryptoudp: datagram is forged or sealed with another key")
	// ErrMalformed also ends the session, with ReasonProtocolError.
	ErrMalformed = errors.New("cryptoudp: datagram has a malformed body")
	// ErrWindow means that a part was not stored, so the datagram is not acked.
	ErrWindow = errors.New("cryptoudp: datagram runs ahead of the send window")
)

// Why a message was refused.
var (
	ErrChannel   = errors.New("cryptoudp: no such channel: list it in Config.Channels")
	ErrTooLarge  = errors.New("cryptoudp: message is over 32 KiB: split it")
	ErrQueueFull = errors.New("cryptoudp: channel's send queue is full: wait for acks or raise Config.QueueBytes")
	ErrClosed    = errors.New("cryptoudp: session has ended")
)

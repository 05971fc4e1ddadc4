// Package rates holds what a gateway allows, so that others agree with it, such as
// the clients that pace themselves. Each burst is a 10 s outage's backlog
// arriving at once, or more.
package rates

const (
	// Steps a second allow one for each frame of a fast display.
	Steps = 120
	// StepBurst is the most steps at once.
	StepBurst = 1500

	// DefaultEvents a second, steps aside, is a rate that the operator may change.
	DefaultEvents = 100
	// EventBurstSeconds is how many seconds' worth of events may come at once.
	EventBurstSeconds = 10

	// Bytes a second count all events.
	Bytes = 256 << 10
	// ByteBurst is over 100 of the largest events.
	ByteBurst = 4 << 20
)

// DefaultPlayers is how many sessions a gateway takes, unless it is told another number.
const DefaultPlayers = 20_000

// Package rates holds a gateway's rate limits, for the gateway and for the clients that
// pace themselves. Each burst is large enough for all that a 10 s outage holds up.
package rates

const (
	// Steps is the limit for each second. It allows one for each frame of a fast display.
	Steps = 120
	// StepBurst is the most steps at once.
	StepBurst = 1500

	// DefaultEvents is the limit for each second on events other than steps. The operator may change it.
	DefaultEvents = 100
	// EventBurstSeconds is how many seconds' worth of events may come at once.
	EventBurstSeconds = 10

	// Bytes is the limit for each second on the size of all events.
	Bytes = 256 << 10
	// ByteBurst is over 100 of the largest events.
	ByteBurst = 4 << 20
)

// DefaultPlayers is how many sessions a gateway takes, unless it is told another number.
const DefaultPlayers = 20_000

package events

// The reasons for which the server itself rejects an event. Scripts add their own.
const (
	ReasonTooFast      = "too_fast"      // the step is further than the player's speed allows
	ReasonOutOfBounds  = "out_of_bounds" // the step leaves the zone
	ReasonBlocked      = "blocked"       // the step meets a wall
	ReasonStale        = "stale"         // a step from before the last placement, or an event meant for another zone
	ReasonBadArgs      = "bad_args"      // Detail names the field
	ReasonUnknownEvent = "unknown_event" // no script handles it
	ReasonForbidden    = "forbidden"     // the event demands a role that the player lacks
	ReasonNoTarget     = "no_target"     // the player sees no such entity
	ReasonTooFar       = "too_far"       // the NPC is out of reach
	ReasonNoPrompt     = "no_prompt"     // the prompt is no longer open
	ReasonRateLimited  = "rate_limited"  // too many events; nothing ran
	ReasonBusy         = "busy"          // the server is behind; nothing changed, so try again
	ReasonScriptError  = "script_error"  // a script failed, and was undone

	// ReasonUnknown is never sent. A client gives it to an event whose session
	// ended before the verdict came: it may or may not have run.
	ReasonUnknown = "unknown"
)

package client

import "github.com/superserver/superserver/events"

// The world's own types, so that a game needs no second import.
type (
	// EntityID identifies a player or an NPC, while both it and the player stay in the zone.
	EntityID = events.EntityID
	// Entity is a player or an NPC. Its Properties are a JSON object, or empty.
	Entity = events.Entity
	// Position is a place, in map tiles, and a direction, in degrees.
	Position = events.Position
	// Bounds is a zone's rectangle, in map tiles.
	Bounds = events.Bounds
)

// Happening is something that the game is told, by [Client.Poll] or [Client.Next]. It is one of [Welcome],
// [Enter], [Leave], [Move], [Change], [Talk], [Cast], [Emit], [Notice], [Prompt], [PromptEnd], [Verdict],
// [Placed], [WallChange], [Refresh], [Gap] and [Closed]. Ignore others: later versions may add some.
type Happening interface {
	// weight is the bytes of text that the happening holds.
	weight() int
}

// Welcome says that the player has entered a zone, by login or by travel.
// Forget every entity: an Enter follows for each one in view.
type Welcome struct {
	Self      Entity
	Zone, Map string
	Bounds    Bounds
}

// Enter says that an entity has come into view.
type Enter struct{ Entity }

// Leave says that an entity is out of view.
type Leave struct {
	ID   EntityID
	Name string
}

// Move says where another entity has got to.
type Move struct {
	ID       EntityID
	Name     string
	Position Position
	Stop     bool // it stands still now
	Jump     bool // it did not walk there
}

// Change says that an entity's speed or properties have changed. The entity may be the player.
type Change struct {
	Entity
	Changed string // the changed properties as a JSON object, with null for a removed one; or empty
}

// Talk is a line that an entity said, the player's own included.
type Talk struct {
	ID         EntityID
	Name, Text string
}

// Cast is a spell that an entity cast, the player's own included.
type Cast struct {
	ID          EntityID
	Name, Spell string
	Target      EntityID // 0 for none; it may be out of view
	AtPoint     bool
	Position    Position // if AtPoint
}

// Emit is a script's message to all who see an entity, or with ID 0 to the zone.
type Emit struct {
	ID   EntityID
	Name string // of the message, not of the entity
	Data string // JSON, or empty
}

// Notice is a script's message to this player. A session's notices come once
// and in order, or else a Gap stands in their place.
type Notice struct {
	Name string
	Data string // JSON, or empty
}

// Prompt asks the player to choose, and replaces an earlier one. See [Client.Answer].
type Prompt struct {
	ID      uint32
	From    EntityID // the NPC that asks, if any
	Name    string   // that NPC's
	Text    string
	Choices []string
}

// PromptEnd says that a prompt was withdrawn.
type PromptEnd struct{ ID uint32 }

// Verdict is the outcome of one of the player's events.
type Verdict struct {
	Ref      uint32 // as in the event's Ticket
	Event    string // "walk", "talk", "cast", "interact", "answer", or the name of a game's own
	Accepted bool
	Reply    string // if accepted: the handler's JSON, or empty
	// Reason says why the event was rejected: a script's own code, or one of the events.Reason constants. With
	// events.ReasonUnknown the session ended first, and the event may have run.
	Reason   string
	Detail   string   // if rejected: a sentence for people, or empty
	Tick     uint32   // in which it ran; 0 if it reached no zone
	Position Position // where the server now has the player
}

// Placed says that the server has put the player elsewhere in the zone. While a script pushes the
// player, a Placed comes at each tick.
type Placed struct {
	Position   Position
	Correction bool // because of a rejected step, and not by a script
}

// WallChange says that the zone's walls have changed. [World] has the new ones.
type WallChange struct{}

// Refresh replaces the Enter, Leave, Move, Change and WallChange happenings that
// the game was too slow to take. Replace every entity with these, and read the walls again.
type Refresh struct {
	Self     Entity
	Entities []Entity // all others, by ID
}

// Gap counts what was lost: notices that the server dropped while the feed was disconnected, or happenings
// that did not fit in the client's queue.
type Gap struct {
	Notices  int // prompts too; Client.Prompt has the latest that arrived
	Verdicts int // each is still in its Ticket
	Other    int // talk, casts, emits and the like
}

// Closed says that the session has ended.
type Closed struct {
	// Reason is final when it is "logoff", "replaced", "kicked", "banned",
	// "protocol_error" or "bad_token". After "timeout", "restart", "overloaded"
	// or "refused" (the server did not know the session) the client tries again.
	Reason string
	Detail string // what Reason does not say, such as the operator's words for a ban; or empty
	Final  bool   // the client will not log in again, and this is the last happening
}

func entityWeight(e Entity) int { return len(e.Kind) + len(e.Name) + len(e.Properties) }

func (h Welcome) weight() int  { return entityWeight(h.Self) + len(h.Zone) + len(h.Map) }
func (h Enter) weight() int    { return entityWeight(h.Entity) }
func (Leave) weight() int      { return 0 }
func (Move) weight() int       { return 0 }
func (h Change) weight() int   { return len(h.Properties) + len(h.Changed) }
func (h Talk) weight() int     { return len(h.Text) }
func (h Cast) weight() int     { return len(h.Spell) }
func (h Emit) weight() int     { return len(h.Name) + len(h.Data) }
func (h Notice) weight() int   { return len(h.Name) + len(h.Data) }
func (PromptEnd) weight() int  { return 0 }
func (h Verdict) weight() int  { return len(h.Reply) + len(h.Reason) + len(h.Detail) }
func (Placed) weight() int     { return 0 }
func (WallChange) weight() int { return 0 }
func (Refresh) weight() int    { return 0 } // a queue holds one at most, which shares the mirror's text
func (Gap) weight() int        { return 0 }
func (h Closed) weight() int   { return len(h.Detail) }

func (h Prompt) weight() int {
	n := len(h.Name) + len(h.Text)
	for _, choice := range h.Choices {
		n += len(choice)
	}
	return n
}

package events

// EntityID identifies a player or an NPC, while both it and the player stay in the zone. It is never 0.
type EntityID uint32

// PlayerKind is the Kind of every player's entity.
const PlayerKind = "player"

// Entity is a player or an NPC as others see it.
type Entity struct {
	ID         EntityID
	Kind       string // PlayerKind, or the NPC's kind
	Name       string
	Position   Position
	Speed      float64 // units a second
	Properties string  // the public properties: a JSON object, or empty
}

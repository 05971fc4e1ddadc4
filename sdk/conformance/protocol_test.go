package conformance_test

import (
	"cmp"
	"encoding/json"
	"strconv"
)

// fields are those of a command, or the arguments of a game's event.
type fields map[string]any

// output is a line from a driver: an answer if it has an ID, and otherwise a happening.
type output struct {
	ID      int             `json:"id,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   string          `json:"error,omitzero"`
	Message string          `json:"message,omitzero"`

	Client    string    `json:"client,omitzero"`
	Happening happening `json:"happening,omitzero"`
}

// value is JSON in one spelling, so that equal values are equal strings. Null and {} are empty.
type value string

func (v value) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(v, "null")), nil }

func (v *value) UnmarshalJSON(text []byte) error {
	var parsed any
	if err := json.Unmarshal(text, &parsed); err != nil {
		return err
	}
	*v = valueOf(parsed)
	return nil
}

func valueOf(plain any) value {
	text, _ := json.Marshal(plain) // maps, lists, text and finite numbers cannot fail
	if v := value(text); v != "null" && v != "{}" {
		return v
	}
	return ""
}

// numbers returns the values from 1 to n.
func numbers(n int) (values []value) {
	for i := range n {
		values = append(values, value(strconv.Itoa(i+1)))
	}
	return values
}

type position struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Z      float64 `json:"z"`
	Facing float64 `json:"facing"`
}

func at(x, y float64) position { return position{X: x, Y: y} }

// ground leaves out the height and the facing.
func (p position) ground() position { return at(p.X, p.Y) }

type bounds struct {
	MinX   int `json:"min_x"`
	MinY   int `json:"min_y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

type entity struct {
	ID         uint32   `json:"id"`
	Kind       string   `json:"kind"`
	Name       string   `json:"name"`
	Position   position `json:"position"`
	Speed      float64  `json:"speed"`
	Properties value    `json:"properties"`
}

// happening has the fields of every type.
type happening struct {
	Type       string   `json:"type,omitzero"`
	ID         uint32   `json:"id,omitzero"`
	Name       string   `json:"name,omitzero"`
	Self       entity   `json:"self,omitzero"`
	Zone       string   `json:"zone,omitzero"`
	Map        string   `json:"map,omitzero"`
	Bounds     bounds   `json:"bounds,omitzero"`
	Entity     entity   `json:"entity,omitzero"`
	Entities   []entity `json:"entities,omitzero"`
	Changed    value    `json:"changed,omitzero"`
	Position   position `json:"position,omitzero"`
	Stop       bool     `json:"stop,omitzero"`
	Jump       bool     `json:"jump,omitzero"`
	Correction bool     `json:"correction,omitzero"`
	Text       string   `json:"text,omitzero"`
	Spell      string   `json:"spell,omitzero"`
	Target     uint32   `json:"target,omitzero"`
	Data       value    `json:"data,omitzero"`
	From       uint32   `json:"from,omitzero"`
	Choices    []string `json:"choices,omitzero"`
	Ref        uint32   `json:"ref,omitzero"`
	Event      string   `json:"event,omitzero"`
	Accepted   bool     `json:"accepted,omitzero"`
	Reply      value    `json:"reply,omitzero"`
	Tick       uint32   `json:"tick,omitzero"`
	Reason     string   `json:"reason,omitzero"`
	Detail     string   `json:"detail,omitzero"`
	Final      bool     `json:"final,omitzero"`
	Notices    int      `json:"notices,omitzero"`
	Verdicts   int      `json:"verdicts,omitzero"`
	Other      int      `json:"other,omitzero"`
}

// String shows only the fields that are set.
func (h happening) String() string { return string(valueOf(h)) }

type world struct {
	Zone     string   `json:"zone"`
	Map      string   `json:"map"`
	Bounds   bounds   `json:"bounds"`
	View     float64  `json:"view"`
	Self     entity   `json:"self"`
	Entities []entity `json:"entities"`
}

// named returns another entity, or the zero one.
func (w world) named(name string) entity {
	for _, e := range w.Entities {
		if e.Name == name {
			return e
		}
	}
	return entity{}
}

type state struct {
	World      world     `json:"world"`
	Newest     world     `json:"newest"`
	Position   position  `json:"position"`
	Walking    bool      `json:"walking"`
	Prompt     happening `json:"prompt"`
	ServerTime float64   `json:"server_time_ms"`
	Token      string    `json:"token"`
	InWorld    bool      `json:"in_world"`
	Closed     bool      `json:"closed"`
	OpenEvents int       `json:"open_events"`
	Sessions   int       `json:"sessions"`
	LoginError string    `json:"login_error"`
	Feeds      int       `json:"feeds"`
	Character  character `json:"character"`
}

type account struct {
	Name          string      `json:"name"`
	Guest         bool        `json:"guest"`
	MaxCharacters int         `json:"max_characters"`
	Characters    []character `json:"characters"`
}

type character struct {
	UID        uint64  `json:"uid"`
	Name       string  `json:"name"`
	Zone       string  `json:"zone"`
	LastPlayed float64 `json:"last_played_ms"`
	Summary    value   `json:"summary"`
}

package events

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Kind tells what an event is.
type Kind uint8

// The kinds of event.
const (
	KindWalk     Kind = 1
	KindCast     Kind = 2
	KindTalk     Kind = 3
	KindInteract Kind = 4
	KindAnswer   Kind = 5
	KindLogoff   Kind = 6
	KindGame     Kind = 7 // a game's own: a name and JSON arguments
)

// The channels that carry events. A verdict returns on its event's channel.
const (
	ChannelSteps     uint8 = 0 // steps and their verdicts; the server's changes of position and speed
	ChannelOrdered   uint8 = 1 // other events, and LOGOFF
	ChannelUnordered uint8 = 2 // events that need no order
	ChannelSendOnly  uint8 = 3 // events without a verdict, which may be lost
)

// Event is something that a player does. Its Kind says which fields are used.
type Event struct {
	Kind Kind
	// Ref is the client's number for the event, which its verdict repeats.
	// With 0 there is no verdict.
	Ref uint32
	// Generation is the number of the newest placement that the client has received. A placement is the server
	// setting the player's position. By this number it knows a stale step, or an event that
	// was meant for the previous zone.
	Generation uint32

	Position Position // walk: where the step ends; cast: the point, if AtPoint
	Stop     bool     // walk: the player stands still after this step
	AtPoint  bool     // cast: at Position, not at Target
	Target   EntityID // cast (0 for none), interact
	Name     string   // cast: the spell; game: the event
	Text     string   // talk
	Args     string   // game: a JSON object, or empty
	Prompt   uint32   // answer: the prompt's id
	Choice   uint32   // answer: counted from 1; 0 dismisses the prompt
}

// Label is the event's name in scripts and logs: "walk", "talk", "buy".
func (e *Event) Label() string {
	switch e.Kind {
	case KindWalk:
		return "walk"
	case KindCast:
		return "cast"
	case KindTalk:
		return "talk"
	case KindInteract:
		return "interact"
	case KindAnswer:
		return "answer"
	case KindLogoff:
		return "logoff"
	case KindGame:
		return e.Name
	}
	return fmt.Sprintf("kind %d", e.Kind)
}

// Check names what is wrong with an event's fields, if anything. A server
// rejects such an event as ReasonBadArgs.
func (e *Event) Check() error {
	if !e.Position.Valid() {
		return fmt.Errorf("x, y and z must be numbers within %d of zero", MaxCoordinate)
	}
	switch e.Kind {
	case KindCast:
		return checkText("spell", e.Name, MaxName)
	case KindTalk:
		return checkText("text", e.Text, MaxText)
	case KindGame:
		if err := checkText("the event's name", e.Name, MaxName); err != nil {
			return err
		}
		return checkArgs(e.Args)
	}
	return nil
}

func checkText(what, text string, limit int) error {
	switch {
	case text == "":
		return fmt.Errorf("%s is empty", what)
	case len(text) > limit:
		return fmt.Errorf("%s has %d bytes; the limit is %d", what, len(text), limit)
	case !utf8.ValidString(text):
		return fmt.Errorf("%s is not UTF-8", what)
	}
	return nil
}

func checkArgs(args string) error {
	if args == "" {
		return nil
	}
	if err := checkText("args", args, MaxJSON); err != nil {
		return err
	}
	if !strings.HasPrefix(strings.TrimSpace(args), "{") || !json.Valid([]byte(args)) {
		return errors.New("args must be a JSON object")
	}
	return nil
}

package jsonplay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/events"
)

var errNoPrompt = errors.New("no prompt is open: interact with an NPC first")

// fields are those that a line may have. Others are ignored.
type fields struct {
	Event   string          `json:"event"`
	Confirm *bool           `json:"confirm"`
	X       *float64        `json:"x"`
	Y       *float64        `json:"y"`
	Z       *float64        `json:"z"`
	Facing  *float64        `json:"facing"`
	Stop    bool            `json:"stop"`
	Text    string          `json:"text"`
	Spell   string          `json:"spell"`
	Target  uint32          `json:"target"`
	Prompt  uint32          `json:"prompt"`
	Choice  json.RawMessage `json:"choice"`
	Args    json.RawMessage `json:"args"`
}

// command is a well-formed line. What depends on the world is worked out as it is sent.
type command struct {
	fields
	line       int
	due        time.Time // when it may leave
	event      events.Event
	channel    uint8
	choiceText *string
}

func parse(l line) (*command, error) {
	switch {
	case l.problem != nil:
		return nil, l.problem
	case !utf8.Valid(l.text):
		return nil, errors.New("the line is not UTF-8")
	case l.text[0] != '{':
		return nil, errors.New(`the line is not a JSON object: write it like {"event":"talk","text":"hello"}`)
	}
	c := &command{line: l.number, channel: events.ChannelOrdered}
	if err := json.Unmarshal(l.text, &c.fields); err != nil {
		return nil, explainJSON(err)
	}
	if err := c.build(); err != nil {
		return nil, err
	}
	if c.Confirm != nil && !*c.Confirm {
		if c.event.Kind == events.KindWalk {
			return nil, errors.New(`a walk is always confirmed: leave "confirm" out`)
		}
		c.channel = events.ChannelSendOnly
	}
	return c, c.event.Check()
}

func explainJSON(err error) error {
	misfit, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fmt.Errorf("the line is not valid JSON: %w", err)
	}
	want := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Float64: "a number", reflect.Uint32: "an id, which is a whole number",
	}[misfit.Type.Kind()]
	return fmt.Errorf("%q must be %s", misfit.Field, want)
}

func (c *command) build() error {
	e := &c.event
	hasPoint := c.X != nil && c.Y != nil
	if hasPoint && (c.Event == "walk" || c.Event == "cast") {
		e.Position = events.Position{X: *c.X, Y: *c.Y, Z: valueOr(c.Z, 0)}
	}
	switch c.Event {
	case "":
		return errors.New(`"event" is missing: give walk, talk, cast, interact, answer, logoff or one of the game's own`)
	case "walk":
		if e.Kind, e.Stop, c.channel = events.KindWalk, c.Stop, events.ChannelSteps; !hasPoint {
			return errors.New(`a walk needs "x" and "y"`)
		}
	case "talk":
		e.Kind, e.Text = events.KindTalk, c.Text
	case "cast":
		e.Kind, e.Name, e.Target, e.AtPoint = events.KindCast, c.Spell, events.EntityID(c.Target), hasPoint
		if (c.X != nil || c.Y != nil) && (!hasPoint || c.Target != 0) {
			return errors.New(`a cast takes either "target", or both "x" and "y"`)
		}
	case "interact":
		if e.Kind, e.Target = events.KindInteract, events.EntityID(c.Target); c.Target == 0 {
			return errors.New(`an interact needs "target", the id of an NPC`)
		}
	case "answer":
		e.Kind, e.Prompt = events.KindAnswer, c.Prompt
		if absent(c.Choice) || json.Unmarshal(c.Choice, &e.Choice) != nil && json.Unmarshal(c.Choice, &c.choiceText) != nil {
			return errors.New(`an answer needs "choice": its number from 1, its text, or 0 to dismiss the prompt`)
		}
	case "logoff":
		e.Kind = events.KindLogoff
	default:
		e.Kind, e.Name = events.KindGame, c.Event
		if !absent(c.Args) {
			var args bytes.Buffer
			_ = json.Compact(&args, c.Args) // it was parsed with the line
			e.Args = args.String()
		}
	}
	return nil
}

func absent(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

func valueOr(given *float64, otherwise float64) float64 {
	if given != nil {
		return *given
	}
	return otherwise
}

func (c *command) send(player *client.Client) (*client.Ticket, error) {
	e := c.event
	switch {
	case e.Kind == events.KindWalk:
		// Unless told otherwise, the player keeps their height and faces the way they go.
		from := player.Position()
		if e.Position.Distance(from) > 0 {
			from.Facing = math.Atan2(e.Position.Y-from.Y, e.Position.X-from.X) * 180 / math.Pi
		}
		e.Position.Z, e.Position.Facing = valueOr(c.Z, from.Z), valueOr(c.Facing, from.Facing)
	case e.Kind == events.KindAnswer && (e.Prompt == 0 || c.choiceText != nil):
		prompt, open := player.Prompt()
		if !open || e.Prompt != 0 && e.Prompt != prompt.ID {
			return nil, errNoPrompt
		}
		if e.Prompt = prompt.ID; c.choiceText != nil {
			i := slices.Index(prompt.Choices, *c.choiceText)
			if i < 0 {
				i = slices.IndexFunc(prompt.Choices, func(s string) bool { return strings.EqualFold(s, *c.choiceText) })
			}
			if i < 0 {
				return nil, fmt.Errorf("the prompt has no choice %.100q: it offers %q", *c.choiceText, prompt.Choices)
			}
			e.Choice = uint32(i + 1)
		}
	}
	return player.SendEvent(c.channel, e)
}

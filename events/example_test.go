package events_test

import (
	"fmt"

	"github.com/superserver/superserver/events"
)

// A game can refuse what the server would, before it sends anything.
func ExampleEvent_Check() {
	buy := events.Event{Kind: events.KindGame, Name: "buy", Args: `["sword"]`}
	fmt.Println(buy.Label()+":", buy.Check())
	// Output: buy: args must be a JSON object
}

// Movement code that rounds as the wire does agrees with the server exactly.
func ExamplePosition_Rounded() {
	fmt.Printf("%+v\n", events.Position{X: 1.0 / 3, Y: 2, Facing: -90}.Rounded())
	// Output: {X:0.333 Y:2 Z:0 Facing:270}
}

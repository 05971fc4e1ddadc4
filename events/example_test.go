package events_test

import (
	"fmt"
	"log"

	"github.com/superserver/superserver/events"
)

func ExampleEvent() {
	sent := events.Event{Kind: events.KindGame, Ref: 1, Generation: 1, Name: "buy", Args: `{"item":"sword"}`}
	message := sent.Append(nil)

	var received events.Event
	if err := received.Parse(message); err != nil {
		log.Fatal(err)
	}
	fmt.Println(received.Label(), received.Args, received.Check())
	// Output: buy {"item":"sword"} <nil>
}

// A reader takes the records that it knows from a WORLD frame, and skips the rest.
func ExampleSplitRecord() {
	data := (&events.Tick{Number: 80}).Append(nil)
	data = (&events.Talk{ID: 17, Text: "Welcome."}).Append(data)

	for len(data) > 0 {
		record, rest, err := events.SplitRecord(data)
		if err != nil {
			log.Fatal(err)
		}
		data = rest
		var talk events.Talk
		if record.Kind == events.RecordTalk && talk.Parse(record) == nil {
			fmt.Println(talk.ID, "says", talk.Text)
		}
	}
	// Output: 17 says Welcome.
}

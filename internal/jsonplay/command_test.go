package jsonplay

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/protocol/wire"
)

// The gateway ends a session over an event that it cannot decode, so no line may become one.
func FuzzAMessageBecomesOneSoundEventOrOneErrorLine(f *testing.F) {
	for _, seed := range []string{
		`{"event":"walk","x":1,"y":2,"z":3,"facing":1e300,"stop":true}`, `{"event":"talk","text":"\ud800"}`, `{"event":"interact","target":1}`,
		`{"event":"cast","spell":"fire","x":1,"y":1}`, `{"event":"answer","choice":"yes"}`, `{"event":"answer","choice":2,"prompt":1}`,
		`{"event":"buy","args":{"a":[1,{"b":null}]},"confirm":false}`, `{"event":"$x"}`, `{"event":"logoff"}`, `{"event":`, "[\xff", " ",
	} {
		f.Add([]byte(seed))
	}
	welcome := (&wire.Welcome{Self: events.Entity{ID: 1}, TickRate: 20}).Append(nil)
	prompt := (&wire.Notice{Number: 1, Name: wire.NoticePrompt, Data: `{"id":1,"choices":["Yes"]}`}).Append(nil)
	arrival := append(wire.SnapshotEnd{}.Append(welcome), prompt...)

	f.Fuzz(func(t *testing.T, message []byte) {
		l := lineOf(1, message, true, nil)
		if l.blank() || len(message) > wire.MaxMessage {
			return
		}
		var out bytes.Buffer
		sent, r := 0, relay{player: player{out: newPrinter(&out)}}
		r.client, r.receive = newRelayedClient(func(part wire.Record) {
			sent++
			if err := wire.ParseEvent(part.Body, new(events.Event)); err != nil || len(wire.AppendPart(nil, part.Kind, part.Body)) > wire.MaxMessage {
				t.Errorf("sent %x: %v", part.Body, err)
			}
		})
		if err := r.translate(arrival); err != nil {
			t.Fatal(err)
		}
		out.Reset()
		if r.read(l); r.held != nil {
			r.held.due = time.Time{} // its wait for a prompt is over
		}
		r.sendHeld()
		refused := out.Len() > 0
		if refused && (sent > 0 || !json.Valid(out.Bytes())) || !refused && sent != 1 && !r.inputOver {
			t.Errorf("sent %d events, and printed %q", sent, &out)
		}
	})
}

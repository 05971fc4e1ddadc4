package jsonplay_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
	"unicode"

	utf16 "golang.org/x/text/encoding/unicode"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/jsonplay"
	"github.com/superserver/superserver/internal/testing/servertest"
	"github.com/superserver/superserver/internal/testing/testnet"
	"github.com/superserver/superserver/server"
)

const rules = `
on("start", function() zone:spawn("smith", 1, 0):show("mood", "calm") end)
npc "smith" {
  name = "Brom",
  dialogue = function(self, player)
    local first = self:ask(player, "Need a blade?", { "Yes", "No" })
    player:send("chose", { first, (self:ask(player, "Sure?", { "Very", "Hardly" })) })
  end,
}
event "count" { args = { text = { "string", default = "" } }, run = function(player) return { count = player:add("count", 1) } end }
event "wave" { run = function(player) player:emit("waved", { hand = "left" }) player:show("tired", true) end }
event "home" { run = function(player) player:teleport(0, -1) end }
event "notify" {
  args = { count = "integer", text = "string" },
  run = function(player, args) for _ = 1, args.count do player:send("n", { text = args.text }) end end,
}
event "large" { run = function() return { text = string.rep("a", 29000) } end }
event "go" { args = { zone = "string" }, run = function(player, args) player:travel(args.zone) end }
event "kick" { run = function(player) player:kick("go away") end }
`

func inTown(t *testing.T, test func(*testing.T, *servertest.Server)) {
	synctest.Test(t, func(t *testing.T) {
		host := testnet.New(1).Host("127.0.0.1")
		host.SetConditions(testnet.Conditions{Delay: 5 * time.Millisecond})
		test(t, servertest.StartOn(t, host, server.Config{World: servertest.World(map[string]string{"rules.lua": rules})}))
	})
}

func play(t *testing.T, s *servertest.Server, in io.Reader) (lines []string, err error) {
	var out bytes.Buffer
	err = jsonplay.Run(t.Context(), s.Join("ana").Client, in, &out)
	for line := range strings.Lines(out.String()) {
		if lines = append(lines, strings.TrimSuffix(line, "\n")); !json.Valid([]byte(line)) {
			t.Errorf("printed %q", line)
		}
	}
	return lines, err
}

// expect looks for lines that hold these texts, in this order.
func expect(t *testing.T, lines []string, texts ...string) {
	t.Helper()
	rest := lines
	for _, text := range texts {
		i := slices.IndexFunc(rest, func(line string) bool { return strings.Contains(line, text) })
		if i < 0 {
			t.Fatalf("no %s in its place in:\n%.4000s", text, strings.Join(lines, "\n"))
		}
		rest = rest[i+1:]
	}
}

const loggedOff = `{"type":"closed","reason":"logoff"}`

func TestEachKindOfEventIsPlayedAndPrinted(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		lines, err := play(t, s, strings.NewReader(`{"event":"walk","x":0.5,"y":0}
			{"event":"walk","x":90,"y":0}
			{"event":"talk","text":"<hello>"}
			{"event":"cast","spell":"fire","target":1}
			{"event":"cast","spell":"ice","x":2,"y":3}
			{"event":"count","note":"other fields are ignored"}
			{"event":"wave","confirm":false}
			{"event":"interact","target":1}
			{"event":"answer","choice":"no"}
			{"event":"answer","choice":1}
			{"event":"home"}
			{"event":"logoff"}
			{"event":"count"}`))
		if err != nil || lines[len(lines)-1] != loggedOff || strings.Contains(strings.Join(lines, ""), `"count":2`) {
			t.Errorf("%v: %q", err, lines)
		}
		expect(t, lines, `{"type":"welcome","id":2,"name":"ana","zone":"main","x":0,"y":0`,
			`{"type":"enter","id":1,"name":"Brom","x":1,"y":0,"facing":0,"kind":"smith"`,
			`{"type":"verdict","event":"walk","ok":true,"x":0.5,"y":0,"line":1}`,
			`{"type":"verdict","event":"walk","ok":false,"reason":"too_fast","x":0.5,"y":0,"line":2`,
			`{"type":"verdict","event":"count","ok":true,"reply":{"count":1},"line":6}`,
			`"id":1,"name":"Brom","text":"Need a blade?","choices":["Yes","No"]}`, `"text":"Sure?"`,
			`{"type":"notice","name":"chose","data":["No","Very"]}`)
		expect(t, lines, `"properties":{"mood":"calm"}`, `{"type":"talk","id":2,"name":"ana","text":"<hello>"}`,
			`{"type":"cast","id":2,"name":"ana","spell":"fire","target":1}`, `"spell":"ice","x":2,"y":3}`,
			`{"type":"notice","name":"waved","data":{"hand":"left"},"id":2}`)
		expect(t, lines, `{"type":"change","id":2,"name":"ana","speed":6,"properties":{"tired":true}`, `{"type":"move","id":2,"name":"ana","x":0,"y":-1`)
	})
}

func TestABadLineIsNamedAndPlayGoesOn(t *testing.T) {
	var input string
	var want []string
	for i, c := range [][2]string{
		{`walk north`, "not a JSON object"},
		{`{"event":"talk"`, "not valid JSON"},
		{`{"text":"hi"}`, `\"event\" is missing`},
		{`{"event":"walk","x":1}`, `needs \"x\" and \"y\"`},
		{`{"event":"walk","x":"1","y":1}`, `\"x\" must be a number`},
		{`{"event":"walk","x":1e9,"y":1}`, "within 1000000"},
		{`{"event":"talk"}`, "text is empty"},
		{"{\"event\":\"talk\",\"text\":\"\xff\"}", "not UTF-8"},
		{`{"event":"cast","spell":"fire","x":1}`, "either"},
		{`{"event":"interact","target":-1}`, `\"target\" must be an id`},
		{`{"event":"answer"}`, `needs \"choice\"`},
		{`{"event":"answer","choice":1}`, "no prompt is open"},
		{`{"event":"count","args":[1]}`, "must be a JSON object"},
		{strings.Repeat("x", 3*jsonplay.MaxLine), "longer than the limit"},
	} {
		input, want = input+c[0]+"\n", append(want, fmt.Sprintf(`{"type":"error","line":%d,`, i+1), c[1])
	}
	inTown(t, func(t *testing.T, s *servertest.Server) {
		lines, err := play(t, s, strings.NewReader(input+`{"event":"count"}`))
		if expect(t, lines, `"reply":{"count":1},"line":15`, loggedOff); err != nil {
			t.Error(err)
		}
		for pair := range slices.Chunk(want, 2) {
			if !slices.ContainsFunc(lines, func(l string) bool { return strings.HasPrefix(l, pair[0]) && strings.Contains(l, pair[1]) }) {
				t.Errorf("no %q in %q", pair, lines)
			}
		}
	})
}

func TestArgumentsThatAreWrittenOutsideArgsAreExplained(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		lines, _ := play(t, s, strings.NewReader(`{"event":"go","zone":"main"}`+"\n"+`{"event":"go","args":{}}`))
		expect(t, lines, `"line":1,"detail":"zone is missing; the line has no \"args\" object"}`, `"line":2,"detail":"zone is missing"}`)
	})
}

func TestInputMayBeSavedAsWindowsSavesIt(t *testing.T) {
	text := "\ufeff{\"event\":\"count\"}\r\n\r\n  \r\n{\"event\":\"talk\",\"text\":\"é\"}\r\n"
	wide, _ := utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM).NewEncoder().String(text)
	inTown(t, func(t *testing.T, s *servertest.Server) {
		for _, input := range []string{text, wide} {
			lines, _ := play(t, s, iotest.OneByteReader(strings.NewReader(input)))
			expect(t, lines, `"line":1}`, `"line":4}`, `"text":"é"`, loggedOff)
		}
		lines, _ := play(t, s, strings.NewReader(text+text))
		expect(t, lines, `"line":4}`, `"line":5}`, loggedOff)
		lines, _ = play(t, s, strings.NewReader(wide[2:]))
		expect(t, lines, "UTF-16 without a byte-order mark", loggedOff)
	})
}

func TestThousandsOfPipedLinesAllGetTheirVerdictsInOrder(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		large := `{"event":"count","args":{"text":"` + strings.Repeat("a", 20_000) + "\"}}\n"
		lines, err := play(t, s, strings.NewReader(strings.Repeat(large, 40)+strings.Repeat("{\"event\":\"count\"}\n", 2960)))
		var want []string
		for i := range 3000 {
			want = append(want, fmt.Sprintf(`"ok":true,"reply":{"count":%d},"line":%d}`, i+1, i+1))
		}
		if expect(t, lines, append(want, loggedOff)...); err != nil {
			t.Error(err)
		}
	})
}

func TestInputIsHeldBetweenSessions(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		in, typed := io.Pipe()
		go func() {
			_, _ = io.WriteString(typed, "{\"event\":\"count\"}\n")
			time.Sleep(time.Second)
			s.Stop()
			time.Sleep(time.Second)
			_, _ = io.WriteString(typed, "{\"event\":\"count\"}\n")
			time.Sleep(time.Second)
			s.Start()
			_ = typed.Close()
		}()
		lines, err := play(t, s, in)
		if expect(t, lines, `{"count":1}`, `{"type":"closed","reason":"restart"`, `"welcome"`, `{"count":2}`, loggedOff); err != nil {
			t.Error(err)
		}
		expect(t, lines, `"reconnecting":true}`, `{"count":2}`)
	})
}

func TestAFinalCloseIsPrintedAndIsAnError(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		in, typed := io.Pipe()
		defer typed.Close()
		lines, err := play(t, s, io.MultiReader(strings.NewReader("{\"event\":\"kick\"}\n"), in))
		if expect(t, lines, `{"type":"closed","reason":"kicked","detail":"go away"}`); !errors.Is(err, client.ErrClosed) {
			t.Error(err)
		}
	})
}

func TestAnInterruptLogsOffAndABrokenOutputIsAnError(t *testing.T) {
	inTown(t, func(t *testing.T, s *servertest.Server) {
		in, typed := io.Pipe()
		defer typed.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		var out bytes.Buffer
		if err := jsonplay.Run(ctx, s.Join("ana").Client, in, &out); err != nil || !strings.HasSuffix(out.String(), loggedOff+"\n") {
			t.Errorf("%v: %s", err, &out)
		}
		reader, broken := io.Pipe()
		_ = reader.Close()
		if err := jsonplay.Run(t.Context(), s.Join("ana").Client, strings.NewReader(""), broken); !errors.Is(err, io.ErrClosedPipe) {
			t.Error(err)
		}
	})
}

func TestOthersTextCannotReachTheTerminalAsControls(t *testing.T) {
	const text = "a\x1b[2J\u009b\x7f\u202e\nb"
	var out bytes.Buffer
	show := jsonplay.NewPrinter(&out)
	show(client.Talk{Text: text})
	show(client.Notice{Data: "{\n\"text\": \"a\\u001b[2J\u009b\x7f\u202e\\nb\"}"})
	var talk, notice struct {
		Text string
		Data struct{ Text string }
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	err := errors.Join(json.Unmarshal([]byte(lines[0]), &talk), json.Unmarshal([]byte(lines[1]), &notice))
	if err != nil || talk.Text != text || notice.Data.Text != text || strings.ContainsFunc(lines[0]+lines[1], func(r rune) bool { return !unicode.IsPrint(r) }) {
		t.Errorf("%v: %q", err, lines)
	}
}

func TestARefreshIsPrintedAsDifferences(t *testing.T) {
	var out bytes.Buffer
	show, self := jsonplay.NewPrinter(&out), client.Entity{ID: 1}
	show(client.Welcome{Self: self})
	for id := range client.EntityID(3) {
		show(client.Enter{Entity: client.Entity{ID: id + 2}})
	}
	out.Reset()
	show(client.Refresh{Self: self, Entities: []client.Entity{{ID: 3}, {ID: 4, Position: client.Position{X: 1}}, {ID: 5}}})
	lines := slices.Collect(strings.Lines(out.String()))
	if expect(t, lines, `"gap"`, `"leave","id":2`, `"move","id":4`, `"enter","id":5`); len(lines) != 4 {
		t.Errorf("%q", lines)
	}
}

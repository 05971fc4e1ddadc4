package conformance_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/superserver/superserver/client"
)

// goDriverVariable makes the test's own program the Go driver. It holds the CA's file.
const goDriverVariable = "SUPERSERVER_CONFORMANCE_DRIVER"

var _ = register(&sdk{name: "go", command: func(t *testing.T, _, ca string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), goDriverVariable+"="+ca)
	return cmd
}})

type command struct {
	ID                    int
	Client, Do            string
	Servers               []string
	Name, Password, Token string
	Guest, Character      string
	Register              bool
	Delay                 time.Duration `json:"delay_ms"`
	Timeout               time.Duration `json:"timeout_ms"`
	HoldSteps             bool          `json:"hold_steps"`
	Position              *client.Position
	Stop                  bool
	Text, Spell           string
	Target                client.EntityID
	Prompt                uint32
	Choice                int
	Args                  json.RawMessage
	Steps                 [][4]float64
}

type goDriver struct {
	ca      string
	clients sync.Map // of goClient, by name
	writing sync.Mutex
	out     *json.Encoder
}

type goClient struct {
	*client.Client
	timeout time.Duration
}

// later is the rest of a command that waits. It runs beside the commands that follow.
type later func() (any, error)

func runGoDriver(ca string) error {
	d := &goDriver{ca: ca, out: json.NewEncoder(os.Stdout)}
	for in := json.NewDecoder(os.Stdin); ; {
		var c command
		if err := in.Decode(&c); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		result, err := d.begin(c)
		if rest, waits := result.(later); waits && err == nil {
			go func() {
				result, err := rest()
				d.answer(c.ID, result, err)
			}()
		} else {
			d.answer(c.ID, result, err)
		}
	}
}

func (d *goDriver) write(line output) {
	d.writing.Lock()
	defer d.writing.Unlock()
	if err := d.out.Encode(line); err != nil {
		panic(err)
	}
}

func (d *goDriver) answer(id int, result any, err error) {
	if err != nil {
		d.write(output{ID: id, Error: errorKind(err), Message: err.Error()})
	} else {
		d.write(output{ID: id, Result: json.RawMessage(cmp.Or(valueOf(result), "null"))})
	}
}

func (d *goDriver) begin(c command) (any, error) {
	switch c.Do {
	case "login", "connect":
		return later(func() (any, error) { return nil, d.logIn(c) }), nil
	case "new_guest_secret":
		return client.NewGuestSecret(), nil
	case "list_characters", "create_character", "delete_character", "change_password", "delete_account":
		return later(func() (any, error) { return d.manage(c) }), nil
	}
	known, _ := d.clients.Load(c.Client)
	g, ctx := known.(goClient), context.Background()
	switch c.Do {
	case "enter":
		return later(func() (any, error) {
			ctx, cancel := context.WithTimeout(ctx, g.timeout)
			defer cancel()
			return nil, g.Enter(ctx)
		}), nil
	case "state":
		return goState(g.Client), nil
	case "entity":
		e, _ := g.Entity(c.Target)
		return goEntity(e), nil
	case "blocks":
		walls := g.World().Walls
		return each(c.Steps, func(s [4]float64) bool { return blocks(walls, s) }), nil
	case "walk_to":
		return later(func() (any, error) { return nil, g.WalkTo(ctx, c.Position.X, c.Position.Y) }), nil
	case "walk_toward":
		return nil, g.WalkToward(c.Position.X, c.Position.Y)
	case "halt":
		g.Halt()
		return nil, nil
	case "send_only":
		return nil, g.SendOnly(c.Name, c.Args)
	case "logoff":
		return later(func() (any, error) { return nil, g.Logoff(ctx) }), nil
	case "close":
		return later(func() (any, error) { _ = g.Close(); return nil, nil }), nil
	}
	ticket, err := g.submit(c)
	return later(func() (any, error) {
		verdict, err := ticket.Wait(ctx)
		return goHappening(verdict), err
	}), err
}

func (g goClient) submit(c command) (*client.Ticket, error) {
	switch c.Do {
	case "step":
		return g.Step(*c.Position, c.Stop)
	case "talk":
		return g.Talk(c.Text)
	case "cast":
		if c.Position != nil {
			return g.CastAt(c.Spell, *c.Position)
		}
		return g.Cast(c.Spell, c.Target)
	case "interact":
		return g.Interact(c.Target)
	case "answer":
		return g.Answer(c.Prompt, c.Choice)
	case "send":
		return g.Send(c.Name, c.Args)
	case "send_unordered":
		return g.SendUnordered(c.Name, c.Args)
	}
	return nil, fmt.Errorf("there is no command %q", c.Do)
}

func (d *goDriver) config(c command) client.Config {
	return client.Config{
		Server: strings.Join(c.Servers, ","), CAFile: d.ca, Name: c.Name, Password: c.Password, Token: c.Token, Register: c.Register,
		Guest: c.Guest, Character: c.Character, PlayoutDelay: cmp.Or(c.Delay*time.Millisecond, client.NoDelay), HoldSteps: c.HoldSteps,
	}
}

func (d *goDriver) manage(c command) (any, error) {
	ctx, cancel := context.WithTimeout(context.Background(), c.Timeout*time.Millisecond)
	defer cancel()
	cfg := d.config(c)
	switch c.Do {
	case "list_characters":
		a, err := client.ListCharacters(ctx, cfg)
		return account{a.Name, a.Guest, a.MaxCharacters, each(a.Characters, goCharacter)}, err
	case "create_character":
		made, err := client.CreateCharacter(ctx, cfg, c.Text, c.Args)
		return goCharacter(made), err
	case "delete_character":
		return nil, client.DeleteCharacter(ctx, cfg, c.Text)
	case "change_password":
		return client.ChangePassword(ctx, cfg, c.Text)
	}
	return nil, client.DeleteAccount(ctx, cfg)
}

func goCharacter(c client.Character) character {
	return character{c.UID, c.Name, c.Zone, float64(max(c.LastPlayed.UnixMilli(), 0)), value(c.Summary)}
}

func (d *goDriver) logIn(c command) error {
	g, open := goClient{timeout: c.Timeout * time.Millisecond}, client.Login
	if c.Do == "connect" {
		open = client.Connect
	}
	ctx, cancel := context.WithTimeout(context.Background(), g.timeout)
	defer cancel()
	var err error
	g.Client, err = open(ctx, d.config(c))
	if err != nil {
		return err
	}
	d.clients.Store(c.Client, g)
	go func() {
		for h, err := g.Next(context.Background()); err == nil; h, err = g.Next(context.Background()) {
			d.write(output{Client: c.Client, Happening: goHappening(h)})
		}
	}()
	return nil
}

func blocks(walls client.Walls, step [4]float64) bool {
	return walls.Blocks(client.Position{X: step[0], Y: step[1]}, client.Position{X: step[2], Y: step[3]})
}

func errorKind(err error) string {
	if err == nil {
		return ""
	}
	if errors.Is(err, client.ErrClosed) { // it wraps its cause
		return "closed"
	}
	for kind, target := range map[string]error{
		"wrong_password": client.ErrWrongPassword, "bad_token": client.ErrBadToken, "name_taken": client.ErrNameTaken,
		"bad_name": client.ErrBadName, "bad_password": client.ErrBadPassword, "registration_closed": client.ErrRegistrationClosed,
		"banned": client.ErrBanned, "full": client.ErrFull, "busy": client.ErrBusy, "wrong_protocol": client.ErrWrongProtocol,
		"untrusted": client.ErrUntrusted, "unreachable": client.ErrUnreachable, "not_in_world": client.ErrNotInWorld,
		"backed_up": client.ErrBackedUp, "bad_event": client.ErrBadEvent, "stopped": client.ErrStopped,
		"no_guests": client.ErrNoGuests, "no_character": client.ErrNoCharacter, "too_many_characters": client.ErrTooManyCharacters,
		"last_character": client.ErrLastCharacter, "in_world": client.ErrInWorld, "needs_password": client.ErrNeedsPassword,
		"bad_request": client.ErrBadRequest,
	} {
		if errors.Is(err, target) {
			return kind
		}
	}
	return "other"
}

func goState(c *client.Client) state {
	stats := c.Stats()
	s := state{
		World: goWorld(c.World()), Newest: goWorld(c.Newest()), Position: position(c.Position()), Walking: c.Walking(),
		Token: c.Token(), InWorld: stats.InWorld, Closed: c.Err() != nil, OpenEvents: stats.OpenEvents,
		Sessions: int(stats.Sessions), LoginError: errorKind(stats.LoginError), Feeds: int(stats.Feeds), Character: goCharacter(c.Character()),
	}
	if prompt, open := c.Prompt(); open {
		s.Prompt = goHappening(prompt)
	}
	if now := c.ServerTime(); !now.IsZero() {
		s.ServerTime = float64(now.UnixMilli())
	}
	return s
}

func goWorld(w client.World) world {
	return world{Zone: w.Zone, Map: w.Map, Bounds: bounds(w.Bounds), View: w.View, Self: goEntity(w.Self), Entities: each(w.Entities, goEntity)}
}

func goEntity(e client.Entity) entity {
	return entity{ID: uint32(e.ID), Kind: e.Kind, Name: e.Name, Position: position(e.Position), Speed: e.Speed, Properties: value(e.Properties)}
}

func goHappening(of client.Happening) happening {
	switch h := of.(type) {
	case client.Welcome:
		return happening{Type: "welcome", Self: goEntity(h.Self), Zone: h.Zone, Map: h.Map, Bounds: bounds(h.Bounds)}
	case client.Enter:
		return happening{Type: "enter", Entity: goEntity(h.Entity)}
	case client.Leave:
		return happening{Type: "leave", ID: uint32(h.ID), Name: h.Name}
	case client.Move:
		return happening{Type: "move", ID: uint32(h.ID), Name: h.Name, Position: position(h.Position), Stop: h.Stop, Jump: h.Jump}
	case client.Change:
		return happening{Type: "change", Entity: goEntity(h.Entity), Changed: value(h.Changed)}
	case client.Talk:
		return happening{Type: "talk", ID: uint32(h.ID), Name: h.Name, Text: h.Text}
	case client.Cast:
		return happening{Type: "cast", ID: uint32(h.ID), Name: h.Name, Spell: h.Spell, Target: uint32(h.Target), Position: position(h.Position)}
	case client.Emit:
		return happening{Type: "emit", ID: uint32(h.ID), Name: h.Name, Data: value(h.Data)}
	case client.Notice:
		return happening{Type: "notice", Name: h.Name, Data: value(h.Data)}
	case client.Prompt:
		return happening{Type: "prompt", ID: h.ID, From: uint32(h.From), Name: h.Name, Text: h.Text, Choices: h.Choices}
	case client.PromptEnd:
		return happening{Type: "prompt_end", ID: h.ID}
	case client.Verdict:
		return happening{
			Type: "verdict", Ref: h.Ref, Event: h.Event, Accepted: h.Accepted, Reply: value(h.Reply),
			Reason: h.Reason, Detail: h.Detail, Tick: h.Tick, Position: position(h.Position),
		}
	case client.Placed:
		return happening{Type: "placed", Position: position(h.Position), Correction: h.Correction}
	case client.WallChange:
		return happening{Type: "wall_change"}
	case client.Refresh:
		return happening{Type: "refresh", Self: goEntity(h.Self), Entities: each(h.Entities, goEntity)}
	case client.Gap:
		return happening{Type: "gap", Notices: h.Notices, Verdicts: h.Verdicts, Other: h.Other}
	case client.Closed:
		return happening{Type: "closed", Reason: h.Reason, Detail: h.Detail, Final: h.Final}
	}
	panic(fmt.Sprintf("the driver knows no %T", of))
}

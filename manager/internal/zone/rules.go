package zone

import (
	"cmp"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/plain"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// Hook is a moment in a player's session.
type Hook string

// The hooks that take only a player.
const (
	Login  Hook = "login"
	Logout Hook = "logout"
	Join   Hook = "join"
	Leave  Hook = "leave"
	Sync   Hook = "sync"
)

// Rules are a game's scripts. Each method that returns an error is called in a
// transaction, which any error undoes. Replies and data are JSON, or empty.
type Rules interface {
	// Prefetch asks the processor to cache what a step of the player's will need. It is called with
	// level 0 and then 1, which follows the pointers that level 0 loaded.
	Prefetch(p *Player, level int)
	Hook(h Hook, p *Player) error
	Walk(p *Player, to events.Position) error
	Cast(p *Player, cast *events.Event, target *Entity) (reply string, err error)
	// Talk returns the text that others hear; none if it is swallowed. For a line
	// that stands for an event, its error is a Rejection with a Command.
	Talk(p *Player, text string) (string, error)
	Event(p *Player, name, args string) (reply string, err error)
	// WaitingEvent returns the task of an event that waits, once its arguments have passed.
	WaitingEvent(p *Player, name, args string) (Body, error)
	Area(p *Player, area *tiled.Object, entered bool) error
	Post(p *Player, topic, data string) error
	Message(topic, data string) error

	Approach(npc *Entity, p *Player) error
	Hear(npc *Entity, p *Player, text string) error
	// Interact may return a dialogue, which the zone then starts.
	Interact(npc *Entity, p *Player) (reply string, dialogue Body, err error)

	// Job returns the task that runs a job.
	Job(name, args string) (TaskConfig, error)
	// CronJobs lists the jobs that repeat, each due at its first time after the given one.
	CronJobs(after time.Time) []store.Job
	// Stop runs as an instance ends.
	Stop() error

	// TakesPosts reports whether Post has a handler. Until then posts stay stored.
	TakesPosts() bool
	// Pack returns what travels with a player, which the next zone's Unpack is given.
	Pack(p *Player) plain.Value
	Unpack(p *Player, state plain.Value)
}

// Rejection is the error of a transaction that was refused on purpose.
type Rejection struct {
	Reason, Detail string
	Own            bool  // a script asked for it
	cause          error // the mistake behind a script_error
	// Command, if set, runs in place of the line of talk that was refused, and gives the verdict.
	Command *Command
}

// Command is one of the game's events, which a line of talk stands for.
type Command struct{ Name, Args string }

func (r *Rejection) Error() string { return "rejected: " + r.Reason }

// explain is for an operator, who may see the script's mistake.
func (r *Rejection) explain() string {
	if r.cause != nil {
		return r.cause.Error()
	}
	return cmp.Or(r.Detail, r.Reason)
}

var errBusy = &Rejection{Reason: events.ReasonBusy, Detail: "the database is behind; nothing changed"}

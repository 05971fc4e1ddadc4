package zone

import (
	"golang.org/x/time/rate"
	"sync/atomic"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/protocol/wire"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/tiled"
)

// Session names a player for as long as they are in the world, in any zone.
type Session struct {
	Gateway   Gateway
	ID        link.Session
	Character uint64
	// Carries is how many bytes a second their connection can take, as the gateway
	// last said, or 0 if it keeps up.
	Carries atomic.Uint32
}

// Player is a character in the zone.
type Player struct {
	Entity
	UID     uint64
	Account uint64
	Role    string

	session *Session
	outlet  *outlet
	index   int // in Zone.players
	epoch   uint64
	savedAt store.Location
	// savedReturn is where they entered instances from, as the store has it.
	savedReturn store.Location
	groups      map[string]bool
	groupsKnown uint64 // the commit that their last change of groups waits for
	// exit is set from when a script sends the player away until they have left.
	exit *exit

	generation    uint32 // counts their placements; a step from an earlier one is stale
	entered       uint32 // the generation of the placement that brought them here
	stride        stride
	rates         map[string]*rate.Limiter // by event
	bounces       bounces
	wantsSnapshot bool
	budget        budget
	secrets       secrets
	lane          lane
	notices       []link.Notice // for the next tick

	areas      []*tiled.Object  // those that they are in
	announced  []*tiled.Object  // those that scripts have been told they are in
	crossed    crossing         // the latest
	near       map[*Entity]bool // the NPCs that have noticed them
	prompt     *prompt
	dialogues  map[*Entity]*Task
	postCursor postCursor
}

func locationOf(zone string, p events.Position) store.Location {
	return store.Location{Zone: zone, X: p.X, Y: p.Y, Z: p.Z, Facing: p.Facing}
}

// location is what the store should hold. For a traveller that is the
// destination, in the same commit as the fare.
func (p *Player) location() store.Location {
	if p.exit != nil && p.exit.destination.Zone != "" {
		return p.exit.destination
	}
	return locationOf(p.zone.ID, p.position)
}

// Enter brings in a loaded character, from another zone if carried is set.
func (z *Zone) Enter(session *Session, c store.Character, carried *Carried) {
	p := &Player{
		Entity: Entity{Kind: events.PlayerKind, name: c.Name, speed: z.speed},
		UID:    c.ID, Account: c.Account, Role: c.Role, session: session, outlet: z.openOutlet(session.Gateway),
		index: len(z.players), epoch: c.Epoch, savedAt: c.Location, savedReturn: c.Return, wantsSnapshot: true,
	}
	p.Player = p
	p.position = events.Position{X: c.Location.X, Y: c.Location.Y, Z: c.Location.Z, Facing: c.Location.Facing}.Rounded()
	if c.Location.Zone != z.ID || !z.Layout.Free(p.position) && !z.Free(p.position) {
		p.position = z.Layout.Spawn(z.Random) // they are new, or the map has changed under them
	}
	p.position = z.besideBlocks(p.position)
	p.Values.load(z, c.Values, entityQuota)
	p.Values.stored = true
	z.add(&p.Entity)
	z.players = append(z.players, p)
	z.sessions[session] = p
	if carried != nil {
		p.unpack(carried)
	}
	p.stride = newStride(z.now, p.speed)
	z.place(p, wire.CauseEntry)
	p.entered = p.generation

	if carried == nil {
		z.begin()
		if r := z.end(string(Login), always, z.rules.Hook(Login, p)); r != nil && r.Reason != events.ReasonScriptError {
			p.exit = &exit{reason: cryptoudp.ReasonKicked, text: r.Reason}
			z.depart(p, nil)
			return
		}
	}
	z.hook(Join, p)
	z.followUp(func() { z.crossAreas(p, p.position) })
	p.sendBackIfClosed()
	z.runFollowUps()
	z.fetchPosts(p)
}

func (z *Zone) hook(h Hook, p *Player) {
	z.transact(string(h), always, func() error { return z.rules.Hook(h, p) })
}

// Resync sends a player a snapshot with the next tick.
func (z *Zone) Resync(session *Session) {
	if p := z.sessions[session]; p != nil {
		p.wantsSnapshot = true
	}
}

// place tells a player where they are. Steps from before are then stale.
func (z *Zone) place(p *Player, cause wire.Cause) {
	p.generation++
	placement := wire.Placement{Generation: p.generation, Cause: cause, Zone: z.ID, Position: p.position, Speed: p.walkingSpeed()}
	p.outlet.replies.AddMessage(p.session.ID, placement.Append(nil))
}

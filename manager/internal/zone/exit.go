package zone

import (
	"cmp"
	"maps"
	"slices"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
	"github.com/superserver/superserver/manager/internal/plain"
)

// Carried is what a player takes from one zone to the next, besides what is
// stored. It is plain data.
type Carried struct {
	Generation uint32
	Speed      float64
	Hidden     bool
	Revealed   []Audience
	Public     map[string]string
	Bounces    int
	Rates      []CarriedRate
	Groups     []string
	State      plain.Value // the player's .state table
}

func (p *Player) pack() *Carried {
	return &Carried{
		Generation: p.generation, Speed: p.speed, Hidden: p.hidden, Revealed: slices.Collect(maps.Keys(p.revealed)),
		Public: maps.Clone(p.public.values), Bounces: p.bounces.count, Rates: p.packRates(),
		Groups: slices.Collect(maps.Keys(p.groups)), State: p.zone.rules.Pack(p),
	}
}

func (p *Player) unpack(c *Carried) {
	p.generation, p.speed, p.hidden, p.bounces = c.Generation, c.Speed, c.Hidden, bounces{c.Bounces, p.zone.now}
	for key, value := range c.Public {
		p.public.put(key, value)
	}
	for _, group := range c.Groups {
		p.putGroup(group, true)
	}
	for _, to := range c.Revealed {
		p.putRevealed(to, true)
	}
	p.unpackRates(c.Rates)
	p.zone.rules.Unpack(p, c.State)
}

// Departure is the end of a visit to a zone.
type Departure struct {
	Session *Session
	// Carried is set if the player travels. The store then says where to.
	Carried *Carried
	// Reason and Text are set if a script ended the session.
	Reason cryptoudp.Reason
	Text   string
}

// exit is how a player leaves: to a destination, or else out of the world.
type exit struct {
	destination store.Location
	run         store.Instance // set if the destination is an instance
	byArea      bool           // an area's handler chose the destination
	reason      cryptoudp.Reason
	text        string
}

// Leave takes a player out of the world, unless they are on their way out already.
func (z *Zone) Leave(session *Session) {
	if p := z.sessions[session]; p != nil {
		if p.exit == nil {
			p.exit = &exit{}
		}
		z.leave(p)
		z.runFollowUps()
	}
}

func (z *Zone) leave(p *Player) {
	if p.gone {
		return
	}
	travels := p.exit.destination.Zone != ""
	z.leaveAreas(p)
	z.hook(Leave, p)
	if !travels || p.exit.reason != 0 {
		z.hook(Logout, p)
		z.depart(p, nil)
		return
	}
	z.depart(p, p.pack())
}

// depart removes a player and, once they are saved, tells the host.
func (z *Zone) depart(p *Player, carried *Carried) {
	z.withdrawPrompt(p)
	z.giveUp(errStale, func(v *openVerdict) bool { return v.player == p })
	z.remove(&p.Entity)
	last := z.players[len(z.players)-1]
	z.players[p.index], last.index = last, p.index
	z.players = slices.Delete(z.players, len(z.players)-1, len(z.players))
	delete(z.sessions, p.session)

	z.ledger.open.players[p] = struct{}{}
	z.afterCommit(&p.lane, z.ledger.open.number, 0, func() {
		p.outlet.replies.Notices = append(p.outlet.replies.Notices, p.notices...)
		p.notices = nil
		p.outlet.flush()
		p.outlet.sessions--
		z.host.Departed(Departure{p.session, carried, p.exit.reason, p.exit.text})
	})
}

// Kick ends a player's session. It wins over travel.
func (p *Player) Kick(text string) error {
	if err := p.change(len(text)); err != nil {
		return err
	}
	if err := CheckText(text); err != nil {
		return err
	}
	p.zone.onApply(func() {
		p.planExit()
		p.exit.reason, p.exit.text = cryptoudp.ReasonKicked, text
	})
	return nil
}

// Travel moves a player to another map, once the transaction is done. To the zone's own map, it is a teleport.
func (p *Player) Travel(to *layout.Layout, at events.Position) error {
	return p.TravelUnder(to, at, "")
}

// TravelUnder is Travel to the instance with a key. Without one, a player keeps
// the key of the instance that they are in, or else gets their own.
func (p *Player) TravelUnder(to *layout.Layout, at events.Position, key string) error {
	key, err := p.instanceKey(to, key)
	if err != nil {
		return err
	}
	if to == p.zone.Layout && key == p.zone.Instance {
		return p.Teleport(at)
	}
	if err := p.change(0); err != nil {
		return err
	}
	if err := to.CheckFree(at); err != nil {
		return err
	}
	if err := p.bounce(); err != nil {
		return err
	}
	var run store.Instance
	if to.Instanced() {
		if run, err = p.reserve(to, key); err != nil {
			return err
		}
	}
	p.zone.onApply(func() {
		p.planExit()
		p.exit.destination, p.exit.run = locationOf(cmp.Or(run.Zone, to.Name), at.Rounded()), run
		p.exit.byArea = p.zone.txn.inArea
	})
	return nil
}

// planExit has a player leave after the transaction.
func (p *Player) planExit() {
	if p.exit == nil {
		p.exit = &exit{}
		p.zone.followUp(func() { p.zone.leave(p) })
	}
}

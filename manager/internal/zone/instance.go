package zone

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/layout"
)

// An instance is a zone that runs a map under a key, for a while. Its host opens
// it for a traveller, and calls End once it has been empty for long enough or is closed.

// instanceKey is the key under which a player would enter a map: none for an ordinary one.
func (p *Player) instanceKey(to *layout.Layout, asked string) (string, error) {
	if to.Instanced() {
		key := cmp.Or(asked, p.zone.Instance, store.OwnInstanceKey(p.UID))
		return key, checkKey(key, store.MaxInstanceKey)
	}
	if asked != "" {
		return "", fmt.Errorf("the map %q does not run as instances; give it the property %s", to.Name, layout.InstanceProperty)
	}
	return "", nil
}

// reserve keeps an instance from ending before the player arrives.
func (p *Player) reserve(to *layout.Layout, key string) (store.Instance, error) {
	z := p.zone
	run, err := z.host.Reserve(p.session, to.Name, key)
	if err == nil {
		z.onUndo(func() { z.host.Unreserve(p.session) })
	}
	return run, err
}

// returnPoint is what the store should hold as where a player entered instances from.
func (p *Player) returnPoint() store.Location {
	inside := p.zone.Instance != ""
	switch travels := p.exit != nil && p.exit.destination.Zone != ""; {
	case travels && p.exit.run.Zone == "", !travels && !inside:
		return store.Location{}
	case inside:
		return p.savedReturn
	case p.exit.byArea && p.position == p.crossed.to: // before the area, or its handler would send them straight in again
		return locationOf(p.zone.ID, p.crossed.from)
	}
	return locationOf(p.zone.ID, p.position)
}

// TravelBack takes a player to where they last stood outside any instance. Outside one, they are there already.
func (p *Player) TravelBack() error {
	if err := p.change(0); err != nil || p.zone.Instance == "" {
		return err
	}
	if err := p.bounce(); err != nil {
		return err
	}
	p.zone.onApply(p.goBack)
	return nil
}

func (p *Player) goBack() {
	z := p.zone
	p.planExit()
	p.exit.destination, p.exit.run = p.savedReturn, store.Instance{}
	if start := z.Atlas.Start(); p.savedReturn.Zone == "" { // no return point is stored, as after a partial restore of the database
		p.exit.destination = locationOf(start.Name, start.Spawn(z.Random))
	}
}

// sendBackIfClosed has a player leave a closed instance, unless they are on their way elsewhere.
func (p *Player) sendBackIfClosed() {
	if p.zone.stage != store.Running && !p.gone && (p.exit == nil || p.exit.destination.Zone == "") {
		p.goBack()
	}
}

// Close sends everyone back from an instance, which then ends. That is stored, so a crash does not undo it.
func (z *Zone) Close() error {
	if z.Instance == "" {
		return errors.New("only an instance can be closed")
	}
	if err := z.charge(0); err != nil || z.stage != store.Running {
		return err
	}
	z.txn.writes = true
	z.onApply(func() {
		z.stage, z.ledger.open.stage = store.Closed, store.Closed
		z.afterCommit(&z.outbox.lane, z.txn.needs, 0, z.host.Closed)
		for _, p := range z.players {
			p.sendBackIfClosed()
		}
	})
	return nil
}

// End runs an empty instance's stop hooks, whose changes go in its last commit. No script runs afterwards.
func (z *Zone) End() {
	z.runFollowUps()
	z.stage, z.ledger.open.stage = store.Ended, store.Ended
	z.Atomically("stop", z.rules.Stop)
	for t := range z.scheduler.live {
		t.end()
	}
}

// Ended reports whether End has been called, now or before the zone was last loaded.
func (z *Zone) Ended() bool { return z.stage == store.Ended }

var errEnding = errors.New("the instance is ending, so no task would run; schedule a job for work that waits")

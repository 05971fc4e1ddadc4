package zone

import (
	"cmp"
	"fmt"
	"strings"
)

// A group is a named set of online players, in any zones. The host knows all the
// members; a zone knows only the groups of its own players.

// Notification is a notice for a group, or else for one character, in whichever zones they are.
type Notification struct {
	Group      string
	UID        uint64
	Name, Data string
}

// CheckGroupName refuses what cannot name a group.
func CheckGroupName(name string) error {
	if name != "" && strings.Trim(name, "0123456789") == "" {
		return fmt.Errorf("%.24q would be taken for a uid; give a uid as a number, and a group a name such as \"party:%.24s\"", name, name)
	}
	return checkKey(name, maxGroupName)
}

// SetGroup has a player join or leave a group, for the rest of the session.
func (p *Player) SetGroup(name string, member bool) error {
	if err := cmp.Or(p.change(len(name)), CheckGroupName(name)); err != nil || p.groups[name] == member {
		return err
	}
	if member && len(p.groups) >= maxGroups {
		return fmt.Errorf("%q is in %d groups already, which is the limit", p.name, maxGroups)
	}
	z := p.zone
	p.putGroup(name, member)
	z.onUndo(func() { p.putGroup(name, !member) })
	z.txn.sends = true
	z.onApply(func() {
		// The change queues with the zone's notices, so each notice goes to those who were
		// members when it was sent.
		needs := max(z.txn.needs, p.groupsKnown)
		if !z.mayPass(&z.outbox.lane, needs) {
			p.groupsKnown = z.ledger.newest() // so that their next change cannot overtake this one if the database stalls
		}
		z.afterCommit(&z.outbox.lane, needs, len(name), func() { z.host.SetGroup(p.session, name, member) })
		p.news.regrouped = true
		z.touch(&p.Entity)
	})
	return nil
}

func (p *Player) putGroup(name string, member bool) {
	if !member {
		delete(p.groups, name)
		return
	}
	if p.groups == nil {
		p.groups = map[string]bool{}
	}
	p.groups[name] = true
}

// Notify sends a notice after the commit, to those who are then online and in the group.
func (z *Zone) Notify(n Notification) error {
	if err := cmp.Or(z.charge(len(n.Name)+len(n.Data)), checkNoticeName(n.Name)); err != nil {
		return err
	}
	if n.UID == 0 {
		if err := CheckGroupName(n.Group); err != nil {
			return err
		}
		if z.txn.notified += z.host.GroupSize(n.Group); z.txn.notified > maxChanges {
			return fmt.Errorf("too many notices from one handler (the limit is %d, counting each member of a group)", maxChanges)
		}
	}
	z.txn.sends = true
	z.onApply(func() {
		z.afterCommit(&z.outbox.lane, z.txn.needs, len(n.Data), func() { z.host.Notify(n) })
	})
	return nil
}

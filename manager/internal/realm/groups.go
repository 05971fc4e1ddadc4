package realm

import (
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/manager/internal/zone"
)

func (h *host) SetGroup(of *zone.Session, group string, member bool) {
	r := h.runner.realm
	r.lock()
	defer r.unlock()
	s := r.directory.seats[of.Character] // the player may have just left the zone
	if s == nil || &s.current.Session != of {
		return
	}
	if v, groups := s.current, r.directory.groups; !member {
		r.leaveGroup(v, group)
	} else {
		if groups[group] == nil {
			groups[group] = map[*session]struct{}{}
		}
		if v.groups == nil {
			v.groups = map[string]struct{}{}
		}
		groups[group][v], v.groups[group] = struct{}{}, struct{}{}
	}
}

func (r *Realm) leaveGroup(v *session, group string) {
	groups := r.directory.groups
	delete(v.groups, group)
	if delete(groups[group], v); len(groups[group]) == 0 {
		delete(groups, group)
	}
}

func (h *host) GroupSize(group string) int {
	r := h.runner.realm
	r.lock()
	defer r.unlock()
	return len(r.directory.groups[group])
}

// Notify goes past the zones, straight to the gateways, so it also reaches a player who is travelling.
func (h *host) Notify(n zone.Notification) {
	r := h.runner.realm
	r.lock()
	defer r.unlock()
	out := notices{}
	if v := r.online(n.UID); v != nil {
		out.add(r, v, n.Name, n.Data)
	}
	for v := range r.directory.groups[n.Group] {
		out.add(r, v, n.Name, n.Data)
	}
}

// notices gathers one batch for each gateway, which is sent when the directory's lock is released.
type notices map[*Port]*link.Down

func (n notices) add(r *Realm, to *session, name, data string) {
	if to.ended {
		return
	}
	batch := n[to.port]
	if batch == nil {
		batch = &link.Down{}
		n[to.port] = batch
		r.afterUnlock(func() { to.Gateway.Send(batch) })
	}
	batch.Notices = append(batch.Notices, link.Notice{Session: to.ID, Name: name, Data: data})
}

// Broadcast gives every session a notice, even one that is loading or in a zone that is stuck.
func (r *Realm) Broadcast(name, data string) {
	r.lock()
	defer r.unlock()
	out := notices{}
	for _, s := range r.directory.seats {
		if out.add(r, s.current, name, data); s.next != nil {
			out.add(r, s.next, name, data)
		}
	}
}

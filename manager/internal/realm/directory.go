package realm

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/link"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// directory knows where each character is. A character is in one place at a
// time: it is loaded for a zone only after its last zone has committed it.
// An account has one character in the world at a time.
type directory struct {
	mu        sync.Mutex
	seats     map[uint64]*seat // by the current session's character
	byAccount map[uint64]*seat // the same seats, where the gateway named the account
	groups    map[string]map[*session]struct{}
	closed    bool
	empty     chan struct{} // closed when the last seat is given up, once closed is set
	later     []func()      // sends, which must not be made under the lock
}

// seat is an account's place in the world.
type seat struct {
	current *session
	next    *session // a newer session, waiting for current to be saved
}

// session is the directory's record of a player. The directory's lock guards it.
type session struct {
	zone.Session
	port           *Port
	account, login uint64  // as in the Join
	seat           *seat   // that it has or waits for
	name           string  // the character's, once loaded
	runner         *runner // nil while it waits or loads
	ended          bool    // it is on its way out
	lastLeg        bool    // it ended in mid-travel, and enters its destination only to log out
	reason         cryptoudp.Reason
	text           string

	groups   map[string]struct{}
	reserved []*instance // for the travel under way

	over atomic.Bool // Closed has been sent
}

// moveTo notes which zone has the session, if any.
func (v *session) moveTo(run *runner) {
	if v.runner != nil {
		delete(v.runner.residents, v)
	}
	if v.runner = run; run != nil {
		run.residents[v] = struct{}{}
	}
	v.reroute()
}

func (r *Realm) lock() { r.directory.mu.Lock() }

func (r *Realm) unlock() {
	later := r.directory.later
	r.directory.later = nil
	r.directory.mu.Unlock()
	for _, fn := range later {
		fn()
	}
}

func (r *Realm) afterUnlock(fn func()) { r.directory.later = append(r.directory.later, fn) }

func (r *Realm) join(p *Port, in *link.Input) {
	v := &session{Session: zone.Session{Gateway: p.gateway, ID: in.Session, Character: in.Character}, port: p, account: in.Account, login: in.Login}
	p.sessions[v.ID] = v
	r.takeSeat(v)
}

// takeSeat loads a session's character, or has it wait for the session that it replaces.
func (r *Realm) takeSeat(v *session) {
	d := &r.directory
	s := cmp.Or(d.byAccount[v.account], d.seats[v.Character])
	switch {
	case d.closed || v.port.gone:
		v.reason = cryptoudp.ReasonRestart
		r.finish(v)
	case s == nil:
		v.seat = &seat{current: v}
		if d.seats[v.Character] = v.seat; v.account != 0 {
			d.byAccount[v.account] = v.seat
		}
		r.load(v, nil)
	case v.outdatedBy(s.current) || v.outdatedBy(s.next):
		v.reason = cryptoudp.ReasonReplaced
		r.finish(v)
	default:
		if s.next != nil {
			r.end(s.next, cryptoudp.ReasonReplaced, "")
		}
		s.next, v.seat = v, s
		r.end(s.current, cryptoudp.ReasonReplaced, "")
	}
}

// outdatedBy reports whether other is a later login of the account, whose join
// arrived first through another gateway.
func (v *session) outdatedBy(other *session) bool {
	return other != nil && !other.ended && v.login != 0 && v.login < other.login
}

// end starts a session on its way out.
func (r *Realm) end(v *session, reason cryptoudp.Reason, text string) {
	if v.ended {
		return
	}
	v.ended, v.reason, v.text = true, reason, text
	if v.reroute(); v.runner != nil {
		v.runner.post(item{kind: leaveItem, session: v})
	} else if v.seat.next == v {
		r.finish(v)
	}
}

// finish closes a session that is in no zone, and passes its seat on.
func (r *Realm) finish(v *session) {
	d := &r.directory
	v.over.Store(true)
	v.ended = true
	v.moveTo(nil)
	v.endReservations()
	for group := range v.groups {
		r.leaveGroup(v, group)
	}
	delete(v.port.sessions, v.ID)
	closed := link.Closed{Session: v.ID, Reason: v.reason, Text: v.text}
	r.afterUnlock(func() { v.Gateway.Send(&link.Down{Closed: []link.Closed{closed}}) })
	s := v.seat
	switch v.seat = nil; {
	case s == nil:
	case s.next == v:
		s.next = nil
	case s.current == v:
		delete(d.seats, v.Character)
		delete(d.byAccount, v.account)
		if next := s.next; next != nil {
			next.seat = nil
			r.takeSeat(next)
		}
		if len(d.seats) == 0 && d.empty != nil {
			empty := d.empty
			d.empty = nil
			r.afterUnlock(func() { close(empty) })
		}
	}
}

// load reads a character and sends it to the zone that the store names. A
// traveller whose session ends still arrives, so that logout runs for every login.
func (r *Realm) load(v *session, t *traveller) {
	wanted := func() bool { return !v.ended || t != nil }
	r.async(func() {
		var c store.Character
		err := r.read("loading a character", func() (err error) {
			r.lock()
			ok := wanted()
			r.unlock()
			if ok {
				c, err = r.cfg.Store.LoadCharacter(r.ctx, v.Character)
			}
			return err
		})
		r.lock()
		defer r.unlock()
		if err != nil && !v.ended {
			v.reason = cryptoudp.ReasonRestart
		}
		if err == nil && c.Deleted {
			r.end(v, cryptoudp.ReasonKicked, store.CharacterDeletedText)
		}
		if err != nil || !wanted() {
			r.finish(v)
			return
		}
		v.name = c.Name
		run := r.destination(v, &c)
		run.do(func() { run.enter(v, c, t) })
		v.moveTo(run) // after do, so that no event reaches the zone before the player
		if v.lastLeg = v.ended; v.ended {
			run.post(item{kind: leaveItem, session: v})
		}
	})
}

// departed takes back a session that a zone has saved. The reason is set if a script ended it.
func (r *Realm) departed(v *session, t *traveller, reason cryptoudp.Reason, text string) {
	r.lock()
	defer r.unlock()
	v.moveTo(nil)
	if t != nil && !v.lastLeg {
		r.load(v, t)
		return
	}
	if reason != 0 && v.reason == 0 {
		v.reason, v.text = reason, text
	}
	r.finish(v)
}

// evict closes every session in a zone whose state is lost. The caller holds the lock.
func (r *Realm) evict(run *runner) {
	for v := range run.residents {
		if !v.ended {
			v.reason = cryptoudp.ReasonRestart
		}
		r.finish(v)
	}
}

// posted has the zones of some characters look for their new posts.
func (r *Realm) posted(posts []store.Post) {
	r.lock()
	defer r.unlock()
	told := map[uint64]bool{}
	for _, post := range posts {
		if s := r.directory.seats[post.To]; s != nil && s.current.runner != nil && !told[post.To] {
			told[post.To] = true
			s.current.runner.post(item{kind: postsItem, session: s.current})
		}
	}
}

// closeDoors ends every session and admits no more. The channel is closed when all are saved.
func (r *Realm) closeDoors() <-chan struct{} {
	r.lock()
	defer r.unlock()
	d := &r.directory
	empty := make(chan struct{})
	if d.closed = true; len(d.seats) == 0 {
		close(empty)
		return empty
	}
	d.empty = empty
	for _, s := range d.seats {
		if s.next != nil {
			r.end(s.next, cryptoudp.ReasonRestart, "")
		}
		r.end(s.current, cryptoudp.ReasonRestart, "")
	}
	return empty
}

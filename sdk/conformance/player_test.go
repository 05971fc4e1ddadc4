package conformance_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/testing/servertest"
)

// player is one of a driver's clients, with all that has happened to it.
type player struct {
	t      *testing.T
	driver *driver
	name   string
	client string
	login  *call          // nil for one that only asks about an account
	taken  map[string]int // by type: the happenings that next has returned

	mu    sync.Mutex
	seen  []happening
	lines []string
}

func newPlayer(t *testing.T, d *driver, name string) *player {
	p := &player{t: t, driver: d, name: name, taken: map[string]int{}}
	d.enrol(p)
	t.Cleanup(func() {
		defer p.showTrace()
		if p.login != nil && p.login.wait().Error == "" {
			p.do("close", nil).ok()
		}
	})
	return p
}

func (p *player) trace(way, line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.lines = append(p.lines, fmt.Sprintf("%s %s %.500s", time.Now().Format("05.000"), way, line))
}

// showTrace logs the player's lines with -pipe, and after a failure the last happenings.
func (p *player) showTrace() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if *showPipe {
		p.t.Logf("%s's lines:\n%s", p.name, strings.Join(p.lines, "\n"))
	} else if p.t.Failed() && len(p.seen) > 0 {
		p.t.Logf("%s's last happenings (-pipe shows all): %.2000s", p.name, fmt.Sprint(p.seen[max(len(p.seen)-8, 0):]))
	}
}

func (p *player) add(h happening) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen = append(p.seen, h)
}

// all returns the happenings so far of some types, or with none of every type.
func (p *player) all(types ...string) []happening {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.seen), func(h happening) bool { return len(types) > 0 && !slices.Contains(types, h.Type) })
}

// none checks that no happening of some types has come.
func (p *player) none(types ...string) {
	p.t.Helper()
	if all := p.all(types...); len(all) > 0 {
		p.t.Errorf("%s got %v", p.name, all)
	}
}

// next waits for the first happening of a type that it has not returned before.
func (p *player) next(kind string) happening {
	p.t.Helper()
	return p.await(kind, func(happening) bool { return true })
}

// await is next, and skips those that fail a test.
func (p *player) await(kind string, test func(happening) bool) (found happening) {
	p.t.Helper()
	servertest.Eventually(p.t, p.name+" gets the right "+kind, func() bool {
		for _, found = range p.all(kind)[p.taken[kind]:] {
			if p.taken[kind]++; test(found) {
				return true
			}
		}
		return false
	})
	return found
}

func (p *player) do(what string, with fields) *call { return p.driver.send(p, what, with) }

func (p *player) send(name string, args fields) *call {
	return p.do("send", fields{"name": name, "args": args})
}

// play sends a game's event that must be accepted, and returns the reply.
func (p *player) play(name string, args fields) value {
	p.t.Helper()
	return p.send(name, args).accepted().Reply
}

// count sends the stored event "count" n times, and does not wait.
func (p *player) count(n int) (calls []*call) {
	for range n {
		calls = append(calls, p.send("count", fields{}))
	}
	return calls
}

func (p *player) talk(text string) *call { return p.do("talk", fields{"text": text}) }

func (p *player) walkTo(x, y float64) *call { return p.do("walk_to", fields{"position": at(x, y)}) }

func (p *player) step(x, y float64, stop bool) *call {
	return p.do("step", fields{"position": at(x, y), "stop": stop})
}

// state is read after every earlier command has begun.
func (p *player) state() (s state) {
	p.t.Helper()
	p.do("state", nil).into(&s)
	return s
}

// until waits for a state that passes a test.
func (p *player) until(what string, test func(state) bool) (s state) {
	p.t.Helper()
	servertest.Eventually(p.t, p.name+"'s state shows that "+what, func() bool {
		s = p.state()
		time.Sleep(20 * time.Millisecond) // many scenarios ask at once
		return test(s)
	})
	return s
}

// sees waits until another entity is drawn, and returns it.
func (p *player) sees(name string) entity {
	p.t.Helper()
	return p.until(name+" is in view", func(s state) bool { return s.World.named(name).ID != 0 }).World.named(name)
}

// closes waits for the next end of a session, which must be this one.
func (p *player) closes(reason, detail string, final bool) {
	p.t.Helper()
	equal(p.t, p.name+"'s end", p.next("closed"), happening{Type: "closed", Reason: reason, Detail: detail, Final: final})
}

// each picks something from every item of a list.
func each[T, U any](list []T, pick func(T) U) (picked []U) {
	for _, item := range list {
		picked = append(picked, pick(item))
	}
	return picked
}

func data(h happening) value  { return h.Data }
func reply(h happening) value { return h.Reply }
func stops(h happening) bool  { return h.Stop }

package gateway

import (
	"cmp"
	"net/netip"
	"sync"

	"github.com/superserver/superserver/internal/wiring"
)

// places says who has a session, and bounds them in all and for each source.
// Any goroutine may use it. Its lock is taken after a shard's.
type places struct {
	max, maxPerSource int

	mu          sync.Mutex
	byCharacter map[uint64]place
	byAccount   map[uint64]uint64 // the character that has its place
	bySource    map[netip.Prefix]int
}

type place struct {
	session uint64
	account uint64       // or 0
	source  netip.Prefix // that it counts against
}

func newPlaces(total, perSource int) *places {
	return &places{max: total, maxPerSource: perSource, byCharacter: map[uint64]place{}, byAccount: map[uint64]uint64{}, bySource: map[netip.Prefix]int{}}
}

// take gives an account's place to a session, and returns the one before it, or 0.
func (p *places) take(login wiring.Login, session uint64, source netip.Prefix) (earlier uint64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	character := cmp.Or(p.byAccount[login.Account], login.Character)
	old, replacing := p.byCharacter[character]
	crowded := source.IsValid() && p.bySource[source] >= p.maxPerSource
	switch {
	case replacing && crowded:
		// It stays counted where it was, or two addresses could pass places to each other without end.
		source = old.source
	case replacing:
	case len(p.byCharacter) >= p.max:
		return 0, ErrFull
	case crowded:
		return 0, ErrAddressFull
	}
	if replacing {
		p.free(character, old)
	}
	p.byCharacter[login.Character] = place{session, login.Account, source}
	if login.Account != 0 {
		p.byAccount[login.Account] = login.Character
	}
	p.bySource[source]++
	return old.session, nil
}

// leave frees a character's place, unless a later session has it.
func (p *places) leave(character, session uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.byCharacter[character]; held.session == session {
		p.free(character, held)
	}
}

func (p *places) free(character uint64, held place) {
	delete(p.byCharacter, character)
	delete(p.byAccount, held.account)
	if p.bySource[held.source]--; p.bySource[held.source] == 0 {
		delete(p.bySource, held.source)
	}
}

// sessionOf returns a character's session, or 0.
func (p *places) sessionOf(character uint64) uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byCharacter[character].session
}

func (p *places) taken() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.byCharacter)
}

package accounts

import (
	"hash/maphash"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// A limit allows burst attempts at once, and then one in every interval.
type limit struct {
	burst int
	every time.Duration
}

// The kinds of limit. All but the last count failed passwords.
const (
	perPair      = iota // one name from one address
	perAddress          // any name from one address
	perAccount          // one name from anywhere
	perNetwork          // one name from a /24 or /48, once perAccount is spent
	registration        // new accounts and characters from one address
)

func limitOf(kind int) limit {
	return [...]limit{
		perPair:      {10, time.Minute},
		perAddress:   {100, 3 * time.Second},
		perAccount:   {30, 20 * time.Second}, // more than one address can ever spend
		perNetwork:   {2, 15 * time.Minute},
		registration: {5000, time.Second},
	}[kind]
}

const (
	// generation bounds each table at twice this many entries, a few megabytes.
	// Flushing the failed passwords costs an attacker tens of thousands of hashes.
	generation = 1 << 16
	// knownAddresses is how many places an account's owner is remembered at.
	knownAddresses = 4
)

// Source returns what counts as one client: an IPv4 address, or an IPv6 /64.
func Source(addr netip.Addr) netip.Prefix { return prefix(addr, 32, 64) }

func prefix(addr netip.Addr, v4, v6 int) netip.Prefix {
	bits := v6
	if addr = addr.Unmap(); addr.Is4() {
		bits = v4
	}
	p, _ := addr.Prefix(bits) // no address gives the zero prefix
	return p
}

// attempts limits guessing without letting a guesser lock an owner out: an
// address from which the owner has logged in answers only for its own failures
// on that name, and any other network keeps a few tries of its own.
type attempts struct {
	seed maphash.Seed

	mu    sync.Mutex
	known table[[knownAddresses]uint64]
	// When each allowance is whole again. A guest or a character is registered without
	// a hash, so in one table those could cheaply push out the failed passwords.
	failures, registrations table[time.Time]
}

func newAttempts() *attempts { return &attempts{seed: maphash.MakeSeed()} }

// A bucket is one allowance. Its id is a keyed hash, so its size is fixed.
type bucket struct {
	kind int
	id   uint64
}

func (a *attempts) bucket(kind int, name string, from netip.Prefix) bucket {
	type key struct {
		kind int
		name string
		from netip.Prefix
	}
	return bucket{kind, maphash.Comparable(a.seed, key{kind, name, from})}
}

func (a *attempts) spent(b bucket) *table[time.Time] {
	if b.kind == registration {
		return &a.registrations
	}
	return &a.failures
}

// wait returns how long it is until b allows an attempt.
func (a *attempts) wait(b bucket) time.Duration {
	l := limitOf(b.kind)
	return max(a.debt(b)-time.Duration(l.burst-1)*l.every, 0)
}

func (a *attempts) debt(b bucket) time.Duration { return max(time.Until(a.spent(b).get(b.id)), 0) }

// charge spends n attempts, or gives them back if n is negative.
func (a *attempts) charge(b bucket, n int) {
	if debt := a.debt(b) + time.Duration(n)*limitOf(b.kind).every; debt > 0 {
		a.spent(b).put(b.id, time.Now().Add(debt))
	} else {
		a.spent(b).remove(b.id)
	}
}

// buckets returns the allowances that an attempt on a name draws from.
func (a *attempts) buckets(name string, from netip.Addr) []bucket {
	pair, account := a.bucket(perPair, name, Source(from)), a.bucket(perAccount, name, netip.Prefix{})
	if known := a.known.get(account.id); slices.Contains(known[:], pair.id) {
		return []bucket{pair}
	}
	if a.wait(account) > 0 {
		if network := a.bucket(perNetwork, name, prefix(from, 24, 48)); a.wait(network) == 0 {
			account = network
		}
	}
	return []bucket{pair, a.bucket(perAddress, "", Source(from)), account}
}

func (a *attempts) refusal(buckets []bucket) error {
	var wait time.Duration
	for _, b := range buckets {
		wait = max(wait, a.wait(b))
	}
	if wait > 0 {
		return &Later{Cause: ErrTooManyAttempts, After: wait}
	}
	return nil
}

// check refuses an attempt early, before it takes a place in the queue.
func (a *attempts) check(name string, from netip.Addr) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.refusal(a.buckets(name, from))
}

// try calls guess if the limits allow. The attempt is charged first and given
// back on success, so attempts in parallel gain nothing.
func (a *attempts) try(name string, from netip.Addr, guess func() bool) error {
	a.mu.Lock()
	buckets := a.buckets(name, from)
	err := a.spend(buckets...)
	a.mu.Unlock()
	if err != nil {
		return err
	}
	if !guess() {
		return ErrWrongCredentials
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, b := range buckets {
		a.charge(b, -1)
	}
	return nil
}

func (a *attempts) spend(buckets ...bucket) error {
	if err := a.refusal(buckets); err != nil {
		return err
	}
	for _, b := range buckets {
		a.charge(b, 1)
	}
	return nil
}

// register spends one registration. Loopback, where load tests run, is exempt.
func (a *attempts) register(from netip.Addr) error {
	if from.IsLoopback() {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.spend(a.bucket(registration, "", Source(from)))
}

// trust notes that the owner of a name is at an address. If the address is new, its
// failures on the name were typing errors, or a login tried before registering. They are
// then refunded to the address's allowance, which other players may share.
func (a *attempts) trust(name string, from netip.Addr) {
	a.mu.Lock()
	defer a.mu.Unlock()
	pair, account := a.bucket(perPair, name, Source(from)), a.bucket(perAccount, name, netip.Prefix{})
	known := a.known.get(account.id)
	i := slices.Index(known[:], pair.id)
	if i < 0 {
		i = len(known) - 1
		every := limitOf(perPair).every
		a.charge(a.bucket(perAddress, "", Source(from)), -int((a.debt(pair)+every-1)/every))
	}
	copy(known[1:], known[:i])
	known[0] = pair.id
	a.known.put(account.id, known)
}

// table is a map that forgets what was written longest ago.
type table[V any] struct{ young, old map[uint64]V }

func (t *table[V]) get(id uint64) V {
	if v, ok := t.young[id]; ok {
		return v
	}
	return t.old[id]
}

func (t *table[V]) put(id uint64, v V) {
	if t.young == nil || len(t.young) >= generation {
		t.old, t.young = t.young, map[uint64]V{}
	}
	t.young[id] = v
}

func (t *table[V]) remove(id uint64) {
	delete(t.young, id)
	delete(t.old, id)
}

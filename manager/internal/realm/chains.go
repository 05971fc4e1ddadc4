package realm

import (
	"fmt"
	"maps"
	"sync"
	"time"
)

// chainSizes counts the messages that handlers have added to each chain; see zone.Chain. Zones share
// it, since no zone can tell by itself that all the others are publishing too.
type chainSizes struct {
	maxPublications, maxPosts int

	mu    sync.Mutex
	sizes map[chainPart]chainSize
	swept time.Time
}

// chainPart is a chain's posts from one zone or, without a zone, all its publications.
type chainPart struct {
	chain uint32
	zone  string
}

type chainSize struct {
	messages int
	grown    time.Time
}

func (c *chainSizes) limit(p chainPart) int {
	if p.zone == "" {
		return c.maxPublications
	}
	return c.maxPosts
}

func (c *chainSizes) grow(part chainPart, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.swept) > chainMemory {
		// A full chain is remembered, or its stored posts would revive it at each login.
		maps.DeleteFunc(c.sizes, func(p chainPart, s chainSize) bool { return s.messages < c.limit(p) && now.Sub(s.grown) > chainMemory })
		c.swept = now
	}
	c.sizes[part] = chainSize{c.sizes[part].messages + 1, now}
}

func (c *chainSizes) full(part chainPart) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sizes[part].messages >= c.limit(part)
}

// forget gives every chain room again, for scripts that may have been mended.
func (c *chainSizes) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.sizes)
}

func (h *host) GrowChain(chain uint32, byPost bool) {
	part := chainPart{chain: chain}
	if byPost {
		part.zone = h.runner.id
	}
	h.runner.realm.chains.grow(part, h.zone.Now())
}

func (h *host) CheckChain(chain uint32) error {
	const message = "handlers have passed this message on too often: its chain has %d %s, and may grow no wider until a reload; " +
		"does a handler send the topic that it hears? after(1, …) begins a new chain"
	switch chains := &h.runner.realm.chains; {
	case chains.full(chainPart{chain: chain}):
		return fmt.Errorf(message, chains.maxPublications, "publications")
	case chains.full(chainPart{chain, h.runner.id}):
		return fmt.Errorf(message, chains.maxPosts, "posts from this zone")
	}
	return nil
}

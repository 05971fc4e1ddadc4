package zone

import (
	"fmt"

	"github.com/superserver/superserver/internal/store"
)

// LookupKind tells what a Lookup reads.
type LookupKind int

// The kinds, with the field of the Lookup that each uses.
const (
	ReadObject    LookupKind = iota // Name
	ListObjects                     // Listing
	ReadCharacter                   // UIDs, which has one
	GetCharacter                    // likewise
	GetCharacters                   // UIDs
	FindCharacter                   // Name
)

// Lookup is a read of committed data that belongs to no zone, or to another.
type Lookup struct {
	Kind    LookupKind
	Name    string
	UIDs    []uint64
	Listing store.Listing
}

// LookupResult wakes the task that made a Lookup.
type LookupResult struct {
	Kind     LookupKind
	Values   map[string]string // nil if the object or character does not exist
	Objects  []store.Object
	Profiles []Profile
	Err      error
}

// Profile is what scripts may know of any character.
type Profile struct {
	UID, Account  uint64
	Name          string
	Online        bool
	Map, Instance string // where it is, or would appear
}

// LookUp makes the running task wait for a read, which sees all that the zone has written so far.
func (z *Zone) LookUp(l Lookup) error {
	if z.lookups >= maxLookups {
		return fmt.Errorf("%d reads are waiting for the database already, which is the limit in a zone", maxLookups)
	}
	z.txn.looksUp = true
	return z.await(func(t *Task) {
		z.lookups++
		z.afterCommit(&z.outbox.lane, z.ledger.newest(), 0, func() {
			z.host.LookUp(l, func(result LookupResult) {
				z.lookups--
				t.wakeWithRead(result)
			})
		})
	})
}

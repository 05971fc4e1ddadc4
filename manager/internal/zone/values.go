package zone

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/store"
)

// Values are the private values of a player, an NPC, a shared object or the zone, as JSON.
type Values struct {
	zone   *Zone
	entity *Entity // their owner, or nil
	object *object // likewise
	stored bool    // they live in the database
	quota  quota

	values  map[string]string
	bytes   int
	pending map[string]uint64 // the commit that holds a key's last write, until it is done
}

func (v *Values) load(z *Zone, values map[string]string, q quota) {
	v.zone, v.values, v.quota = z, values, q
	for key, value := range values {
		v.bytes += len(key) + len(value)
	}
}

// Get returns a value, or "" if there is none.
func (v *Values) Get(key string) string {
	v.dependOn(v.pending[key])
	return v.values[key]
}

func (v *Values) dependOn(commit uint64) { v.zone.txn.needs = max(v.zone.txn.needs, commit) }

// Len is the number of keys.
func (v *Values) Len() int { return len(v.values) }

// Bytes is the size of the keys and values.
func (v *Values) Bytes() int { return v.bytes }

// Keys lists the keys that begin with a prefix, sorted.
func (v *Values) Keys(prefix string) []string {
	for key, commit := range v.pending {
		if strings.HasPrefix(key, prefix) {
			v.dependOn(commit)
		}
	}
	var keys []string
	for key := range v.values {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Set changes a value; "" deletes it. It refuses whatever the database could.
func (v *Values) Set(key, value string) error {
	z := v.zone
	if err := checkKey(key, store.MaxKey); err != nil {
		return err
	}
	if v.entity != nil && v.entity.gone {
		return v.entity.errGone()
	}
	if err := z.charge(len(key) + len(value)); err != nil {
		return err
	}
	old := v.values[key]
	if old == value {
		v.dependOn(v.pending[key])
		return nil
	}
	v.put(key, value)
	if len(value) > len(old) && (len(v.values) > v.quota.keys || v.bytes > v.quota.bytes) {
		v.put(key, old)
		return fmt.Errorf("no room for %q: the limit is %d keys and %d MiB", key, v.quota.keys, v.quota.bytes>>20)
	}
	z.onUndo(func() { v.put(key, old) })
	if v.stored {
		z.txn.writes = true
		z.onApply(func() { z.ledger.write(v, key, value) })
	}
	return nil
}

func (v *Values) put(key, value string) {
	if old, ok := v.values[key]; ok {
		v.bytes -= len(key) + len(old)
	}
	if value == "" {
		delete(v.values, key)
		return
	}
	if v.values == nil {
		v.values = map[string]string{}
	}
	v.values[key] = value
	v.bytes += len(key) + len(value)
}

// checkKey checks a key, or the name of a notice or a topic.
func checkKey(key string, limit int) error {
	switch {
	case key == "":
		return errors.New("a key or name cannot be empty")
	case len(key) > limit:
		return fmt.Errorf("%.24q… has %d bytes; the limit is %d", key, len(key), limit)
	case !utf8.ValidString(key):
		return fmt.Errorf("%q is not UTF-8", key)
	}
	return nil
}

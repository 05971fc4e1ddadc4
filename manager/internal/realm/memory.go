package realm

import (
	"fmt"
	"time"

	"github.com/superserver/superserver/manager/internal/luavm"
)

// memoryWatch follows how much one life of a zone keeps in Lua.
type memoryWatch struct {
	census    *luavm.Census // nil between counts
	due       time.Time     // of the next count
	allocated int64         // by the scripts, when the watch last worked
	runs      uint64        // of the scripts, when the last count began
	warned    int           // the bytes at the last warning
}

// watchMemory does a tick's share of counting: the more, the faster scripts
// allocate. A zone past the limit is reopened, before it takes the process along.
func (r *runner) watchMemory(now time.Time) {
	m, cfg, allocated := &r.memory, &r.realm.cfg, r.scripts.Allocated()
	fresh := allocated - m.allocated
	if m.census == nil {
		// Only a script that runs can keep more, so an idle zone is not counted again.
		if r.scripts.Runs() == m.runs || now.Before(m.due) && fresh < int64(cfg.MaxScriptMemory/censusShare) {
			return
		}
		m.census, m.runs, fresh = r.scripts.Census(), r.scripts.Runs(), 0
	}
	m.allocated = allocated
	c := m.census
	done := c.Work(censusWork + int(min(fresh/allocatedPerWork, maxCensusWork)))
	if done || int64(c.Bytes) > r.gauges.scriptBytes.Load() {
		r.gauges.scriptBytes.Store(int64(c.Bytes))
	}
	switch {
	case c.Bytes > cfg.MaxScriptMemory:
		holder, bytes := c.Largest()
		r.lost = fmt.Errorf("its scripts keep more than %d MiB, %d MiB of it under %s; look for a table that only grows",
			cfg.MaxScriptMemory>>20, bytes>>20, holder)
	case !done:
		return
	case c.Bytes >= max(cfg.MaxScriptMemory/warningShare, 2*m.warned):
		m.warned = c.Bytes
		holder, bytes := c.Largest()
		cfg.Log.Warn("a zone's scripts keep much memory; at the limit it is reloaded from the database", "zone", r.id,
			"mib", c.Bytes>>20, "limit_mib", cfg.MaxScriptMemory>>20, "largest", holder, "largest_mib", bytes>>20)
	}
	m.census, m.due = nil, now.Add(censusPause)
}

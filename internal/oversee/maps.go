package oversee

import (
	"cmp"
	"slices"
	"time"
)

// InstancedMap is a map that runs as instances. Its totals include those that have ended.
type InstancedMap struct {
	Name      string
	Instances int // that count towards the limit, also those that wait for their first arrival
	Opened    uint64
	Ticks     uint64
	Missed    uint64 // ticks that instances needed, and were too late for
	TickTime  time.Duration
}

// MapStats is a map's one zone, or all of its instances as if they were one:
// with the sum of their counts, their oldest tick and their longest commit.
type MapStats struct {
	ZoneStats
	Instanced *InstancedMap // nil for an ordinary map
}

// ByMap has an entry for each map, by name, however many instances come and go.
func (s WorldStats) ByMap() []MapStats {
	var all []MapStats
	place := map[string]int{}
	for i, m := range s.Instanced {
		place[m.Name] = i
		all = append(all, MapStats{ZoneStats{Name: m.Name, Map: m.Name, Ticks: m.Ticks, TickTime: m.TickTime}, &m})
	}
	for _, zone := range s.Zones {
		if i, instanced := place[zone.Map]; instanced {
			all[i].add(zone)
		} else {
			all = append(all, MapStats{ZoneStats: zone})
		}
	}
	slices.SortFunc(all, func(a, b MapStats) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

func (m *MapStats) add(instance ZoneStats) {
	m.Players += instance.Players
	m.NPCs += instance.NPCs
	m.Tasks += instance.Tasks
	m.ScriptBytes += instance.ScriptBytes
	m.Queued += instance.Queued
	m.Held += instance.Held
	m.CommitWait = max(m.CommitWait, instance.CommitWait)
	if m.LastTick.IsZero() || instance.LastTick.Before(m.LastTick) {
		m.LastTick = instance.LastTick
	}
}

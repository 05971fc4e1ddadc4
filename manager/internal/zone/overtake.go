package zone

import (
	"maps"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/store"
)

// Jobs start in the order of their times, so a flood of jobs that hang or run away would keep all
// others waiting. Once a second, jobs of other names may therefore overtake them.

// overtakeJobs fetches jobs whose names have few running, if some name has many. It reports whether it did.
func (z *Zone) overtakeJobs() bool {
	j := &z.jobs
	if z.now.Before(j.overtakeAt) || len(j.taken) >= maxTakenJobs {
		return false
	}
	fetch := JobFetch{Now: z.now.UnixMilli(), Limit: min(jobShare, maxTakenJobs-len(j.taken))}
	running := map[string]int{}
	for _, t := range j.taken {
		if t.commit != 0 {
			continue
		}
		if running[t.name]++; running[t.name] == jobShare {
			fetch.Without = append(fetch.Without, t.name)
		}
	}
	if len(fetch.Without) == 0 {
		return false
	}
	fetch.Except, j.fetching = slices.Sorted(maps.Keys(j.taken)), true
	z.host.FetchJobs(fetch, func(due []store.Job, _ int64) {
		// The pause counts from here, since the database may have passed over many rows.
		j.fetching, j.overtakeAt = false, z.now.Add(time.Second)
		for _, job := range due {
			z.runStoredJob(job)
		}
	})
	return true
}

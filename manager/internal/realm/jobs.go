package realm

import (
	"fmt"
	"maps"
	"math"
	"sync"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/zone"
)

// jobCounts follows the stored jobs by name, from a count at the start and the commits since.
type jobCounts struct {
	limit int

	mu     sync.Mutex
	byName map[string]store.JobCount
}

// replace notes that a job was stored (from nil), changed, or deleted (to nil).
func (c *jobCounts) replace(name string, from, to *store.Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	count := c.byName[name]
	if from != nil {
		count.Stored, count.Failing = count.Stored-1, count.Failing-min(from.Failures, 1)
	}
	if to != nil {
		count.Stored, count.Failing = count.Stored+1, count.Failing+min(to.Failures, 1)
	}
	if to != nil && to.Failures > 0 {
		count.Error = to.Error
	} else if count.Failing <= 0 {
		count.Error = ""
	}
	if c.byName[name] = count; count.Stored <= 0 {
		delete(c.byName, name)
	}
}

func (c *jobCounts) snapshot() map[string]oversee.JobStats {
	c.mu.Lock()
	counts := maps.Clone(c.byName)
	c.mu.Unlock()
	stats := make(map[string]oversee.JobStats, len(counts))
	for name, count := range counts {
		stats[name] = oversee.JobStats(count)
	}
	return stats
}

func (h *host) CheckJobs(name string) error {
	c := &h.runner.realm.jobs
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byName[name].Stored >= c.limit {
		return fmt.Errorf("%d jobs named %q are stored already, which is the limit; does one schedule itself more than once?", c.limit, name)
	}
	return nil
}

// jobsStored counts what a commit did to jobs, and tells the start zone when the first is due.
func (r *Realm) jobsStored(c *store.Commit) {
	first := int64(math.MaxInt64)
	for _, job := range c.Jobs {
		r.jobs.replace(job.Name, nil, &job)
		first = min(first, job.Due)
	}
	for _, run := range c.JobRuns {
		if run.Next != nil && run.Next.Failures > 0 {
			r.counters.jobFailures.Add(1)
		} else {
			r.counters.jobsDone.Add(1)
		}
		if r.jobs.replace(run.Name, &run.Job, run.Next); run.Next == nil {
			continue
		}
		first = min(first, run.Next.Due)
		// Log only a job's first failure. Later ones show in the console, and script errors are logged anyway.
		if run.Next.Failures == 1 && r.failedJobs.Allow() {
			r.cfg.Log.Warn("a job failed, and will be tried again at growing pauses", "job", run.Name, "error", run.Next.Error)
		}
	}
	if start := r.runner(r.startZone); start != nil && first != math.MaxInt64 {
		start.do(func() { start.zone.JobStored(first) })
	}
}

func (h *host) FetchJobs(f zone.JobFetch, done func([]store.Job, int64)) {
	r := h.runner.realm
	r.async(func() {
		var due []store.Job
		var next int64
		err := r.retry("reading jobs", func() (err error) {
			if f.Renew {
				if err := r.setCronJobs(f.Crons); err != nil {
					return err
				}
			}
			if f.Retry != nil {
				hastened, err := r.cfg.Store.HastenJobs(r.ctx, f.Retry.JobChoice, f.Now, f.Except)
				if err != nil {
					return err
				}
				f.Retry.Done(hastened)
				f.Retry = nil
			}
			due, next, err = r.cfg.Store.DueJobs(r.ctx, f.Now, f.Except, f.Limit, f.Without...)
			return err
		})
		h.do(func() {
			if h.runner.lost = err; err == nil {
				done(due, next)
			}
		})
	})
}

func (r *Realm) setCronJobs(declared []store.Job) error {
	added, deleted, err := r.cfg.Store.SetCronJobs(r.ctx, declared)
	for _, job := range added {
		r.jobs.replace(job.Name, nil, &job)
	}
	for _, job := range deleted {
		r.jobs.replace(job.Name, &job, nil)
	}
	return err
}

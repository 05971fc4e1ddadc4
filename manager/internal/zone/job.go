package zone

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/events"
	"github.com/superserver/superserver/internal/store"
)

// Any zone can store a job, and the start zone runs them all. The commit that holds a job's changes also
// deletes its row or gives it its next time, so the job takes effect exactly once.

// jobs is the start zone's progress through the stored jobs.
type jobs struct {
	overtakeAt time.Time // see overtakeJobs

	taken    map[uint64]*takenJob // nil in other zones
	next     int64                // when to fetch more, in Unix milliseconds
	fetching bool
	renew    bool // the cron jobs have been declared anew
	retries  []JobRetry
}

// takenJob is a job that runs, or whose outcome may not be committed yet.
type takenJob struct {
	name    string
	repeats bool
	commit  uint64 // which holds its outcome; 0 while it runs
}

// JobFetch asks for the jobs that are due.
type JobFetch struct {
	Now    int64
	Except []uint64
	Limit  int
	// Without has names whose jobs are passed over.
	Without []string
	// If Renew is set, Crons first become the only jobs that repeat.
	Renew bool
	Crons []store.Job
	// Retry, if set, is carried out before the fetch too.
	Retry *JobRetry
}

// JobRetry is an operator's request to run failing jobs now. Done is called with those jobs, on any goroutine.
type JobRetry struct {
	store.JobChoice
	Done func([]store.Job)
}

const never = math.MaxInt64

// CheckJobName refuses what cannot name a job.
func CheckJobName(name string) error { return checkKey(name, store.MaxJobName) }

// Schedule stores a job with the transaction's commit.
func (z *Zone) Schedule(name string, due time.Time, args string) error {
	if err := z.charge(len(name) + len(args)); err != nil {
		return err
	}
	if err := z.host.CheckJobs(name); err != nil { // after charge, which fails first in a stand-in zone, where there is no host
		return err
	}
	z.txn.writes = true
	z.onApply(func() {
		b := z.ledger.open
		// Rounded up, so that now() is never before the time that the script gave.
		b.jobs = append(b.jobs, store.Job{Name: name, Args: args, Due: due.Add(time.Millisecond - 1).UnixMilli()})
		b.bytes += rowBytes + len(name) + len(args)
	})
	return nil
}

// JobStored tells the start zone of a job that a commit has stored.
func (z *Zone) JobStored(due int64) { z.jobs.next = min(z.jobs.next, due) }

// RenewJobs has the start zone store the cron jobs that the scripts now declare.
func (z *Zone) RenewJobs() { z.jobs.renew, z.jobs.next = true, 0 }

// RetryJobs makes failing jobs due now. That is left to the next fetch, which knows the jobs that are running.
func (z *Zone) RetryJobs(r JobRetry) { z.jobs.retries, z.jobs.next = append(z.jobs.retries, r), 0 }

func (z *Zone) fetchJobs() {
	j, now := &z.jobs, z.now.UnixMilli()
	if j.taken == nil || j.fetching || now < j.next || len(j.retries) == 0 && z.overtakeJobs() {
		return
	}
	// Finished jobs are forgotten only between fetches, since a fetch under way may
	// have read their rows before the commit.
	maps.DeleteFunc(j.taken, func(_ uint64, t *takenJob) bool { return t.commit != 0 && t.commit <= z.ledger.committed })
	fetch := JobFetch{Now: now, Except: slices.Sorted(maps.Keys(j.taken)), Limit: max(maxRunningJobs-len(j.taken), 0)}
	if len(j.retries) > 0 {
		fetch.Retry, j.retries = &j.retries[0], j.retries[1:]
	} else if fetch.Limit == 0 {
		return
	}
	// Cron rows are not renewed while a cron job runs, since replacing its row would fail its commit.
	if j.renew && !slices.ContainsFunc(fetch.Except, func(id uint64) bool { return j.taken[id].repeats }) {
		fetch.Renew, fetch.Crons, j.renew = true, z.rules.CronJobs(z.now), false
	}
	j.fetching, j.next = true, never
	z.host.FetchJobs(fetch, func(due []store.Job, next int64) {
		j.fetching, j.next = false, min(j.next, cmp.Or(next, never))
		if len(due) == fetch.Limit || len(j.retries) > 0 {
			j.next = 0
		} else if j.renew {
			j.next = min(j.next, z.now.Add(time.Second).UnixMilli())
		}
		for _, job := range due {
			z.runStoredJob(job)
		}
	})
}

func (z *Zone) runStoredJob(job store.Job) {
	taken := &takenJob{name: job.Name, repeats: job.Cron != ""}
	z.jobs.taken[job.ID] = taken
	z.startJob(job.Name, job.Args, &openVerdict{stored: true, give: func(_ string, rejection *Rejection, _ uint64) {
		b := z.ledger.open
		b.jobRuns, taken.commit = append(b.jobRuns, store.JobRun{Job: job, Next: z.afterRun(job, rejection)}), b.number
	}})
}

// afterRun returns a stored job's next row, or nil if the job is over. A run that ended in success or the
// script's own reject is not repeated; any other is tried again after a pause.
func (z *Zone) afterRun(job store.Job, rejection *Rejection) *store.Job {
	from := time.UnixMilli(max(z.now.UnixMilli(), job.Due)) // the clock may have been set back
	// The server stores its job for every deletion, but a world need not declare it.
	if rejection == nil || rejection.Own || job.Name == store.DeletionJob && rejection.Reason == events.ReasonUnknownEvent {
		if job.Cron == "" {
			return nil
		}
		crons := z.rules.CronJobs(from)
		i := slices.IndexFunc(crons, func(c store.Job) bool { return c.Name == job.Name && c.Cron == job.Cron })
		if i < 0 {
			return nil // a reload removed or changed its cron while it ran
		}
		return &crons[i]
	}
	cause := rejection.explain()
	job.Due = from.Add(min(minJobPause<<min(job.Failures, 20), maxJobPause)).UnixMilli()
	job.Failures, job.Error = job.Failures+1, strings.ToValidUTF8(cause[:min(len(cause), store.MaxJobError)], "")
	return &job
}

// RunJob runs a job once, without storing it. done gets its outcome after the commit.
func (z *Zone) RunJob(name, args string, done func(reply string, rejection *Rejection)) {
	z.startJob(name, args, &openVerdict{give: func(reply string, rejection *Rejection, needs uint64) {
		z.afterCommit(&z.outbox.lane, needs, len(reply), func() { done(reply, rejection) })
	}})
}

func (z *Zone) startJob(name, args string, v *openVerdict) {
	v.deadline = z.now.Add(MaxJobTime)
	z.startWhole("job", v, func() (TaskConfig, error) { return z.rules.Job(name, args) })
}

// startWhole starts a Whole task that belongs to no player: a job, or an operator's edit.
func (z *Zone) startWhole(what string, v *openVerdict, describe func() (TaskConfig, error)) {
	v.whole = true
	var t *Task
	z.begin()
	config, err := describe()
	if err == nil {
		config.Whole, config.job = true, true
		t, err = z.Start(config)
	}
	if rejection := z.end(what, always, err); rejection != nil {
		v.close("", rejection, 0)
		return
	}
	z.keepOpen(t, v)
}

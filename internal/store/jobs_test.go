package store

import (
	"slices"
	"strings"
	"testing"
)

func (f fixture) due(now int64, limit int, except ...uint64) (due []Job, next int64) {
	f.t.Helper()
	due, next, err := f.DueJobs(f.ctx, now, except, limit)
	succeed(f.t, err)
	return due, next
}

func (f fixture) wantJobs(want ...Job) {
	f.t.Helper()
	due, _ := f.due(1<<62, 1000)
	wantEqual(f.t, due, want)
}

func TestJobsComeDueInOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		const now = 1 << 41
		z := f.zone("town")
		late, first := Job{ID: 1, Name: "late", Due: now + 1}, Job{ID: 3, Name: strings.Repeat("é", MaxJobName/2), Args: strings.Repeat("'", MaxValue), Due: now - 1}
		second, third := Job{ID: 2, Name: "a", Args: `{"a":"🐉\u0000"}`, Due: now}, Job{ID: 4, Name: "A ", Due: now}
		c := nextCommit(z, Commit{Jobs: []Job{late, second, first, third}})
		succeed(t, f.Commit(f.ctx, c))
		succeed(t, f.Commit(f.ctx, c)) // as after a lost reply
		f.wantJobs(first, second, third, late)

		due, next := f.due(now, 2, second.ID)
		wantEqual(t, due, []Job{first, third})
		wantEqual(t, next, late.Due)
		due, next = f.due(now+1, 1)
		wantEqual(t, due, []Job{first})
		wantEqual(t, next, 0)
		due, _, err := f.DueJobs(f.ctx, now, nil, 9, first.Name, second.Name)
		succeed(t, err)
		wantEqual(t, due, []Job{third})
	})
}

func TestAJobRunsOnce(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		z, job := f.zone("town"), Job{ID: 1, Name: "expire", Due: 5}
		refused := func(c Commit) {
			t.Helper()
			c.Values = valuesOf("ran", "1")
			wantIs(t, f.Commit(f.ctx, nextCommit(z, c)), ErrRefused)
			wantEqual(t, f.count("ss_zone_values"), 0)
		}
		f.commit(&z, Commit{Jobs: []Job{job}})
		refused(Commit{JobRuns: []JobRun{{Job: job}, {Job: job}}})
		failed := Job{ID: 1, Name: "expire", Due: 9, Failures: 1, Error: strings.Repeat("é", MaxJobError/2)}
		f.commit(&z, Commit{JobRuns: []JobRun{{job, &failed}}})
		f.wantJobs(failed)
		refused(Commit{JobRuns: []JobRun{{Job: job}}})
		refused(Commit{JobRuns: []JobRun{{job, &failed}}})

		// The job that it schedules is not taken for the one that ran.
		f.commit(&z, Commit{JobRuns: []JobRun{{Job: failed}}, Jobs: []Job{{Name: "expire", Due: 9}}})
		refused(Commit{JobRuns: []JobRun{{Job: failed}}})
		refused(Commit{Jobs: []Job{{Name: strings.Repeat("n", MaxJobName+1)}}})
		f.wantJobs(Job{ID: 2, Name: "expire", Due: 9})

		f.commit(&z, Commit{Jobs: slices.Repeat([]Job{{Name: "many"}}, 700)})
		var runs []JobRun
		due, _ := f.due(9, 1000)
		for _, job := range due {
			runs = append(runs, JobRun{Job: job})
		}
		f.commit(&z, Commit{JobRuns: runs})
		f.wantJobs()
	})
}

func TestACronJobKeepsItsTimeUntilItIsDeclaredOtherwise(t *testing.T) {
	everywhere(t, func(t *testing.T, f fixture) {
		declare := func(jobs ...Job) [2]int {
			added, deleted, err := f.SetCronJobs(f.ctx, jobs)
			succeed(t, err)
			return [2]int{len(added), len(deleted)}
		}
		z, once := f.zone("town"), Job{ID: 1, Name: "reset", Due: 1}
		f.commit(&z, Commit{Jobs: []Job{once}})
		reset, tax := Job{ID: 2, Name: "reset", Cron: "0 4 * * *", Due: 2}, Job{ID: 3, Name: "tax", Cron: " ", Due: 3}
		wantEqual(t, declare(reset, tax), [2]int{2, 0})
		tax = Job{ID: 4, Name: "tax", Cron: strings.Repeat("*", MaxCron), Due: 9}
		wantEqual(t, declare(Job{Name: "reset", Cron: reset.Cron, Due: 8}, tax), [2]int{1, 1})
		f.wantJobs(once, reset, tax)
		wantEqual(t, declare(), [2]int{0, 2})
		f.wantJobs(once)
	})
}

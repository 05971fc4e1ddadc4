package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// Limits of a job, in bytes.
const (
	MaxJobName  = 128
	MaxCron     = 400
	MaxJobError = 1024
)

// Job is work that waits for its time.
type Job struct {
	ID         uint64
	Name, Args string
	Cron       string // the schedule of a job that repeats; it is opaque to the store
	Due        int64  // in Unix milliseconds
	Failures   int    // in a row
	Error      string // the last one's
}

// JobRun is the outcome of running a stored job, for a Commit.
type JobRun struct {
	Job       // as it was read
	Next *Job // its new Due, Failures and Error; nil deletes it
}

// JobCount sums up the stored jobs of one name.
type JobCount struct {
	Stored, Failing int
	Error           string // the error of one failing job
}

// DueJobs returns up to limit jobs that are due, the longest due first, and leaves
// out those with the given ids or names. next is the earliest due time that is still to come, or 0.
func (l *Lease) DueJobs(ctx context.Context, now int64, except []uint64, limit int, without ...string) (due []Job, next int64, err error) {
	where, args := "due <= ?", []any{now}
	if len(except) > 0 {
		where += " AND id NOT IN (" + repeated("?", ",", len(except)) + ")"
	}
	for _, id := range except {
		args = append(args, int64(id))
	}
	for _, name := range without {
		where, args = where+" AND name <> ?", append(args, l.s.exact(name))
	}
	err = l.s.read(ctx, func(ctx context.Context, q querier) error {
		if due, err = readJobs(ctx, q, where+" ORDER BY due, id LIMIT ?", append(args, limit)); err != nil {
			return err
		}
		return q.QueryRowContext(ctx, "SELECT COALESCE(MIN(due), 0) FROM ss_jobs WHERE due > ?", now).Scan(&next)
	})
	if err != nil {
		return nil, 0, fmt.Errorf("read the jobs that are due: %w", err)
	}
	return due, next, nil
}

func readJobs(ctx context.Context, q querier, where string, args []any) ([]Job, error) {
	return readRows(ctx, q, "SELECT id, name, args, cron, due, failures, error FROM ss_jobs WHERE "+where, args, func(rows *sql.Rows) (j Job, err error) {
		err = rows.Scan(&j.ID, &j.Name, &j.Args, &j.Cron, &j.Due, &j.Failures, &j.Error)
		return j, err
	})
}

// CronJobs returns the jobs that repeat.
func (s *Store) CronJobs(ctx context.Context) (jobs []Job, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		jobs, err = s.readCronJobs(ctx, q)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the cron jobs: %w", err)
	}
	return jobs, nil
}

func (s *Store) readCronJobs(ctx context.Context, q querier) ([]Job, error) {
	return readJobs(ctx, q, "cron > ?", []any{s.exact("")})
}

// SetCronJobs makes the given jobs the only ones that repeat. One that is stored under the
// same name and schedule keeps its due time. It returns the jobs that it added and deleted.
func (l *Lease) SetCronJobs(ctx context.Context, declared []Job) (added, deleted []Job, err error) {
	s := l.s
	lacking := func(list, from []Job) []Job {
		return slices.DeleteFunc(slices.Clone(list), func(a Job) bool {
			return slices.ContainsFunc(from, func(b Job) bool { return a.Name == b.Name && a.Cron == b.Cron })
		})
	}
	err = s.transact(ctx, func(ctx context.Context, q querier) error {
		// The lock waits for an earlier try that may still be committing.
		if _, err := readColumn(ctx, q, "SELECT name FROM ss_counters WHERE name = 'start'"+s.forUpdate()); err != nil {
			return err
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		stored, err := s.readCronJobs(ctx, q)
		if err != nil {
			return err
		}
		added, deleted = lacking(declared, stored), lacking(stored, declared)
		var runs []JobRun
		for _, j := range deleted {
			runs = append(runs, JobRun{Job: j})
		}
		return s.writeJobs(ctx, q, added, runs)
	})
	if err != nil {
		return nil, nil, fmt.Errorf("store the cron jobs: %w", err)
	}
	return added, deleted, nil
}

func (s *Store) writeJobs(ctx context.Context, q querier, added []Job, runs []JobRun) error {
	deletes := s.newDeletes(q, "ss_jobs", "(id = ? AND due = ?)")
	var updated int64
	for _, run := range runs {
		if run.Next == nil {
			deletes.add(ctx, int64(run.ID), run.Due)
			continue
		}
		result, err := q.ExecContext(ctx, "UPDATE ss_jobs SET due = ?, failures = ?, error = ? WHERE id = ? AND due = ?",
			run.Next.Due, run.Next.Failures, s.exact(run.Next.Error), int64(run.ID), run.Due)
		if err != nil {
			return err
		}
		n, err := result.RowsAffected()
		if updated += n; err != nil {
			return err
		}
	}
	if err := deletes.flush(ctx); err != nil {
		return err
	}
	if updated+deletes.affected != int64(len(runs)) {
		return refusef("a job would run twice")
	}
	inserts := s.newBatch(q, "INSERT INTO ss_jobs (name, args, cron, due) VALUES ", "(?,?,?,?)", "")
	for _, j := range added {
		inserts.add(ctx, s.exact(j.Name), s.exact(j.Args), s.exact(j.Cron), j.Due)
	}
	return inserts.flush(ctx)
}

func countJobs(ctx context.Context, q querier) (map[string]JobCount, error) {
	counts := map[string]JobCount{}
	return counts, eachRow(ctx, q, "SELECT name, COUNT(*), SUM(failures > 0), MAX(error) FROM ss_jobs GROUP BY name", nil, func(rows *sql.Rows) error {
		var name string
		var c JobCount
		err := rows.Scan(&name, &c.Stored, &c.Failing, &c.Error)
		counts[name] = c
		return err
	})
}

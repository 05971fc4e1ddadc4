package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
)

// maxHastened bounds one call of HastenJobs.
const maxHastened = 10_000

// JobChoice picks jobs by ID, by Name, or with neither all.
type JobChoice struct {
	ID   uint64
	Name string
}

func (s *Store) failing(c JobChoice) (where string, args []any) {
	where = "failures > 0"
	if c.ID != 0 {
		where, args = where+" AND id = ?", append(args, int64(c.ID))
	}
	if c.Name != "" {
		where, args = where+" AND name = ?", append(args, s.exact(c.Name))
	}
	return where, args
}

// FailingJobs returns the jobs whose last run failed, with ids above after, by rising id.
func (s *Store) FailingJobs(ctx context.Context, c JobChoice, after uint64, limit int) (jobs []Job, err error) {
	where, args := s.failing(c)
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		jobs, err = readJobs(ctx, q, where+" AND id > ? ORDER BY id LIMIT ?", append(args, int64(after), limit))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the failing jobs: %w", err)
	}
	return jobs, nil
}

// HastenJobs makes failing jobs due now, and returns their ids and earlier due times. It leaves
// out those in except, since a row that changes under a running job would fail that job's commit.
func (l *Lease) HastenJobs(ctx context.Context, c JobChoice, now int64, except []uint64) (jobs []Job, err error) {
	s := l.s
	where, args := s.failing(c)
	jobs, err = readPage(ctx, s, "SELECT id, due FROM ss_jobs WHERE "+where+" AND due > ? ORDER BY due DESC LIMIT ?", append(args, now, maxHastened), scanDue)
	jobs = slices.DeleteFunc(jobs, func(j Job) bool { return slices.Contains(except, j.ID) })
	if err == nil {
		err = s.transact(ctx, func(ctx context.Context, q querier) error {
			if err := l.check(ctx, q); err != nil {
				return err
			}
			b := s.newBatch(q, fmt.Sprintf("UPDATE ss_jobs SET due = %d WHERE id IN (", now), "?", ")")
			for _, j := range jobs {
				b.add(ctx, int64(j.ID))
			}
			return b.flush(ctx)
		})
	}
	if err != nil {
		return nil, fmt.Errorf("make failing jobs due: %w", err)
	}
	return jobs, nil
}

func scanDue(rows *sql.Rows) (j Job, err error) {
	err = rows.Scan(&j.ID, &j.Due)
	return j, err
}

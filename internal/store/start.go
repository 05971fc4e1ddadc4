package store

import (
	"context"
	"fmt"
	"time"
)

// startTimeout leaves time to count some millions of jobs.
const startTimeout = 2 * time.Minute

// Start is what a world needs to know as it starts on a database.
type Start struct {
	// Number counts the starts. Epochs and ids that are built on it never repeat.
	Number    uint64
	Instances []Instance // by Serial
	Jobs      map[string]JobCount
}

// StartWorld waits for any commit of an earlier server that is still under way,
// ends all claims of shared objects, and returns what is left to carry on with.
func (l *Lease) StartWorld(ctx context.Context) (start Start, err error) {
	s := l.s
	err = s.transactOn(ctx, s.slow, startTimeout, func(ctx context.Context, q querier) error {
		// A commit locks its zone before it checks the lease, so none gets past this.
		if _, err := readColumn(ctx, q, "SELECT name FROM ss_zones"+s.forUpdate()); err != nil {
			return err
		}
		if err := l.check(ctx, q); err != nil {
			return err
		}
		for _, statement := range []string{s.keyCharacters(), "DELETE FROM ss_claims", "UPDATE ss_counters SET value = value + 1 WHERE name = 'start'"} {
			if _, err := q.ExecContext(ctx, statement); err != nil {
				return err
			}
		}
		if err := q.QueryRowContext(ctx, "SELECT value FROM ss_counters WHERE name = 'start'").Scan(&start.Number); err != nil {
			return err
		}
		if start.Instances, err = readInstances(ctx, q); err != nil {
			return err
		}
		start.Jobs, err = countJobs(ctx, q)
		return err
	})
	if err != nil {
		return Start{}, fmt.Errorf("start the world: %w", err)
	}
	return start, nil
}

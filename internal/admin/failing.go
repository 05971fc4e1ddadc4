package admin

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

// Jobs is how many jobs are stored, and a page of those whose last run failed.
type Jobs struct {
	Counts  []JobCount   `json:"counts"`
	Failing []FailingJob `json:"failing"`
	Next    uint64       `json:"next,omitempty"`
}

// JobCount sums up the stored jobs of one name.
type JobCount struct {
	Name    string `json:"name"`
	Stored  int    `json:"stored"`
	Failing int    `json:"failing"`
	// NextRun is set for a job that repeats.
	NextRun time.Time `json:"next_run,omitzero"`
}

// FailingJob is a stored job that waits for its next try.
type FailingJob struct {
	ID       uint64          `json:"id"`
	Name     string          `json:"name"`
	Args     json.RawMessage `json:"args"`
	Failures int             `json:"failures"`
	Error    string          `json:"error"`
	Due      time.Time       `json:"due"`
}

// Retry picks failing jobs in one of three ways.
type Retry struct {
	ID   uint64 `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	All  bool   `json:"all,omitempty"`
}

type retried struct {
	Jobs int `json:"jobs"`
}

func (s *Server) jobs(world oversee.World, r *http.Request) (Jobs, error) {
	q := readQuery(r, "name", "after", "limit")
	after, limit := q.number("after"), q.limit()
	if q.err != nil {
		return Jobs{}, q.err
	}
	failing, err := s.cfg.Store.FailingJobs(r.Context(), store.JobChoice{Name: q.Get("name")}, after, limit)
	if err != nil {
		return Jobs{}, err
	}
	repeating, err := s.cfg.Store.CronJobs(r.Context())
	nextRun := map[string]time.Time{}
	for _, j := range repeating {
		nextRun[j.Name] = time.UnixMilli(j.Due).UTC()
	}
	list, counts := Jobs{Counts: []JobCount{}, Failing: []FailingJob{}}, world.Stats().Jobs
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		list.Counts = append(list.Counts, JobCount{name, counts[name].Stored, counts[name].Failing, nextRun[name]})
	}
	for _, j := range failing {
		list.Failing = append(list.Failing, FailingJob{j.ID, j.Name, asJSON(cmp.Or(j.Args, "{}")), j.Failures, j.Error, time.UnixMilli(j.Due).UTC()})
	}
	if len(failing) == limit {
		list.Next = failing[limit-1].ID
	}
	return list, err
}

func (s *Server) retry(world oversee.World, r *http.Request) (retried, error) {
	var which Retry
	if err := readJSON(r, &which, `{"id": 7}`); err != nil {
		return retried{}, err
	}
	if which.All == (which.ID != 0 || which.Name != "") || which.ID != 0 && which.Name != "" {
		return retried{}, badRequest(`give one of a job's id, the name of some jobs, or "all": true`)
	}
	n, err := world.RetryJobs(r.Context(), which.ID, which.Name, r.RemoteAddr)
	return retried{n}, err
}

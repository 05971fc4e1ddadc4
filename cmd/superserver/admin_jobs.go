package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/superserver/superserver/internal/admin"
)

type adminJob struct {
	Name string  `arg:"" help:"The job's name."`
	Args string  `arg:"" optional:"" default:"{}" help:"Its arguments, as a JSON object."`
	Key  *string `placeholder:"TEXT" help:"An idempotency key, such as an order's number. A repeat gets the first answer, and runs nothing."`
}

func (c *adminJob) Run(ctx context.Context, server *admin.Client) error {
	if !json.Valid([]byte(c.Args)) {
		return misuse(`the arguments are not JSON: write them in single quotes, as in '{"uid": 7}'`)
	}
	answer, err := server.RunJob(ctx, c.Name, json.RawMessage(c.Args), c.Key)
	if err != nil {
		return err
	}
	if err = printJSON(answer); err == nil && !answer.OK {
		return errReported
	}
	return err
}

type adminJobs struct {
	jsonFlag
	Name  string `arg:"" optional:"" help:"List only the failing jobs of this name."`
	After uint64 `placeholder:"ID" help:"Go on from the page before."`
}

func (c *adminJobs) Run(ctx context.Context, server *admin.Client) error {
	list, err := server.Jobs(ctx, c.Name, c.After)
	if err != nil {
		return err
	}
	rows := [][]any{{"STORED", "FAILING", "JOB", "NEXT RUN"}}
	for _, count := range list.Counts {
		next := ""
		if !count.NextRun.IsZero() {
			next = count.NextRun.Format(time.RFC3339)
		}
		rows = append(rows, []any{count.Stored, count.Failing, count.Name, next})
	}
	if len(list.Failing) > 0 {
		rows = append(rows, nil, []any{"ID", "JOB", "FAILURES", "NEXT TRY", "ARGUMENTS", "ERROR"})
	}
	for _, j := range list.Failing {
		rows = append(rows, []any{j.ID, j.Name, j.Failures, j.Due.Format(time.RFC3339), shortJSON(j.Args, narrowCell), j.Error})
	}
	return printPage(c.JSON, list, rows, list.Next)
}

type adminRetry struct {
	ID  uint64 `arg:"" optional:"" help:"A failing job's id."`
	Job string `placeholder:"NAME" help:"In place of an id, the failing jobs of this name."`
	All bool   `help:"In place of an id, every failing job."`
}

func (c *adminRetry) Run(ctx context.Context, server *admin.Client) error {
	if c.All == (c.ID != 0 || c.Job != "") || c.ID != 0 && c.Job != "" {
		return misuse("give one of a job's id, --job NAME and --all")
	}
	jobs, err := server.Retry(ctx, admin.Retry{ID: c.ID, Name: c.Job, All: c.All})
	switch {
	case err != nil:
	case jobs == 0 && !c.All:
		err = errors.New("no such job waits for its next try: it may be running, or done; see `superserver admin jobs`")
	default:
		fmt.Printf("The failing jobs (%d) are tried again now.\n", jobs)
	}
	return err
}

package realm

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
)

func TestTheLogTellsARejectedRequestFromOneThatSucceeded(t *testing.T) {
	db := must(store.OpenMemory(t.Context()))
	defer db.Close()
	lease := must(db.Acquire(t.Context()))
	defer lease.Release()
	var log strings.Builder
	r := must(New(t.Context(), Config{
		World: threeZones(`job "good" { run = function() end } job "bad" { run = function() reject("sold_out") end }`),
		Store: lease, Log: slog.New(slog.NewTextHandler(&log, nil)),
	}))
	ctx, stop := context.WithCancel(t.Context())
	var running errgroup.Group
	running.Go(func() error { return r.Run(ctx, time.Minute) })
	for _, name := range []string{"good", "bad"} {
		must(r.RunJob(ctx, oversee.JobRequest{Name: name}))
	}
	stop()
	expect(t, "Run's error", running.Wait(), nil)
	for _, want := range []string{`job=good key="" from="" ok=true`, `job=bad key="" from="" ok=false reason=sold_out`} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("no %s in:\n%s", want, &log)
		}
	}
}

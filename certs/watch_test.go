//go:build unix

package certs

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchFollowsLinksRefusesAMismatchAndWarnsOfExpiry(t *testing.T) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		check := func(_ any, err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		link := func(dir, name string) {
			check(nil, errors.Join(os.Symlink(filepath.Join(dir, name), "link"), os.Rename("link", name)))
		}
		check(Development("old"))
		time.Sleep(day)
		renewed, err := Development("new")
		check(nil, err)
		link("old", "server.pem")
		link("old", "server-key.pem")
		p, err := Load("server.pem", "server-key.pem")
		check(nil, err)
		time.Sleep(serverLifetime - 5*day)

		var log bytes.Buffer
		ctx, stop := context.WithCancel(t.Context())
		go p.Watch(ctx, slog.New(slog.NewTextHandler(&log, nil)))
		for _, name := range []string{"server.pem", "server-key.pem"} {
			if p.Expiry().Equal(renewed.Expiry()) {
				t.Error("half a pair is served")
			}
			link("new", name)
			time.Sleep(10 * pollEvery)
		}
		stop()
		synctest.Wait()
		if !p.Expiry().Equal(renewed.Expiry()) || strings.Count(log.String(), "not a pair") != 1 || !strings.Contains(log.String(), "days_left=4") {
			t.Errorf("it serves until %s, and logged:\n%s", p.Expiry(), &log)
		}
	})
}

package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/superserver/superserver/cmd/superserver/internal/logging"
	"github.com/superserver/superserver/cmd/superserver/internal/systemd"
	"github.com/superserver/superserver/cmd/superserver/internal/watch"
	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/server"
)

const (
	// stopDeadline follows the players' warning. A silent database takes 12 s of
	// it, so only a zone that is stuck for good meets it.
	stopDeadline = 20 * time.Second
	// stopMargin keeps systemd's own timeout behind that deadline.
	stopMargin = 5 * time.Second
	// maxMistakesLogged keeps one save from filling the terminal.
	maxMistakesLogged = 10
)

// process is a run of serve, gateway or manager.
type process struct {
	settings
	role    server.Role
	log     *slog.Logger
	service systemd.Notifier

	flushLog func()
}

func (c *process) run(ctx context.Context, file *settingsFile) error {
	c.log, c.flushLog = logging.New(os.Stderr, logging.Config{Format: c.LogFormat, Level: slog.Level(c.LogLevel), Journal: systemd.Journal()})
	defer c.flushLog()
	c.service = systemd.Notifier{Log: c.log}
	err := c.serve(ctx, file)
	if _, misused := errors.AsType[misuse](err); err != nil && !misused && !c.watched() {
		c.log.Error("cannot serve", "error", err)
		return errReported
	}
	return err
}

// watched reports whether a person reads the output, and not a collector of logs.
func (c *process) watched() bool { return c.LogFormat == logging.Text && !systemd.Supervised() }

func (c *process) serve(ctx context.Context, file *settingsFile) error {
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	defer signal.Stop(reloads)
	cfg, err := c.serverConfig(c.role, file)
	if err != nil {
		return err
	}
	var saves <-chan struct{}
	if c.Watch {
		watcher := watch.New(c.World)
		defer watcher.Close()
		saves = watcher.Saves()
	}
	cfg.Log = c.log
	if err := c.takeFromSystemd(&cfg, file.origins); err != nil {
		return err
	}
	s, err := server.New(ctx, cfg)
	if err != nil {
		if ctx.Err() != nil {
			return nil // told to stop while starting
		}
		return err
	}
	if banner := c.announce(s); banner != "" {
		awaitBanner := printAside(func() {
			c.flushLog() // so that on a terminal the start's lines come first
			fmt.Print(banner)
		})
		defer awaitBanner()
	}
	c.service.Ready("Serving")

	var tenders sync.WaitGroup
	tending, stopTending := context.WithCancel(ctx)
	defer stopTending()
	tenders.Go(func() { c.service.Watchdog(tending, s.Alive) })
	tenders.Go(func() { c.reloadOn(tending, s, reloads, saves) })
	ended := make(chan error, 1)
	go func() {
		err := s.Run(ctx)
		stopTending()
		tenders.Wait()
		ended <- err
	}()
	return c.awaitEnd(ctx, ended)
}

// takeFromSystemd gives the server the service's sockets and credentials, if any.
func (c *process) takeFromSystemd(cfg *server.Config, given origins) error {
	sockets, err := systemd.Activated()
	if err != nil {
		return err
	}
	cfg.Listeners = server.Listeners{Login: sockets.Login, Events: sockets.Events, Feed: sockets.Feed, Admin: sockets.Admin}
	for key, passed := range map[string]bool{
		"login": sockets.Login != nil, "events": sockets.Events != nil, "feed": sockets.Feed != nil, "admin": sockets.Admin != nil,
	} {
		if passed && given[key] != "" {
			c.log.Warn("an address is ignored, because systemd passed that socket: set it in superserver.socket", "setting", key, "from", given[key])
		}
	}
	if cfg.TLSCert, err = systemd.Renewable(cfg.TLSCert); err == nil {
		cfg.TLSKey, err = systemd.Renewable(cfg.TLSKey)
	}
	return err
}

func (c *process) reloadOn(ctx context.Context, s *server.Server, signals <-chan os.Signal, saves <-chan struct{}) {
	for {
		saved := false
		select {
		case <-signals:
		case <-saves:
			saved = true
		case <-ctx.Done():
			return
		}
		c.service.Reloading()
		err := s.Reload(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			c.log.Error("reload failed; the old version stays in use", "error", err)
		default:
			c.log.Info("reloaded")
		}
		c.service.Ready("Serving")
		if saved && err == nil {
			c.checkWorld(ctx)
		}
	}
}

// checkWorld logs the mistakes that do not stop a world from loading, such as a misspelt name in a handler.
func (c *process) checkWorld(ctx context.Context) {
	findings, _, err := manager.Inspect(ctx, os.DirFS(c.World), manager.CheckConfig{ScriptBudget: c.ScriptBudget})
	if err != nil && ctx.Err() == nil {
		c.log.Warn("cannot check the world", "error", err)
	}
	findings = slices.DeleteFunc(findings, func(f manager.Finding) bool { return f.Warning })
	for _, f := range findings[:min(len(findings), maxMistakesLogged)] {
		c.log.Warn("the scripts in use have a mistake; `superserver check` lists them all", "mistake", f.In(""))
	}
}

// awaitEnd returns the server's result, or gives up on a stop that is overdue.
func (c *process) awaitEnd(ctx context.Context, ended <-chan error) (err error) {
	select {
	case err = <-ended:
	case <-ctx.Done():
		deadline := c.StopWarning + stopDeadline
		c.service.Stopping(deadline + stopMargin)
		select {
		case err = <-ended:
		case <-time.After(deadline): // what still runs ends with the process
			err = fmt.Errorf("the server did not stop within %s; every confirmed event is stored", deadline)
		}
	}
	if err == nil {
		c.log.Info("stopped")
	}
	return err
}

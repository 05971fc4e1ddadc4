package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/superserver/superserver/internal/logging"
	"github.com/superserver/superserver/internal/systemd"
	"github.com/superserver/superserver/internal/watch"
	"github.com/superserver/superserver/server"
)

const (
	// stopDeadline follows the players' warning. A silent database takes 12 s of
	// it, so only a zone that is stuck for good meets it.
	stopDeadline = 20 * time.Second
	// stopMargin keeps systemd's own timeout behind that deadline.
	stopMargin = 5 * time.Second
)

type serveCommand struct {
	settings
	log     *slog.Logger
	service systemd.Notifier
}

// openWorld returns a world's folder, or nil for none.
func openWorld(dir string) (fs.FS, error) {
	if dir == "" {
		return nil, nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder: name a world's folder, or make one with `superserver new DIR`", dir)
	}
	return os.DirFS(dir), nil
}

func (c *serveCommand) Run(ctx context.Context, given origins) error {
	log, flush := logging.New(os.Stderr, logging.Config{Format: c.LogFormat, Level: slog.Level(c.LogLevel), Journal: systemd.Journal()})
	defer flush()
	c.log, c.service = log, systemd.Notifier{Log: log}
	err := c.serve(ctx, given)
	if _, misused := errors.AsType[misuse](err); err != nil && !misused && !c.watched() {
		log.Error("cannot serve", "error", err)
		return errReported
	}
	return err
}

// watched reports whether a person reads the output, and not a collector of logs.
func (c *serveCommand) watched() bool { return c.LogFormat == logging.Text && !systemd.Supervised() }

func (c *serveCommand) serve(ctx context.Context, given origins) error {
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	defer signal.Stop(reloads)
	cfg, err := c.serverConfig()
	if err != nil {
		return err
	}
	var saves <-chan struct{}
	if c.Watch {
		watcher, err := watch.New(c.World)
		if err != nil {
			return err
		}
		defer watcher.Close()
		saves = watcher.Saves()
	}
	cfg.Log = c.log
	if err := c.takeFromSystemd(&cfg, given); err != nil {
		return err
	}
	s, err := server.New(ctx, cfg)
	if err != nil {
		if ctx.Err() != nil {
			return nil // told to stop while starting
		}
		return err
	}
	if a := s.Addrs(); c.watched() {
		c.announce(s)
	} else {
		c.log.Info("serving", "version", cfg.Version, "login", a.Login.String(), "events", a.Events.String(),
			"feed", a.Feed.String(), "admin", a.Admin.String(), "database", s.Database())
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
func (c *serveCommand) takeFromSystemd(cfg *server.Config, given origins) error {
	sockets, err := systemd.Activated()
	if err != nil {
		return err
	}
	cfg.Listeners = server.Listeners(sockets)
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

func (c *serveCommand) reloadOn(ctx context.Context, s *server.Server, signals <-chan os.Signal, saves <-chan struct{}) {
	for {
		select {
		case <-signals:
		case <-saves:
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
	}
}

// awaitEnd returns the server's result, or gives up on a stop that is overdue.
func (c *serveCommand) awaitEnd(ctx context.Context, ended <-chan error) (err error) {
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

func (c *serveCommand) announce(s *server.Server) {
	a := s.Addrs()
	world := c.World
	if world == "" {
		world = "the sample world"
	}
	join := invocation() + " play --server https://" + reachable(a.Login)
	if s.CAFile() != "" {
		join += " --ca " + shellWord(s.CAFile())
	}
	fmt.Printf(`SuperServer is running.
  login     https://%s
  events    udp %s
  feed      tcp %s
  admin     http://%s
  world     %s
  database  %s
To join:
  %s --name ana --register
`, a.Login, a.Events, a.Feed, a.Admin, world, s.Database(), join)
}

// reachable turns "all addresses" into one that can be dialled.
func reachable(a net.Addr) string {
	if tcp, ok := a.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort("localhost", strconv.Itoa(tcp.Port))
	}
	return a.String()
}

// invocation is how the user can run this program again.
func invocation() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/superserver"
	}
	return shellWord(os.Args[0])
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " '&()") {
		return `"` + word + `"`
	}
	return word
}

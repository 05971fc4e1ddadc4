package main

import (
	"context"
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

	"github.com/superserver/superserver/internal/watch"
	"github.com/superserver/superserver/server"
)

type serveCommand struct {
	databaseFlags
	World string `env:"SUPERSERVER_WORLD" placeholder:"DIR" help:"A world's folder (default: the sample world)."`
	Watch bool   `env:"SUPERSERVER_WATCH" help:"Reload the world's scripts when one is saved."`

	TLSCert string `name:"tls-cert" env:"SUPERSERVER_TLS_CERT" placeholder:"FILE" help:"The login's certificate (default: one from a development CA)."`
	TLSKey  string `name:"tls-key" env:"SUPERSERVER_TLS_KEY" placeholder:"FILE" help:"That certificate's key."`

	Login        string `env:"SUPERSERVER_LOGIN" default:"127.0.0.1:9733" help:"Where to listen for logins (HTTPS)."`
	Events       string `env:"SUPERSERVER_EVENTS" default:"127.0.0.1:9731" help:"Where to listen for events (UDP)."`
	Feed         string `env:"SUPERSERVER_FEED" default:"127.0.0.1:9732" help:"Where to listen for feeds (TCP)."`
	Admin        string `env:"SUPERSERVER_ADMIN" default:"127.0.0.1:9734" help:"Where to serve health and metrics (HTTP)."`
	PublicEvents string `env:"SUPERSERVER_PUBLIC_EVENTS" placeholder:"HOST:PORT" help:"The events address to tell players, behind NAT."`
	PublicFeed   string `env:"SUPERSERVER_PUBLIC_FEED" placeholder:"HOST:PORT" help:"The feed address to tell players, behind NAT."`

	View              float64 `env:"SUPERSERVER_VIEW" default:"24" help:"How far players see, in tiles."`
	Speed             float64 `env:"SUPERSERVER_SPEED" default:"6" help:"How fast players walk, in tiles a second."`
	MaxPlayers        int     `env:"SUPERSERVER_MAX_PLAYERS" default:"20000" help:"The most players at once."`
	EventRate         int     `env:"SUPERSERVER_EVENT_RATE" default:"100" help:"The most events a second from one player, steps aside."`
	CloseRegistration bool    `env:"SUPERSERVER_CLOSE_REGISTRATION" help:"Refuse new accounts, but for those that an operator adds."`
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

func (c *serveCommand) Run(ctx context.Context) error {
	if c.Watch && c.World == "" {
		return misuse("--watch needs --world DIR: the sample world is built in")
	}
	world, err := openWorld(c.World)
	if err != nil {
		return err
	}
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	defer signal.Stop(reloads)
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	var saves <-chan struct{}
	if c.Watch {
		watcher, err := watch.New(c.World)
		if err != nil {
			return err
		}
		defer watcher.Close()
		saves = watcher.Saves()
	}
	s, err := server.New(ctx, server.Config{
		Data: c.Data, Database: c.Database, World: world, TLSCert: c.TLSCert, TLSKey: c.TLSKey,
		Login: c.Login, Events: c.Events, Feed: c.Feed, Admin: c.Admin, PublicEvents: c.PublicEvents, PublicFeed: c.PublicFeed,
		View: c.View, Speed: c.Speed, MaxPlayers: c.MaxPlayers, EventRate: c.EventRate, CloseRegistration: c.CloseRegistration, Log: log,
	})
	if err != nil {
		if ctx.Err() != nil {
			return nil // told to stop while starting
		}
		return err
	}
	c.announce(s)

	var reloader sync.WaitGroup
	defer reloader.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reloader.Go(func() {
		for {
			select {
			case <-reloads:
			case <-saves:
			case <-ctx.Done():
				return
			}
			if err := s.Reload(ctx); err != nil {
				log.Error("reload failed; the old version stays in use", "error", err)
			} else {
				log.Info("reloaded")
			}
		}
	})
	if err := s.Run(ctx); err != nil {
		return err
	}
	log.Info("stopped")
	return nil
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

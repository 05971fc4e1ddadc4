// Package demo runs the sample world on a throwaway server, with bots that play
// it through the SDK. A Stage owns the server and its folder, each Bot owns a
// client, and only Play prints.
package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/server"
)

// usualWeb is where the page is, if that port is free.
const usualWeb = "127.0.0.1:9730"

// Stage is a running server on free ports of loopback, with its data in a temporary folder.
type Stage struct {
	server   *server.Server
	password string
	close    func() error
}

// Start starts a Stage. The context bounds only the call; Close ends the Stage.
func Start(ctx context.Context) (*Stage, error) {
	dir, err := os.MkdirTemp("", "superserver-demo-")
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	const anyPort = "127.0.0.1:0"
	cfg := server.Config{Data: dir, Login: anyPort, Events: anyPort, Feed: anyPort, Admin: anyPort, Web: anyPort, Guests: true}
	if usual, err := net.Listen("tcp", usualWeb); err == nil {
		cfg.Listeners.Web = usual
	}
	s, err := server.New(ctx, cfg)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan error, 1)
	go func() { done <- s.Run(running) }()
	return &Stage{server: s, password: rand.Text(), close: sync.OnceValue(func() error {
		stop()
		return errors.Join(<-done, os.RemoveAll(dir))
	})}, nil
}

// Close stops the server and removes its folder. Close its clients first.
func (s *Stage) Close() error { return s.close() }

// Link is where a browser comes into the world, with nothing to type.
func (s *Stage) Link() string { return "http://" + s.server.Addrs().Web.String() + "/#guest" }

// ClientConfig is how a player of that name joins, registering if need be.
func (s *Stage) ClientConfig(name string) client.Config {
	return client.Config{
		Server: "https://" + s.server.Addrs().Login.String(), CAFile: s.server.CAFile(),
		Name: name, Password: s.password, Register: true, AdaptivePlayout: true,
	}
}

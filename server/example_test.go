package server_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/server"
)

// A server inside another program, with a world of one rule, and a player on it.
func Example() {
	data, err := os.MkdirTemp("", "world")
	check(err)
	defer os.RemoveAll(data)

	ctx, stop := context.WithCancel(context.Background())
	const free = "127.0.0.1:0"
	s, err := server.New(ctx, server.Config{
		Data: data, Login: free, Events: free, Feed: free, Admin: free,
		World: fstest.MapFS{"dig.lua": {Data: []byte(`
			event "dig" { run = function(player) return { gold = player:add("gold", 3) } end }`)}},
	})
	check(err)
	stopped := make(chan error)
	go func() { stopped <- s.Run(ctx) }()

	ana, err := client.Connect(ctx, client.Config{
		Server: s.Addrs().Login.String(), CAFile: s.CAFile(), Name: "ana", Password: "correct horse", Register: true,
	})
	check(err)
	ticket, err := ana.Send("dig", nil)
	check(err)
	verdict, err := ticket.Wait(ctx)
	check(err)
	fmt.Println(verdict.Accepted, verdict.Reply)

	check(ana.Close())
	stop()
	check(<-stopped)
	// Output: true {"gold":3}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

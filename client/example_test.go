package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"testing/fstest"
	"time"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/server"
)

const smithy = `
on("start", function() zone:spawn("smith", 1, 0) end)
npc "smith" {
  name = "Brom",
  dialogue = function(self, player)
    if self:ask(player, "Need a blade?", { "Yes", "No" }) == "Yes" then player:send("gift", { item = "sword" }) end
  end,
}
event "buy" {
  args = { item = "string" },
  run = function(player, args)
    if args.item ~= "sword" then reject("no_such_item") end
    return { swords = player:add("sword", 1) }
  end,
}`

// serve starts a server for an example, in place of `superserver serve`.
func serve() (address, caFile string, stop func()) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	ctx, cancel := context.WithCancel(context.Background())
	const anyPort = "127.0.0.1:0"
	s, err := server.New(ctx, server.Config{
		Data: dir, World: fstest.MapFS{"smithy.lua": {Data: []byte(smithy)}},
		Login: anyPort, Events: anyPort, Feed: anyPort, Admin: anyPort,
	})
	check(err)
	done := make(chan error)
	go func() { done <- s.Run(ctx) }()
	return s.Addrs().Login.String(), s.CAFile(), func() {
		cancel()
		check(errors.Join(<-done, os.RemoveAll(dir)))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A game loop: send, drain what has happened, draw.
func Example() {
	address, caFile, stop := serve()
	defer stop()

	c, err := client.Connect(context.Background(), client.Config{
		Server: address, CAFile: caFile, Name: "ana", Password: "correct horse", Register: true,
	})
	check(err)
	defer c.Close()

	check(c.WalkToward(2, 1))
	for range time.Tick(time.Second / 60) {
		for h, ok := c.Poll(); ok; h, ok = c.Poll() {
			switch h := h.(type) {
			case client.Welcome:
				fmt.Println("welcome to", h.Zone)
			case client.Enter:
				fmt.Println(h.Name, "is here")
			case client.Closed:
				log.Fatal(h.Reason)
			}
		}
		world := c.World() // draw world.Self, world.Entities and world.Walls
		if at := world.Self.Position; at.X == 2 && at.Y == 1 {
			fmt.Println("arrived")
			break
		}
	}
	// Output:
	// welcome to main
	// Brom is here
	// arrived
}

func ExampleConnect_errors() {
	address, caFile, stop := serve()
	defer stop()

	_, err := client.Connect(context.Background(), client.Config{Server: address, CAFile: caFile, Name: "ana", Password: "a wild guess"})
	if errors.Is(err, client.ErrWrongPassword) {
		fmt.Println(err)
	}
	// Output: wrong name or password: check both, or register first
}

func ExampleClient_Send() {
	address, caFile, stop := serve()
	defer stop()
	ctx := context.Background()
	c, err := client.Connect(ctx, client.Config{Server: address, CAFile: caFile, Name: "bo", Password: "correct horse", Register: true})
	check(err)
	defer c.Close()

	for _, item := range []string{"sword", "moon"} {
		ticket, err := c.Send("buy", map[string]string{"item": item})
		check(err)
		verdict, err := ticket.Wait(ctx)
		check(err)
		fmt.Println(verdict.Accepted, verdict.Reply+verdict.Reason)
	}
	// Output:
	// true {"swords":1}
	// false no_such_item
}

func ExampleClient_Answer() {
	address, caFile, stop := serve()
	defer stop()
	ctx := context.Background()
	c, err := client.Connect(ctx, client.Config{Server: address, CAFile: caFile, Name: "cy", Password: "correct horse", Register: true})
	check(err)
	defer c.Close()

	brom, _ := c.World().Named("Brom")
	_, err = c.Interact(brom.ID)
	check(err)
	for {
		h, err := c.Next(ctx)
		check(err)
		switch h := h.(type) {
		case client.Prompt:
			fmt.Println(h.Name, "asks:", h.Text, h.Choices)
			_, err = c.Answer(h.ID, 1)
			check(err)
		case client.Notice:
			fmt.Println(h.Name, h.Data)
			return
		}
	}
	// Output:
	// Brom asks: Need a blade? [Yes No]
	// gift {"item":"sword"}
}

package main

import (
	"context"
	"os"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/internal/jsonplay"
)

type playCommand struct {
	Server   string `env:"SUPERSERVER_SERVER" default:"https://localhost:9733" help:"The login's URL."`
	CA       string `name:"ca" env:"SUPERSERVER_CA" placeholder:"FILE" help:"The CA to trust, such as data/ca.pem (default: the system's)."`
	Name     string `env:"SUPERSERVER_NAME" required:"" help:"The account's name. The password comes from a prompt or SUPERSERVER_PASSWORD."`
	Register bool   `help:"Make the account if there is none."`
	JSON     bool   `name:"json" help:"Read events and print happenings as JSON, one to a line."`
}

func (c *playCommand) Run(ctx context.Context) error {
	password, err := readPassword(ctx, false)
	if err != nil {
		return err
	}
	player, err := client.Connect(ctx, client.Config{
		Server: c.Server, CAFile: c.CA, Name: c.Name, Password: password, Register: c.Register, PlayoutDelay: client.NoDelay,
	})
	if err != nil {
		return err
	}
	defer player.Close()
	if !c.JSON {
		os.Stderr.WriteString(`Type one event a line, such as {"event":"talk","text":"hello"}. Ctrl-D logs off.` + "\n")
	}
	return jsonplay.Run(ctx, player, os.Stdin, os.Stdout)
}

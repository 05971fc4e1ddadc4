package main

import (
	"context"

	"github.com/superserver/superserver/server"
)

type serveCommand struct {
	databaseFlags
	worldFlags
	playerFlags
	processFlags
}

func (c *serveCommand) Run(ctx context.Context, file *settingsFile) error {
	p := process{role: server.RoleAll, settings: settings{c.databaseFlags, c.worldFlags, c.playerFlags, natsFlags{}, c.processFlags}}
	return p.run(ctx, file)
}

type gatewayCommand struct {
	natsFlags
	databaseFlags
	playerFlags
	processFlags
}

func (c *gatewayCommand) Run(ctx context.Context, file *settingsFile) error {
	p := process{role: server.RoleGateway, settings: settings{c.databaseFlags, worldFlags{}, c.playerFlags, c.natsFlags, c.processFlags}}
	return p.run(ctx, file)
}

type managerCommand struct {
	natsFlags
	databaseFlags
	worldFlags
	processFlags
}

func (c *managerCommand) Run(ctx context.Context, file *settingsFile) error {
	p := process{role: server.RoleManager, settings: settings{c.databaseFlags, c.worldFlags, playerFlags{}, c.natsFlags, c.processFlags}}
	return p.run(ctx, file)
}

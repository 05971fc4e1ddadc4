package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/superserver/superserver/cmd/superserver/internal/config"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/server"
)

type configCommand struct{ settings }

func (c *configCommand) Run(ctx context.Context, line *kong.Context, file *settingsFile) error {
	table := newTable()
	for _, flag := range line.Selected().Flags {
		key, value := config.Key(flag.Name), flag.Target.Interface()
		switch key {
		case "database":
			value = config.HidePassword(c.Database)
		case "nats":
			value = cluster.HideSecrets(c.NATS)
		}
		fmt.Fprintf(table, "%s = %s\t# %s\n", key, tomlValue(value), cmp.Or(file.origins[key], "default"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if err := c.check(ctx, file); err != nil {
		return err
	}
	printServices(file.services()) // only after the check, since a secret may have been written where a file's name belongs
	return nil
}

func tomlValue(value any) string {
	switch value := value.(type) {
	case bool, int, float64:
		return fmt.Sprint(value)
	case proxies:
		return tomlList(value)
	case jobNames:
		return tomlList(value)
	}
	return strconv.Quote(fmt.Sprint(value))
}

func tomlList[T any](list []T) string {
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = tomlValue(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// check makes a server as serve would, but with scratch data, the sample world
// and free ports, so that it is safe beside one that runs.
func (c *configCommand) check(ctx context.Context, file *settingsFile) error {
	cfg, err := c.serverConfig(server.RoleAll, file)
	if err == nil && c.natsFlags != (natsFlags{}) {
		if _, err = c.natsURL(); err != nil {
			err = errors.New(err.Error()) // a wrong setting, and no misuse of this command
		}
	}
	if err != nil {
		return err
	}
	for i, address := range []*string{&cfg.Login, &cfg.Events, &cfg.Feed, &cfg.Admin, &cfg.Web} {
		_, port, err := net.SplitHostPort(*address)
		if _, notPort := strconv.ParseUint(port, 10, 16); *address != "" && (err != nil || notPort != nil) {
			return fmt.Errorf(`%s is %q: write host:port, or ":port" for every address`, []string{"login", "events", "feed", "admin", "web"}[i], *address)
		}
		*address = "127.0.0.1:0"
	}
	if host, _, err := net.SplitHostPort(c.Web); err == nil && len(cfg.TrustedProxies) == 0 {
		cfg.Web = net.JoinHostPort(host, "0") // the server checks that this is loopback
	}
	if !config.IsSQLite(cfg.Database) {
		// With a context that has ended, the store reads the URL and connects to nothing.
		ended, end := context.WithCancel(ctx)
		end()
		if _, err := store.Open(ended, store.Config{URL: cfg.Database}); !errors.Is(err, context.Canceled) {
			return err
		}
	}
	if cfg.Data, err = os.MkdirTemp("", "superserver"); err != nil {
		return err
	}
	defer os.RemoveAll(cfg.Data)
	cfg.Database, cfg.World = "", nil
	s, err := server.New(ctx, cfg)
	if err == nil {
		s.Close()
	}
	return err
}

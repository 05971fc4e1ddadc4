package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/superserver/superserver/client"
	"github.com/superserver/superserver/cmd/superserver/internal/config"
	"github.com/superserver/superserver/cmd/superserver/internal/terminal"
	"github.com/superserver/superserver/internal/jsonplay"
)

// localCA is where `serve` puts its development CA unless told otherwise.
const localCA = "data/ca.pem"

type playCommand struct {
	Server    []string `env:"SUPERSERVER_SERVER" default:"https://localhost:9733" placeholder:"URL" help:"The login's URL (default: ${default}). Give several, and any that answers is used."`
	CA        string   `name:"ca" env:"SUPERSERVER_CA" placeholder:"FILE" help:"The CA to trust, such as data/ca.pem (default: the system's)."`
	Name      string   `env:"SUPERSERVER_NAME" required:"" help:"The account's name. The password comes from a prompt or SUPERSERVER_PASSWORD."`
	Register  bool     `help:"Make the account if there is none."`
	Character string   `env:"SUPERSERVER_CHARACTER" placeholder:"NAME" help:"The character to play (default: the one last played). With --register it is made if need be."`
	Guest     string   `placeholder:"FILE" help:"Play as a guest, with the secret in this file in place of a password. The file is made if there is none."`
	JSON      bool     `name:"json" help:"Draw nothing: read events and print happenings as JSON, one to a line."`
}

func (c *playCommand) Run(ctx context.Context) error {
	if !c.JSON && !terminal.Available() {
		return misuse("there is no terminal to draw on: use --json to play through a pipe")
	}
	cfg := client.Config{Server: strings.Join(c.Server, ","), CAFile: c.CA, Name: c.Name, Character: c.Character, Register: c.Register, AdaptivePlayout: true}
	var err error
	if c.Guest != "" {
		cfg.Guest, err = guestSecret(c.Guest)
	} else {
		cfg.Password, err = readPassword(ctx, false)
	}
	if err != nil {
		return err
	}
	if c.JSON {
		cfg.PlayoutDelay = client.NoDelay
	}
	player, err := client.Connect(ctx, cfg)
	if errors.Is(err, client.ErrNoCharacter) {
		player, err = c.withNewCharacter(ctx, cfg)
	}
	if err != nil {
		return c.explain(err)
	}
	defer player.Close()
	if c.JSON {
		return jsonplay.Run(ctx, player, os.Stdin, os.Stdout)
	}
	ctx, stop := untilHangUp(ctx)
	defer stop()
	return terminal.Play(ctx, player, "")
}

// guestSecret reads a guest's secret from a file, which it first makes if there is none.
func guestSecret(path string) (string, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := os.WriteFile(path, []byte(client.NewGuestSecret()+"\n"), 0o600); err != nil {
			return "", fmt.Errorf("cannot keep the guest's secret: %w", err)
		}
	}
	return config.Secret(path)
}

// withNewCharacter makes the character that the account lacks if asked to, and otherwise names those that it has.
func (c *playCommand) withNewCharacter(ctx context.Context, cfg client.Config) (*client.Client, error) {
	if cfg.Register = false; c.Register {
		if _, err := client.CreateCharacter(ctx, cfg, c.Character, nil); err != nil {
			return nil, err
		}
		return client.Connect(ctx, cfg)
	}
	account, err := client.ListCharacters(ctx, cfg)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, character := range account.Characters {
		names = append(names, strconv.Quote(character.Name))
	}
	return nil, fmt.Errorf("%w: choose %s, or add --register to make it", client.ErrNoCharacter, strings.Join(names, " or "))
}

// untilHangUp also ends at the signals that would otherwise leave the terminal raw and the player in the world.
func untilHangUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT)
}

// explain names the CA of a server that was started in this folder. It is never trusted unasked.
func (c *playCommand) explain(err error) error {
	if !errors.Is(err, client.ErrUntrusted) || c.CA != "" || !slices.ContainsFunc(c.Server, onLoopback) {
		return err
	}
	if _, missing := os.Stat(localCA); missing != nil {
		return err
	}
	return fmt.Errorf("%w: add --ca %s, the CA of the server in this folder", client.ErrUntrusted, localCA)
}

func onLoopback(server string) bool {
	host := server
	if u, err := url.Parse("https://" + strings.TrimPrefix(server, "https://")); err == nil && server != "::1" {
		host = u.Hostname()
	}
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Command superserver runs a SuperServer, and the tools round it. It holds only
// flags and printing.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	ConfigFile string           `name:"config" env:"SUPERSERVER_CONFIG" placeholder:"FILE" help:"A TOML file of settings, for serve, gateway, manager and the operator's commands."`
	Version    kong.VersionFlag `help:"Print the version."`

	Demo  demoCommand  `cmd:"" group:"Run" help:"Play among bots on a throwaway server, in the terminal or a browser."`
	Serve serveCommand `cmd:"" group:"Run" help:"Run the server."`
	Play  playCommand  `cmd:"" group:"Run" help:"Join a server as a player."`

	Gateway gatewayCommand `cmd:"" group:"Run a cluster" help:"Run one of a cluster's gateways: the login, the events and the feed."`
	Manager managerCommand `cmd:"" group:"Run a cluster" help:"Run a cluster's zones and Lua, or stand by to take them over."`

	New   newCommand   `cmd:"" group:"Design" help:"Make a small world to start from."`
	Check checkCommand `cmd:"" group:"Design" help:"List a world's mistakes, with file and line."`
	Test  testCommand  `cmd:"" group:"Design" help:"Run a world's Lua tests."`

	Bench   benchCommand   `cmd:"" group:"Operate" help:"Load a server with players, and report what they cost."`
	Admin   adminCommand   `cmd:"" group:"Operate" help:"Ask a running server: status, players, kick, announce, reload, drain, jobs and the support desk."`
	Config  configCommand  `cmd:"" group:"Operate" help:"Check the settings, and print them with secrets hidden."`
	Cert    certCommand    `cmd:"" group:"Operate" help:"Issue a server's certificate from a private CA."`
	Account accountCommand `cmd:"" group:"Operate" help:"Add, list, ban and change accounts."`
	Backup  backupCommand  `cmd:"" group:"Operate" help:"Copy a SQLite database, also while the server runs."`
	Migrate migrateCommand `cmd:"" group:"Operate" help:"Bring a database's tables up to date, or move a SQLite database to MySQL."`
}

// misuse is an error in how the command was called, which exits with 2.
type misuse string

func (m misuse) Error() string { return string(m) }

// errReported ends a command that has already printed what failed.
var errReported = errors.New("failed")

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	file := &settingsFile{origins: origins{}}
	parser := kong.Must(&commands{},
		kong.Name("superserver"),
		kong.Description("A secure MMO gateway: TLS login, encrypted UDP events, a TCP feed, and Lua rules on SQLite or MySQL."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(file),
		kong.Resolvers(file),
		kong.Vars{"version": "superserver " + buildVersion()},
	)
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	command, err := parser.Parse(args)
	serving := isServer(command, err)
	if serving { // it outlives the readers of its output, whereas `account list | head` should end
		signal.Ignore(syscall.SIGPIPE)
	}
	switch {
	case file.err != nil:
		err = file.err
	case err != nil:
		err = misuse(err.Error() + " (see --help)")
	default:
		err = command.Run()
	}
	if err == nil {
		return 0
	}
	complain := func() { fmt.Fprintln(os.Stderr, "superserver:", strings.ReplaceAll(err.Error(), "\n", "; ")) }
	switch {
	case errors.Is(err, errReported):
	case serving:
		printAside(complain)()
	default:
		complain()
	}
	if _, ok := errors.AsType[misuse](err); ok {
		return 2
	}
	return 1
}

// isServer reports whether the command line, sound or not, is that of a server's role.
func isServer(line *kong.Context, err error) bool {
	if failed, ok := errors.AsType[*kong.ParseError](err); ok {
		line = failed.Context
	}
	return line != nil && slices.Contains([]string{"serve", "gateway", "manager"}, line.Command())
}

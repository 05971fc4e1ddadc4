package main

import (
	"fmt"
	"io/fs"
	"log/slog"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/superserver/superserver/cmd/superserver/internal/config"
	"github.com/superserver/superserver/cmd/superserver/internal/logging"
	"github.com/superserver/superserver/cmd/superserver/internal/systemd"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/server"
)

// settings are the flags of serve and of both roles, and so also the keys of the
// settings file. A path tag marks those that start at the file's folder.
type settings struct {
	databaseFlags
	worldFlags
	playerFlags
	natsFlags
	processFlags
}

// worldFlags concern a manager.
type worldFlags struct {
	World string  `env:"SUPERSERVER_WORLD" path:"" placeholder:"DIR" help:"A world's folder (default: the sample world)."`
	Watch bool    `env:"SUPERSERVER_WATCH" help:"Reload the world's scripts when one is saved."`
	View  float64 `env:"SUPERSERVER_VIEW" default:"24" help:"How far players see, in tiles."`
	Speed float64 `env:"SUPERSERVER_SPEED" default:"6" help:"How fast players walk, in tiles a second."`

	FeedBudget   int `env:"SUPERSERVER_FEED_BUDGET" default:"48" help:"The KiB a second past which a player sees distant steps less often."`
	MaxInstances int `env:"SUPERSERVER_MAX_INSTANCES" default:"2000" help:"The most instances of maps at once, such as parties' dungeons."`
	budgetFlag
}

// budgetFlag concerns every command that runs a world's scripts.
type budgetFlag struct {
	ScriptBudget time.Duration `env:"SUPERSERVER_SCRIPT_BUDGET" default:"100ms" help:"About how long one Lua handler may run, from 10ms to 2s. Its zone waits meanwhile."`
}

// playerFlags concern a gateway.
type playerFlags struct {
	TLSCert string `name:"tls-cert" env:"SUPERSERVER_TLS_CERT" path:"" placeholder:"FILE" help:"The login's certificate (default: one from a development CA)."`
	TLSKey  string `name:"tls-key" env:"SUPERSERVER_TLS_KEY" path:"" placeholder:"FILE" help:"That certificate's key."`

	Login          string  `env:"SUPERSERVER_LOGIN" default:"127.0.0.1:9733" help:"Where to listen for logins (HTTPS)."`
	Events         string  `env:"SUPERSERVER_EVENTS" default:"127.0.0.1:9731" help:"Where to listen for events (UDP)."`
	Feed           string  `env:"SUPERSERVER_FEED" default:"127.0.0.1:9732" help:"Where to listen for feeds (TCP)."`
	Web            string  `env:"SUPERSERVER_WEB" placeholder:"HOST:PORT" help:"Where to serve a page that plays the world in a browser (HTTP), such as 127.0.0.1:9730 (default: nowhere)."`
	PublicEvents   string  `env:"SUPERSERVER_PUBLIC_EVENTS" placeholder:"HOST:PORT" help:"The events address to tell players, behind NAT."`
	PublicFeed     string  `env:"SUPERSERVER_PUBLIC_FEED" placeholder:"HOST:PORT" help:"The feed address to tell players, behind NAT."`
	TrustedProxies proxies `env:"SUPERSERVER_TRUSTED_PROXIES" placeholder:"CIDR,..." help:"The proxies before the login and --web, whose X-Forwarded-For is believed."`

	MaxPlayers           int  `env:"SUPERSERVER_MAX_PLAYERS" default:"20000" help:"The most players at once."`
	MaxPlayersPerAddress int  `env:"SUPERSERVER_MAX_PLAYERS_PER_ADDRESS" default:"5000" help:"The most players from one IPv4 address or IPv6 /64, loopback aside."`
	EventRate            int  `env:"SUPERSERVER_EVENT_RATE" default:"100" help:"The most events a second from one player, steps aside."`
	CloseRegistration    bool `env:"SUPERSERVER_CLOSE_REGISTRATION" help:"Refuse new accounts, but for those that an operator adds."`

	MaxCharacters int  `env:"SUPERSERVER_MAX_CHARACTERS" default:"1" help:"The most characters of one account."`
	Guests        bool `env:"SUPERSERVER_GUESTS" help:"Let a device make an account without a password."`
	passwordFlags
}

// passwordFlags concern new passwords, whether a player or an operator sets them.
type passwordFlags struct {
	MinPassword       int    `env:"SUPERSERVER_MIN_PASSWORD" default:"8" help:"The fewest characters of a new password."`
	PasswordBlocklist string `env:"SUPERSERVER_PASSWORD_BLOCKLIST" path:"" placeholder:"FILE" help:"A file of passwords that may not be chosen, one to a line."`
}

type natsFlags struct {
	NATS             string `name:"nats" env:"SUPERSERVER_NATS" placeholder:"URL,..." help:"Where gateways and managers meet: tls://user@host:9730 or nats://host:9730."`
	NATSCA           string `name:"nats-ca" env:"SUPERSERVER_NATS_CA" path:"" placeholder:"FILE" help:"The CA of NATS's certificate (default: the system's)."`
	NATSPasswordFile string `name:"nats-password-file" env:"SUPERSERVER_NATS_PASSWORD_FILE" path:"" placeholder:"FILE" help:"A file that holds the NATS user's password."`
}

type processFlags struct {
	Admin            string         `env:"SUPERSERVER_ADMIN" default:"127.0.0.1:9734" help:"Where to serve health, metrics and the console (HTTP)."`
	BackendTokenFile string         `env:"SUPERSERVER_BACKEND_TOKEN_FILE" path:"" placeholder:"FILE" help:"A file that holds a token for your backend, which can only issue logins and run --backend-jobs."`
	BackendJobs      jobNames       `env:"SUPERSERVER_BACKEND_JOBS" placeholder:"NAME,..." help:"The jobs that the backend's token may run."`
	StopWarning      time.Duration  `env:"SUPERSERVER_STOP_WARNING" default:"3s" help:"How long before a stop the players are warned, or a gateway starts to send them to others."`
	LogFormat        logging.Format `env:"SUPERSERVER_LOG_FORMAT" default:"text" help:"text or json."`
	LogLevel         logLevel       `env:"SUPERSERVER_LOG_LEVEL" default:"info" help:"debug, info, warn or error."`
}

// serverConfig reads the secrets and opens the world's folder.
func (s *settings) serverConfig(role server.Role, file *settingsFile) (cfg server.Config, err error) {
	if s.Watch && s.World == "" {
		return cfg, misuse("--watch needs --world DIR: the sample world is built in")
	}
	cfg = server.Config{
		Role: role, Data: s.Data, TLSCert: s.TLSCert, TLSKey: s.TLSKey, Login: s.Login, Events: s.Events, Feed: s.Feed, Admin: s.Admin,
		Web: s.Web, PublicEvents: s.PublicEvents, PublicFeed: s.PublicFeed, TrustedProxies: s.TrustedProxies,
		View: s.View, Speed: s.Speed, FeedBudget: s.FeedBudget,
		MaxPlayers: s.MaxPlayers, MaxPlayersPerAddress: s.MaxPlayersPerAddress, EventRate: s.EventRate,
		MaxCharacters: s.MaxCharacters, Guests: s.Guests, MinPassword: s.MinPassword, PasswordBlocklist: s.PasswordBlocklist,
		MaxInstances: s.MaxInstances, CloseRegistration: s.CloseRegistration, ScriptBudget: s.ScriptBudget, StopWarning: s.StopWarning, Version: buildVersion(),
	}
	if role != server.RoleAll {
		if cfg.NATS, err = s.natsURL(); err != nil {
			return cfg, err
		}
		cfg.NATSCA = systemd.Credential(s.NATSCA)
	}
	if cfg.BackendJobs = s.BackendJobs; s.BackendTokenFile != "" {
		if cfg.BackendToken, err = readSecret("backend_token_file", s.BackendTokenFile); err != nil {
			return cfg, err
		}
	}
	if role != server.RoleGateway {
		if cfg.Services, err = readServices(file.services()); err != nil {
			return cfg, err
		}
	}
	if cfg.Database, err = s.url(); err == nil {
		cfg.World, err = openWorld(s.World)
	}
	return cfg, err
}

// readSecret reads the file that a setting names.
func readSecret(setting, path string) (string, error) {
	secret, err := config.Secret(systemd.Credential(path))
	if err != nil {
		return "", fmt.Errorf("%s: %w", setting, err)
	}
	return secret, nil
}

// natsURL returns the URLs of NATS, with the password that is in a file.
func (f *natsFlags) natsURL() (string, error) {
	if err := cluster.CheckURL(f.NATS); err != nil {
		return "", misuse(err.Error())
	}
	if f.NATSPasswordFile == "" {
		return f.NATS, nil
	}
	password, err := readSecret("nats_password_file", f.NATSPasswordFile)
	if err != nil {
		return "", err
	}
	return cluster.WithPassword(f.NATS, password)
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

type proxies []netip.Prefix

func (p *proxies) UnmarshalText(text []byte) error {
	*p = nil
	for item := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == ',' || r == ' ' }) {
		prefix, err := netip.ParsePrefix(item)
		if addr, notAddr := netip.ParseAddr(item); notAddr == nil {
			prefix, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return fmt.Errorf("%q is no address or network: write 10.0.0.5 or 10.0.0.0/24", item)
		}
		*p = append(*p, prefix.Masked())
	}
	return nil
}

type jobNames []string

func (n *jobNames) UnmarshalText(text []byte) error {
	*n = nil
	for name := range strings.SplitSeq(string(text), ",") {
		if name = strings.TrimSpace(name); name != "" {
			*n = append(*n, name)
		}
	}
	return nil
}

type logLevel slog.Level

func (l *logLevel) UnmarshalText(text []byte) error {
	if (*slog.Level)(l).UnmarshalText([]byte(strings.Replace(strings.ToLower(string(text)), "warning", "warn", 1))) != nil {
		return fmt.Errorf("%q is no log level: choose debug, info, warn or error", text)
	}
	return nil
}

func (l logLevel) String() string { return strings.ToLower(slog.Level(l).String()) }

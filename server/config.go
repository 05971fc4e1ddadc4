package server

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"time"

	"github.com/superserver/superserver/manager"
	"github.com/superserver/superserver/scripts"
)

// The SDKs are tested with no shorter timeout than the default.
const minSessionTimeout, maxSessionTimeout = 10 * time.Second, 10 * time.Minute

// Config describes a server. The zero value is a development server: loopback
// only, SQLite and a CA of its own in ./data, and the sample world.
type Config struct {
	// Role is the part that this process plays. A role ignores the other's settings.
	Role Role
	// NATS is where gateways and managers meet: tls://user:password@host:9730, or
	// several such URLs with commas between. NATSCA names the PEM file of the CA
	// that its certificate is checked against, in place of the system's.
	NATS, NATSCA string

	// Data is the folder for the SQLite database, the development CA and the
	// admin token. It is made if need be.
	Data string
	// World is a world's folder: os.DirFS(dir), or fs.Sub(files, dir) of an embed.FS.
	World fs.FS
	// Database is a URL: mysql://user:password@host:port/name or sqlite:PATH.
	Database string
	// TLSCert and TLSKey name PEM files. Without them the development CA is used.
	// Files that change are taken up within seconds.
	TLSCert, TLSKey string

	// Where to listen, as host:port; by default on 127.0.0.1, at the ports 9733,
	// 9731 (UDP), 9732 and 9734. Port 0 picks a free one; see [Server.Addrs].
	Login, Events, Feed, Admin string
	// Web, if set, is where to serve the playable page and its WebSocket as plain HTTP.
	// It must be on loopback, unless there are TrustedProxies. The login then serves the page too.
	Web string
	// Listeners are used in place of those addresses, where set.
	Listeners Listeners
	// PublicEvents and PublicFeed are the host:port that players are told, where
	// that is not the login's host with the listener's port.
	PublicEvents, PublicFeed string
	// TrustedProxies are the HTTPS proxies in front of the login and Web, whose
	// X-Forwarded-For is taken as the player's address.
	TrustedProxies []netip.Prefix

	View              float64 // how far players see; 24 units by default
	Speed             float64 // how fast they walk; 6 units a second by default
	MaxPlayers        int     // 20,000 by default; fewer if the limit of open files has no room for them
	MaxInstances      int     // of all maps together; 2,000 by default
	EventRate         int     // a player's events a second, steps aside; 100 by default
	CloseRegistration bool
	MaxCharacters     int  // of one account; 1 by default, and at most 100
	Guests            bool // a login with a device's secret may make an account
	// A new password needs MinPassword characters, 8 by default, and must not be
	// a line of the file PasswordBlocklist.
	MinPassword       int
	PasswordBlocklist string
	// ScriptBudget is about how long one Lua handler may run, from 10 ms to 2 s; 100 ms by default.
	ScriptBudget time.Duration
	// FeedBudget is the KiB a second past which a player sees distant steps less often; 48 by default.
	FeedBudget int
	// MaxPlayersPerAddress bounds the players who logged in from one IPv4 address
	// or IPv6 /64, loopback aside; 5,000 by default.
	MaxPlayersPerAddress int
	// SessionTimeout is the silence that ends a session, from 10 seconds, the default, to
	// 10 minutes. A test on a busy machine, or a game stopped in a debugger, may need longer.
	SessionTimeout time.Duration

	// Services are what scripts may call with http.request, by name.
	Services manager.Services
	// BackendToken, if set, is a second token for the admin port, of at least 16
	// characters. It can only issue logins, and run the jobs in BackendJobs.
	BackendToken string
	BackendJobs  []string

	// StopWarning is how long before a stop the players are told of it, up to ten
	// minutes. With zero, or with nobody in, the server stops at once. A gateway
	// uses the time to send its players to the others.
	StopWarning time.Duration

	// Version is what the admin port reports; by default, the main module's.
	Version string

	// Log is written from a goroutine of its own, so it may be slow: lines that it
	// cannot take are dropped and counted. Nil logs nothing.
	Log *slog.Logger
}

// Listeners are sockets that are open already. The server closes them.
type Listeners struct {
	Login, Feed, Admin net.Listener
	Events             net.PacketConn
	Web                net.Listener
}

func (c Config) withDefaults() (Config, error) {
	c.Data = cmp.Or(c.Data, "data")
	c.Login = cmp.Or(c.Login, "127.0.0.1:9733")
	c.Events = cmp.Or(c.Events, "127.0.0.1:9731")
	c.Feed = cmp.Or(c.Feed, "127.0.0.1:9732")
	c.Admin = cmp.Or(c.Admin, "127.0.0.1:9734")
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	if build, ok := debug.ReadBuildInfo(); ok {
		c.Version = cmp.Or(c.Version, build.Main.Version)
	}
	c.Version = cmp.Or(c.Version, "(devel)")
	if c.World == nil {
		c.World = scripts.World()
	}
	if err := c.checkRole(); err != nil {
		return c, err
	}
	if (c.TLSCert == "") != (c.TLSKey == "") {
		return c, errors.New("a certificate needs its key: give both --tls-cert and --tls-key, or neither")
	}
	if c.MaxPlayers < 0 || c.MaxPlayersPerAddress < 0 || c.MaxInstances < 0 || c.EventRate < 0 {
		return c, errors.New("--max-players, --max-players-per-address, --max-instances and --event-rate cannot be negative")
	}
	if c.SessionTimeout != 0 && (c.SessionTimeout < minSessionTimeout || c.SessionTimeout > maxSessionTimeout) {
		return c, errors.New("server: SessionTimeout must be between 10s and 10m, or 0 for the default")
	}
	if c.StopWarning < 0 || c.StopWarning > maxStopWarning {
		return c, errors.New("--stop-warning must be between 0s and 10m")
	}
	return c, nil
}

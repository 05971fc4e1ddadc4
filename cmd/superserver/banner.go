package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/cluster"
	"github.com/superserver/superserver/server"
)

// announce says what the process listens on and is joined to. It returns that as a
// banner if a person is watching, and otherwise logs it.
func (c *process) announce(s *server.Server) string {
	var banner strings.Builder
	attrs := []any{"version", buildVersion()}
	tell := func(name, scheme string, value any) {
		fmt.Fprintf(&banner, "  %-10s%s%s\n", name, scheme, value)
		attrs = append(attrs, name, fmt.Sprint(value))
	}
	a, title := s.Addrs(), "SuperServer"
	if c.role != server.RoleAll {
		title, attrs = "A SuperServer "+string(c.role), append(attrs, "role", c.role)
	}
	if a.Login != nil {
		tell("login", "https://", a.Login)
		tell("events", "udp ", a.Events)
		tell("feed", "tcp ", a.Feed)
	}
	if a.Web != nil {
		tell("web", "http://", a.Web)
	}
	tell("admin", "http://", a.Admin)
	if c.role != server.RoleGateway {
		tell("world", "", cmp.Or(c.World, "the sample world"))
	}
	tell("database", "", s.Database())
	if c.role != server.RoleAll {
		tell("nats", "", cluster.HideSecrets(c.NATS))
	}
	if !c.watched() {
		c.log.Info("serving", attrs...)
		return ""
	}
	fmt.Fprintf(&banner, "The console, at the admin address, asks for the token in %s.\n", admin.TokenFile(c.Data))
	if a.Web != nil {
		fmt.Fprintf(&banner, "To play in a browser:\n  %s\n", pageLink(a))
	}
	if a.Login != nil {
		join := invocation() + " play --server https://" + reachable(a.Login)
		if s.CAFile() != "" {
			join += " --ca " + shellWord(s.CAFile())
		}
		fmt.Fprintf(&banner, "To join:\n  %s --name ana --register\n", join)
	}
	return fmt.Sprintf("%s is running.\n%s", title, &banner)
}

// pageLink is the page's address. A web port that is not on loopback serves only
// its proxies, whose address is not known here, so the link is then the login's.
func pageLink(a server.Addrs) string {
	if tcp, ok := a.Web.(*net.TCPAddr); ok && tcp.IP.IsLoopback() {
		return "http://" + a.Web.String() + "/"
	}
	return "https://" + reachable(a.Login) + "/"
}

// reachable turns "all addresses" into one that can be dialled.
func reachable(a net.Addr) string {
	if tcp, ok := a.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return net.JoinHostPort("localhost", strconv.Itoa(tcp.Port))
	}
	return a.String()
}

// invocation is how the user can run this program again.
func invocation() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "go run ./cmd/superserver"
	}
	return shellWord(os.Args[0])
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " '&()") {
		return `"` + word + `"`
	}
	return word
}

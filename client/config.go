package client

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/superserver/superserver/certs"
)

// NoDelay is the [Config.PlayoutDelay] that plays everything as it arrives.
const NoDelay time.Duration = -1

const defaultPort = "9733"

// Config says where to play and as whom. It needs a Name and Password, a Guest or a Token.
type Config struct {
	// Server is the login's URL, "host:port" or "host"; "localhost" if empty. It may list several, separated by
	// commas, of which one is picked at random. If that one is down, full or busy the next is tried at once, and
	// if it hangs, after a few seconds.
	Server string
	// CAFile names a PEM file of the authorities to trust, or CAs holds them as a pool. With
	// neither, the system's are trusted.
	CAFile string
	CAs    *x509.CertPool

	Name, Password string
	// Token is from [Client.Token]. It is used if there is no Password or Guest.
	Token string
	// Guest is a secret from [NewGuestSecret]. It is used if there is no Password.
	// With a Name, the first login makes the account, if the server takes guests.
	Guest string
	// Character names the character to play. The default is the one last played.
	Character string
	// Register creates the account if there is none.
	Register bool

	// PlayoutDelay is how long other entities' actions are held back, so that they move smoothly. It is 200 ms
	// if zero, and at most 5 s. See [NoDelay].
	PlayoutDelay time.Duration
	// AdaptivePlayout lengthens that delay, up to 1 s, while the feed comes late, so that
	// others do not pause on a lossy link. In a crowd, where the server sends the moves of distant entities less
	// often, it also makes those glide. With NoDelay it does nothing.
	AdaptivePlayout bool
	// HoldSteps draws the player's own steps as late as other players see them, and only once the server has
	// accepted them. Otherwise they are drawn at once, and undone if rejected.
	HoldSteps bool

	// Dial opens every "tcp" and "udp" connection. Nil means net.Dialer's.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// complete checks the configuration and fills in its defaults.
func (cfg *Config) complete() (err error) {
	cfg.Token = strings.TrimSpace(cfg.Token) // as when it was saved in a file
	switch {
	case cfg.Token == "" && cfg.Guest == "" && (cfg.Name == "" || cfg.Password == ""):
		return errors.New("give a name and a password, a guest's secret, or a token")
	case cfg.CAFile != "" && cfg.CAs != nil:
		return errors.New("give CAFile or CAs, not both")
	case cfg.PlayoutDelay > maxPlayoutDelay:
		return fmt.Errorf("a playout delay of %v is too long; the limit is %v", cfg.PlayoutDelay, maxPlayoutDelay)
	}
	cfg.PlayoutDelay = max(0, cmp.Or(cfg.PlayoutDelay, defaultPlayoutDelay))
	if cfg.Dial == nil {
		cfg.Dial = new(net.Dialer).DialContext
	}
	if cfg.CAFile != "" {
		cfg.CAs, err = certs.Pool(cfg.CAFile)
	}
	return err
}

func parseServers(list string) ([]*url.URL, error) {
	var servers []*url.URL
	for server := range strings.SplitSeq(cmp.Or(list, "localhost"), ",") {
		u, err := parseServer(strings.TrimSpace(server))
		if err != nil {
			return nil, err
		}
		servers = append(servers, u)
	}
	return servers, nil
}

// parseServer gives a bare host the login's port. A URL without a port means 443, as usual.
func parseServer(server string) (*url.URL, error) {
	text, bare := server, !strings.Contains(server, "://")
	if ip, err := netip.ParseAddr(server); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	if bare {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	switch {
	case strings.Contains(server, "@"):
		return nil, errors.New("the server's address holds an @: give the name and password apart from it")
	case err != nil || u.Hostname() == "":
		return nil, fmt.Errorf("%q is not a server's address: write it like https://example.com:%s", server, defaultPort)
	case u.Scheme != "https":
		return nil, fmt.Errorf("%q is not HTTPS, which the login needs: begin it with https://", server)
	case bare && u.Port() == "":
		u.Host = net.JoinHostPort(u.Hostname(), defaultPort)
	}
	return u, nil
}

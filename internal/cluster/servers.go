package cluster

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
)

// servers are the NATS servers to try.
type servers []*url.URL

// CheckURL returns what is wrong with a Config.URL, without connecting.
func CheckURL(list string) error {
	_, err := parseServers(list, false)
	return err
}

// parseServers repeats nothing of a URL that it cannot read, which may be a password.
// A password goes to another machine only by TLS.
func parseServers(list string, private bool) (servers, error) {
	var all servers
	for text := range strings.SplitSeq(list, ",") {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		// A comma in a password would leave its first part looking like a host.
		bare := !strings.Contains(text, "://")
		cut := bare && len(all) > 0 && strings.Contains(text, "@")
		if bare {
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if cut || err != nil || u.Hostname() == "" || u.Scheme != "nats" && u.Scheme != "tls" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
			return nil, errors.New("--nats is not a list of NATS URLs: write tls://user@host:9730 or nats://host:9730, and keep a password with special characters in --nats-password-file")
		}
		if u.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), defaultPort)); private || u.User != nil && !loopback(u) {
			u.Scheme = "tls"
		}
		all = append(all, u)
	}
	if len(all) == 0 {
		return nil, errors.New("a gateway and a manager meet at a NATS server: give --nats URL, such as nats://127.0.0.1:9730, or run `serve`, which needs none")
	}
	return all, nil
}

// WithPassword puts a password into each URL of a list.
func WithPassword(list, password string) (string, error) {
	all, err := parseServers(list, false)
	if err != nil {
		return "", err
	}
	for _, u := range all {
		if _, has := u.User.Password(); has || u.User.Username() == "" {
			return "", errors.New("nats_password_file needs each URL of nats to have a user and no password: write tls://user@host:9730")
		}
		u.User = url.UserPassword(u.User.Username(), password)
	}
	return all.withSecrets(), nil
}

// HideSecrets returns a list of URLs that is fit to print.
func HideSecrets(list string) string {
	all, err := parseServers(list, false)
	if err != nil && strings.TrimSpace(list) != "" {
		return "(hidden)"
	}
	return all.String()
}

// withSecrets escapes commas, at which the NATS client would cut the list.
func (s servers) withSecrets() string {
	return s.join(func(u *url.URL) string { return strings.ReplaceAll(u.String(), ",", "%2C") })
}

// String leaves out the user too, since one without a password is a token.
func (s servers) String() string {
	return s.join(func(u *url.URL) string {
		if u.User != nil {
			return u.Scheme + "://(hidden)@" + u.Host
		}
		return u.Scheme + "://" + u.Host
	})
}

func (s servers) join(format func(*url.URL) string) string {
	texts := make([]string, len(s))
	for i, u := range s {
		texts[i] = format(u)
	}
	return strings.Join(texts, ",")
}

func (s servers) local() bool {
	return !slices.ContainsFunc(s, func(u *url.URL) bool { return !loopback(u) })
}

func loopback(u *url.URL) bool {
	return strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback()
}

func (s servers) explain(err error) error {
	advice := "is nats-server running there? Check --nats"
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, unreadable := errors.AsType[*fs.PathError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case isInvalid && invalid.Reason == x509.Expired:
		advice = "renew its certificate and reload nats-server, or correct this machine's clock"
	case untrusted || unreadable || strings.Contains(err.Error(), "root certificate"):
		advice = "give the CA of its certificate with --nats-ca FILE, and use a host name that the certificate has"
	case errors.Is(err, nats.ErrSecureConnWanted):
		advice = "give nats-server a certificate, since tls://, --nats-ca and a password for another machine each need TLS"
	case strings.Contains(strings.ToLower(err.Error()), nats.AUTHORIZATION_ERR):
		advice = "check the user in --nats and the password in --nats-password-file"
	}
	return fmt.Errorf("cannot join NATS at %s (%w): %s", s, err, advice)
}

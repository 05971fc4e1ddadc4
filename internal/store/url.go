package store

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/superserver/superserver/certs"
)

const urlForm = "mysql://user:password@host:port/name"

// parseMySQL reads what follows "mysql://". It also returns the password as
// written, since a % in it may or may not start an escape. net/url would
// stumble over an unescaped password, and quote it in the error.
func parseMySQL(text string) (cfg *mysql.Config, literal string, err error) {
	at := strings.LastIndexByte(text, '@')
	if at <= 0 {
		return nil, "", errors.New("the database URL names no user: write " + urlForm)
	}
	user, literal, _ := strings.Cut(text[:at], ":")
	u, err := url.Parse("//" + text[at+1:])
	if err != nil {
		return nil, "", errors.New("the database URL has a malformed host, port or name: write " + urlForm)
	}
	cfg = mysql.NewConfig()
	cfg.User, cfg.Passwd = unescape(user), unescape(literal)
	cfg.DBName = strings.Trim(u.Path, "/")
	if cfg.DBName == "" {
		return nil, "", errors.New("the database URL names no database: write " + urlForm)
	}
	host, port := cmp.Or(u.Hostname(), "127.0.0.1"), cmp.Or(u.Port(), "3306")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, "", errors.New("the database URL's port is above 65535: write " + urlForm)
	}
	cfg.Net, cfg.Addr = "tcp", net.JoinHostPort(host, port)

	options := map[string]string{}
	for option := range strings.FieldsFuncSeq(u.RawQuery, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(option, "=")
		if name = strings.ToLower(name); name != "tls" && name != "ca" && name != "socket" {
			return nil, "", fmt.Errorf("the database URL has the unknown option %q: the options are tls, ca and socket", name)
		}
		options[name] = unescape(value)
	}
	local := host == "localhost" || net.ParseIP(host).IsLoopback()
	if socket := options["socket"]; socket != "" {
		cfg.Net, cfg.Addr, local = "unix", socket, true
	}
	return cfg, literal, setTLS(cfg, host, strings.ToLower(options["tls"]), options["ca"], local)
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func setTLS(cfg *mysql.Config, host, mode, ca string, local bool) (err error) {
	switch {
	case ca != "" && mode != "" && mode != "true":
		return errors.New("the database URL's ca option needs tls=true: remove one of the two")
	case ca != "" || mode == "true":
		cfg.TLS = &tls.Config{ServerName: host}
	case mode == "false" || mode == "" && local:
	case mode == "skip-verify":
		cfg.TLS = &tls.Config{InsecureSkipVerify: true}
	case mode == "preferred" || mode == "":
		cfg.TLS = &tls.Config{InsecureSkipVerify: true}
		cfg.AllowFallbackToPlaintext = true
	default:
		return fmt.Errorf("the database URL has tls=%q: use true, false, preferred or skip-verify", mode)
	}
	if ca == "" {
		return nil
	}
	if cfg.TLS.RootCAs, err = certs.Pool(ca); err != nil {
		return fmt.Errorf("the database URL's ca option: %w", err)
	}
	return nil
}

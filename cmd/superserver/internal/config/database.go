package config

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"
)

const hidden = "(hidden)"

// Secret returns the one line of a file, without the spaces and empty lines round it.
func Secret(path string) (string, error) {
	text, err := readText(path)
	if err != nil {
		return "", fmt.Errorf("cannot read a secret: %w", err)
	}
	if text = strings.TrimSpace(text); text == "" || strings.Contains(text, "\n") {
		return "", fmt.Errorf("%s must hold the secret alone, on one line", path)
	}
	if !utf8.ValidString(text) {
		return "", fmt.Errorf("%s is not UTF-8: save the file in that encoding", path)
	}
	return text, nil
}

// serverURL is a database server's URL, cut as the store cuts it: at the last
// @, since a password may hold any character.
type serverURL struct{ user, password, rest string } // user has the scheme before it

func cut(address string) (u serverURL, ok bool) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(address), "://")
	at := strings.LastIndexByte(rest, '@')
	if at < 0 || strings.Contains(scheme, ":") {
		return u, false
	}
	u.user, u.password, _ = strings.Cut(rest[:at], ":")
	u.user, u.rest = scheme+"://"+u.user, rest[at:]
	return u, true
}

func (u serverURL) String() string {
	if u.password == "" {
		return u.user + u.rest
	}
	return u.user + ":" + u.password + u.rest
}

// IsSQLite reports whether a database URL means a SQLite file, as the empty one does.
func IsSQLite(address string) bool {
	address = strings.ToLower(strings.TrimSpace(address))
	return address == "" || strings.HasPrefix(address, "sqlite:")
}

// WithPassword puts a password into a database URL that has none.
func WithPassword(address, password string) (string, error) {
	u, ok := cut(address)
	switch {
	case !ok:
		return "", errors.New("database_password_file needs a database with a user: set database to mysql://user@host:port/name")
	case u.password != "":
		return "", errors.New("the database has a password both in its URL and in database_password_file: remove one")
	}
	u.password = escape(password)
	return u.String(), nil
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// HidePassword returns a database URL that is fit to print. One that is not
// understood is hidden whole.
func HidePassword(address string) string {
	u, ok := cut(address)
	switch {
	case IsSQLite(address):
		return address
	case !ok || strings.Contains(strings.ToLower(u.rest), "pass"): // as in ?password=, which other programs take
		return hidden
	case u.password != "":
		u.password = hidden
	}
	return u.String()
}

// Database is [File.Path] for the paths within a database URL.
func (f *File) Database(address string) string {
	if scheme, path, found := strings.Cut(strings.TrimSpace(address), ":"); found && IsSQLite(address) {
		return scheme + ":" + f.Path(strings.TrimPrefix(path, "//"))
	}
	u, ok := cut(address)
	place, query, found := strings.Cut(u.rest, "?")
	if !ok || !found {
		return address
	}
	options := strings.Split(query, "&")
	for i, option := range options {
		name, path, _ := strings.Cut(option, "=")
		if plain, err := url.PathUnescape(path); err == nil {
			path = plain
		}
		if (Key(name) == "ca" || Key(name) == "socket") && f.Path(path) != path {
			options[i] = name + "=" + strings.ReplaceAll(escape(f.Path(path)), "%2F", "/")
		}
	}
	u.rest = place + "?" + strings.Join(options, "&")
	return u.String()
}

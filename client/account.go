package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/superserver/superserver/internal/protocol/login"
)

// Account is an account and its characters, as a character selection screen needs them.
type Account struct {
	Name          string
	Guest         bool // it has no password yet
	MaxCharacters int
	Characters    []Character // oldest first
}

// Character is one of an account's characters.
type Character struct {
	UID  uint64
	Name string
	// Only ListCharacters sets the fields below, and it leaves zero those that the character lacks.
	Zone       string // the name of the map that it was last in
	LastPlayed time.Time
	Summary    string // the JSON that the world's scripts stored as $summary
}

// NewGuestSecret returns a secret for [Config.Guest]. Store it on the device
// before the first login, and keep it as secret as a password.
func NewGuestSecret() string { return rand.Text() }

// ListCharacters returns the account that cfg logs in to.
//
// Like [CreateCharacter], [DeleteCharacter], [ChangePassword] and [DeleteAccount], it starts no session, and
// waits for a busy server as [Login] does. After [ErrUnreachable], a change may or may not have been made.
func ListCharacters(ctx context.Context, cfg Config) (Account, error) {
	var list login.Characters
	if err := (accountCall{path: login.ListCharactersPath, answer: &list}).send(ctx, cfg); err != nil {
		return Account{}, err
	}
	account := Account{Name: list.Name, Guest: list.Guest, MaxCharacters: list.Max}
	for _, listed := range list.Characters {
		c := Character{UID: listed.UID, Name: listed.Name, Zone: listed.Zone}
		if listed.LastPlayed != nil {
			c.LastPlayed = *listed.LastPlayed
		}
		if summary := string(listed.Summary); summary != "null" {
			c.Summary = summary
		}
		account.Characters = append(account.Characters, c)
	}
	return account, nil
}

// CreateCharacter adds a character to the account. Options is nil, or what encodes
// as a JSON object of up to 4 KiB. The world's scripts get it as the value $options.
func CreateCharacter(ctx context.Context, cfg Config, name string, options any) (Character, error) {
	encoded, err := json.Marshal(options)
	if err != nil {
		return Character{}, fmt.Errorf("the options cannot be sent as JSON: %w", err)
	}
	var made login.Named
	err = accountCall{path: login.CreateCharacterPath, character: name, options: encoded, answer: &made}.send(ctx, cfg)
	return Character{UID: made.UID, Name: made.Name}, err
}

// DeleteCharacter deletes a character for good. It fails for the account's last character,
// and for one that is in the world.
func DeleteCharacter(ctx context.Context, cfg Config, name string) error {
	return accountCall{path: login.DeleteCharacterPath, character: name, answer: &login.Named{}}.send(ctx, cfg)
}

// ChangePassword sets the account's password, and returns the name to log in with. The config
// must hold the old password or a guest's secret, which then stops working. Every token is
// revoked, and the account's session ends.
func ChangePassword(ctx context.Context, cfg Config, password string) (name string, err error) {
	var changed login.Named
	err = accountCall{path: login.PasswordPath, password: password, answer: &changed}.send(ctx, cfg)
	return changed.Name, err
}

// DeleteAccount deletes the account and its characters for good. It needs cfg to
// have the password or a guest's secret.
func DeleteAccount(ctx context.Context, cfg Config) error {
	return accountCall{path: login.DeleteAccountPath, answer: &login.Named{}}.send(ctx, cfg)
}

// Character returns the UID and the name of the character being played. Both are zero if the
// server is too old to send them.
func (c *Client) Character() Character {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Character{UID: c.who.UID, Name: c.who.Character}
}

// accountCall is a request about an account. It goes through the login's failover and retries.
type accountCall struct {
	path                string
	character, password string
	options             json.RawMessage
	answer              any
}

func (call accountCall) send(ctx context.Context, cfg Config) error {
	if err := cfg.complete(); err != nil {
		return err
	}
	gate, err := newGate(cfg)
	if err != nil {
		return err
	}
	ctx, cancel := bounded(ctx)
	defer cancel()
	a := firstAttempt(&cfg)
	a.Character, a.call = call.character, &call
	// A selection screen comes before the first login, so its two requests may make the account.
	a.register = a.register && (call.path == login.ListCharactersPath || call.path == login.CreateCharacterPath)
	// Only a list may give up early on a slow server. A change could still succeed there, and fail at the next.
	a.hurried = call.path == login.ListCharactersPath
	_, err = gate.admit(ctx, a)
	return err
}

// parse decodes a successful answer. Every account route's has a name, so one without is not the login's.
func (call *accountCall) parse(body []byte) error {
	var named login.Named
	if errors.Join(json.Unmarshal(body, &named), json.Unmarshal(body, call.answer)) != nil || named.Name == "" {
		return strangerError("its reply is about no account")
	}
	return nil
}

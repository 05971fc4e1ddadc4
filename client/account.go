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

// Account is what a selection screen shows.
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
	// Only ListCharacters sets the rest. Each is zero if there is none.
	Zone       string // a map's name
	LastPlayed time.Time
	Summary    string // the JSON that the world's scripts stored as $summary
}

// NewGuestSecret returns a secret for [Config.Guest]. Store it on the device
// before the first login, and keep it as secret as a password.
func NewGuestSecret() string { return rand.Text() }

// ListCharacters returns the account that cfg logs in to.
//
// It and the four functions beside it start no session, and wait for a busy server as [Login]
// does. After [ErrUnreachable], a change may or may not have been made.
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

// DeleteCharacter deletes a character for good. It must be neither the last nor in the world.
func DeleteCharacter(ctx context.Context, cfg Config, name string) error {
	return accountCall{path: login.DeleteCharacterPath, character: name, answer: &login.Named{}}.send(ctx, cfg)
}

// ChangePassword needs cfg to have the old password or a guest's secret, which then works no more.
// It revokes every token and ends the session. It returns the name to log in with.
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

// Character returns the UID and the name of the one being played. An older server tells neither.
func (c *Client) Character() Character {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Character{UID: c.who.UID, Name: c.who.Character}
}

// accountCall is a request that takes the place of an attempt's login.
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
	// Registering is for a selection screen, which comes before the first login.
	a.register = a.register && (call.path == login.ListCharactersPath || call.path == login.CreateCharacterPath)
	// A server that is only slow would make the change, and the next one refuse it.
	a.hurried = call.path == login.ListCharactersPath
	_, err = gate.admit(ctx, a)
	return err
}

// parse takes the answer of a route that succeeded. Each has a name.
func (call *accountCall) parse(body []byte) error {
	var named login.Named
	if errors.Join(json.Unmarshal(body, &named), json.Unmarshal(body, call.answer)) != nil || named.Name == "" {
		return strangerError("its reply is about no account")
	}
	return nil
}

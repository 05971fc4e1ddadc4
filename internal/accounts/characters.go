package accounts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
)

const (
	// MostCharacters is the highest that Config.MaxCharacters may be.
	MostCharacters = 100

	maxOptionsBytes = 4 << 10
	maxOptionsDepth = 16 // well within what scripts can read
)

// Characters returns a player's account and its characters.
func (s *Service) Characters(ctx context.Context, c Credentials) (_ Account, list []store.Choice, err error) {
	p, err := s.authorize(ctx, c)
	if err != nil {
		return Account{}, nil, err
	}
	err = s.act(ctx, p, func(ctx context.Context) error {
		if list, err = s.store.Choices(ctx, p.account.ID); err == nil && len(list) == 0 {
			return store.ErrNoAccount
		}
		return err
	})
	return p.account, list, err
}

// CreateCharacter adds a character to a player's account, and returns the account with that character.
// It counts as a registration, since each one that is deleted leaves a row for good.
func (s *Service) CreateCharacter(ctx context.Context, c Credentials, name string, options json.RawMessage) (a Account, err error) {
	var fresh store.NewCharacter
	if fresh.Name, fresh.NameKey, err = cleanName(name); err != nil {
		return a, err
	}
	if fresh.Options, err = cleanOptions(options); err != nil {
		return a, &Invalid{"options", err}
	}
	p, err := s.authorize(ctx, c)
	if err != nil {
		return a, err
	}
	if err := s.attempts.register(c.From); err != nil {
		return a, err
	}
	a = p.account
	a.CharacterName = fresh.Name
	err = s.act(ctx, p, func(ctx context.Context) (err error) {
		a.Character, err = s.store.CreateCharacter(ctx, a.ID, fresh, s.maxCharacters, p.holds)
		return err
	})
	if errors.Is(err, ErrTooManyCharacters) {
		err = fmt.Errorf("%w: this server allows %d", err, s.maxCharacters)
	}
	return a, err
}

// cleanOptions returns the JSON to store, which any script can read; or "" for none.
func cleanOptions(options json.RawMessage) (string, error) {
	var fields map[string]any
	if len(options) > 0 && json.Unmarshal(options, &fields) != nil {
		return "", errors.New(`the field "options" must be a JSON object, with numbers that fit a double`)
	}
	if fields == nil {
		return "", nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // of what was just decoded
	clean := bytes.TrimSpace(text.Bytes())
	if len(clean) > maxOptionsBytes || depth(fields) > maxOptionsDepth {
		return "", fmt.Errorf(`the field "options" may have %d bytes and a depth of %d`, maxOptionsBytes, maxOptionsDepth)
	}
	return string(clean), nil
}

func depth(value any) (deepest int) {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			deepest = max(deepest, depth(inner))
		}
	case []any:
		for _, inner := range value {
			deepest = max(deepest, depth(inner))
		}
	default:
		return 0
	}
	return deepest + 1
}

// DeleteCharacter deletes one of a player's characters, unless inWorld finds it there. It returns
// the account with that character. A login that comes after inWorld is ended by the deletion.
func (s *Service) DeleteCharacter(ctx context.Context, c Credentials, name string, inWorld func(context.Context, uint64) (bool, error)) (a Account, err error) {
	p, err := s.authorize(ctx, c)
	if err != nil {
		return a, err
	}
	err = s.act(ctx, p, func(ctx context.Context) error {
		a, err = s.store.AccountAs(ctx, p.account, names.Key(name))
		return err
	})
	if err != nil {
		return a, err
	}
	if there, err := inWorld(ctx, a.Character); err != nil {
		return a, err
	} else if there {
		return a, ErrInWorld
	}
	return a, s.act(ctx, p, func(ctx context.Context) error { return s.store.DeleteCharacter(ctx, a.ID, a.Character, p.holds) })
}

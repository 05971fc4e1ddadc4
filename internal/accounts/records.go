package accounts

import (
	"context"
	"errors"
	"fmt"

	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/internal/text/names"
)

// Renamed tells what a rename changed.
type Renamed struct {
	Name      string `json:"name"`
	Account   bool   `json:"account_renamed"`
	Character bool   `json:"character_renamed"`
}

// Rename gives a new name to the account, the character, or both, that have a name.
// The character's session ends, and its token brings it back under the new name.
func (s *Service) Rename(ctx context.Context, name, to string) (r Renamed, err error) {
	var key string
	if r.Name, key, err = cleanName(to); err != nil {
		return r, err
	}
	r.Account, r.Character, err = s.store.Rename(ctx, names.Key(name), r.Name, key)
	if errors.Is(err, store.ErrAccountExists) {
		err = ErrNameTaken
	}
	return r, notFound(err, name)
}

// Deleted tells what was deleted.
type Deleted struct {
	Account uint64   `json:"account"`
	Name    string   `json:"name"`
	UIDs    []uint64 `json:"uids"`
}

// Delete deletes an account and its characters, and ends its session. The manager then erases them.
// It takes only the account's own name, so that nobody loses all their characters for the sake of one.
func (s *Service) Delete(ctx context.Context, name string) (Deleted, error) {
	a, err := s.Find(ctx, name)
	if err != nil {
		return Deleted{}, err
	}
	if a.NameKey != names.Key(name) {
		return Deleted{}, &Invalid{"name", fmt.Errorf("%q is a character of the account %q: name that to delete it all, or ask to delete only the character", a.CharacterName, a.Name)}
	}
	uids, err := s.store.DeleteAccount(ctx, a.ID, nil)
	return Deleted{a.ID, a.Name, uids}, notFound(err, name)
}

// DeleteOne is Delete for just the character with a name, which must not be its account's last.
func (s *Service) DeleteOne(ctx context.Context, name string) (Deleted, error) {
	a, err := s.Find(ctx, name)
	if err == nil {
		a, err = s.store.AccountAs(ctx, a, names.Key(name))
	}
	if err == nil {
		err = s.store.DeleteCharacter(ctx, a.ID, a.Character, nil)
	}
	return Deleted{a.ID, a.CharacterName, []uint64{a.Character}}, notFound(err, name)
}

// Export returns all that is stored about an account.
func (s *Service) Export(ctx context.Context, name string) (store.Export, error) {
	a, err := s.Find(ctx, name)
	if err != nil {
		return store.Export{}, err
	}
	export, err := s.store.Export(ctx, a.ID)
	return export, notFound(err, name)
}

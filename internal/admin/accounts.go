package admin

import (
	"context"
	"errors"
	"net/http"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
)

const accountsPath = "/v1/accounts/"

// addAccountRoutes adds routes that need only the database, so every process answers them itself.
func (s *Server) addAccountRoutes(mux *http.ServeMux) {
	all := accountRoutes{s, accounts.New(accounts.Config{Store: s.cfg.Store})}
	mux.Handle("POST "+accountsPath+"ban", answer(all.ban))
	mux.Handle("POST "+accountsPath+"unban", answer(all.unban))
	mux.Handle("POST "+accountsPath+"rename", answer(all.rename))
	mux.Handle("GET "+accountsPath+"export", answer(all.export))
	mux.Handle("POST "+accountsPath+"delete", answer(all.delete))
}

// byOperator is the context of a change to an account, which is recorded with the caller's address.
func byOperator(r *http.Request) context.Context { return store.ByOperator(r.Context(), r.RemoteAddr) }

type accountRoutes struct {
	server   *Server
	accounts *accounts.Service
}

// Who is an account's or a character's name, or else a character's uid.
type Who struct {
	Name string `json:"name,omitempty"`
	UID  uint64 `json:"uid,omitempty"`
}

// Ban asks to ban an account.
type Ban struct {
	Who
	Reason string `json:"reason,omitempty"` // what the player is told
}

// Rename asks for a new name.
type Rename struct {
	Who
	To string `json:"to"`
}

// Delete asks to delete an account, or only a character.
type Delete struct {
	Who
	Character bool `json:"character,omitempty"`
}

// resolve returns the name that was given. For a uid it returns the character's name, or with whole its account's.
func (all accountRoutes) resolve(ctx context.Context, who Who, whole bool) (string, error) {
	if (who.Name == "") == (who.UID == 0) {
		return "", badRequest("give a name or a character's uid, and not both")
	}
	if who.UID == 0 {
		return who.Name, nil
	}
	a, err := all.accounts.FindUID(ctx, who.UID)
	if whole {
		return a.Name, accountRefusal(err)
	}
	return a.CharacterName, accountRefusal(err)
}

func (all accountRoutes) ban(r *http.Request) (none struct{}, err error) {
	var asked Ban
	if err := readJSON(r, &asked, `{"name": "Ana", "reason": "spam"}`); err != nil {
		return none, err
	}
	return none, all.setBan(r, asked, "an operator banned an account", func(name string) error { return all.accounts.Ban(byOperator(r), name, asked.Reason) })
}

func (all accountRoutes) unban(r *http.Request) (none struct{}, err error) {
	var asked Who
	if err := readJSON(r, &asked, `{"name": "Ana"}`); err != nil {
		return none, err
	}
	return none, all.setBan(r, Ban{Who: asked}, "an operator lifted a ban", func(name string) error { return all.accounts.Unban(byOperator(r), name) })
}

// setBan makes the change, and logs the message with the ban that it replaced.
func (all accountRoutes) setBan(r *http.Request, asked Ban, message string, change func(name string) error) error {
	name, err := all.resolve(r.Context(), asked.Who, false)
	if err != nil {
		return err
	}
	was, err := all.accounts.Find(r.Context(), name)
	if err == nil {
		err = change(name)
	}
	if err == nil {
		all.server.cfg.Log.Info(message, "uid", was.Character, "name", was.Name, "reason", asked.Reason,
			"was_banned", was.Banned, "was_reason", was.BanReason, "from", r.RemoteAddr)
	}
	return accountRefusal(err)
}

func (all accountRoutes) rename(r *http.Request) (done accounts.Renamed, err error) {
	var asked Rename
	if err := readJSON(r, &asked, `{"name": "Ana", "to": "Anna"}`); err != nil {
		return done, err
	}
	name, err := all.resolve(r.Context(), asked.Who, false)
	if err != nil {
		return done, err
	}
	if done, err = all.accounts.Rename(byOperator(r), name, asked.To); err == nil {
		all.server.cfg.Log.Info("an operator changed a name", "was", name, "name", done.Name, "from", r.RemoteAddr)
	}
	return done, accountRefusal(err)
}

func (all accountRoutes) export(r *http.Request) (export store.Export, err error) {
	q := readQuery(r, "name", "uid")
	who := Who{q.Get("name"), q.number("uid")}
	if q.err != nil {
		return export, q.err
	}
	name, err := all.resolve(r.Context(), who, true)
	if err != nil {
		return export, err
	}
	if export, err = all.accounts.Export(r.Context(), name); err == nil {
		all.server.cfg.Log.Info("an operator exported an account", "account", export.Account.ID, "from", r.RemoteAddr)
	}
	return export, accountRefusal(err)
}

func (all accountRoutes) delete(r *http.Request) (done accounts.Deleted, err error) {
	var asked Delete
	if err := readJSON(r, &asked, `{"name": "Ana"}`); err != nil {
		return done, err
	}
	name, err := all.resolve(r.Context(), asked.Who, !asked.Character)
	if err != nil {
		return done, err
	}
	remove, message := all.accounts.Delete, "an operator deleted an account"
	if asked.Character {
		remove, message = all.accounts.DeleteOne, "an operator deleted a character"
	}
	if done, err = remove(byOperator(r), name); err == nil {
		all.server.cfg.Log.Info(message, "account", done.Account, "name", done.Name, "uids", done.UIDs, "from", r.RemoteAddr)
	}
	return done, accountRefusal(err)
}

func accountRefusal(err error) error {
	switch {
	case errors.As(err, new(*accounts.Invalid)):
		return badRequest("%v", err)
	case errors.Is(err, accounts.ErrNotFound), errors.Is(err, accounts.ErrNoCharacter):
		return &refusal{http.StatusNotFound, "not_found", err.Error()}
	case errors.Is(err, accounts.ErrNameTaken):
		return &refusal{http.StatusConflict, login.NameTaken, err.Error()}
	case errors.Is(err, accounts.ErrLastCharacter):
		return &refusal{http.StatusConflict, login.LastCharacter, err.Error()}
	}
	return err
}

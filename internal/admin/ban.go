package admin

import (
	"errors"
	"net/http"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/oversee"
)

// Ban names an account by one of its characters.
type Ban struct {
	UID    uint64 `json:"uid"`
	Reason string `json:"reason,omitempty"` // what the player is told
}

func (s *Server) ban(_ oversee.World, r *http.Request) (struct{}, error) {
	return s.setBan(r, "an operator banned an account", func(all *accounts.Service, name, reason string) error { return all.Ban(byOperator(r), name, reason) })
}

func (s *Server) unban(_ oversee.World, r *http.Request) (struct{}, error) {
	return s.setBan(r, "an operator lifted a ban", func(all *accounts.Service, name, _ string) error { return all.Unban(byOperator(r), name) })
}

func (s *Server) setBan(r *http.Request, done string, change func(all *accounts.Service, name, reason string) error) (none struct{}, err error) {
	var b Ban
	if err := readJSON(r, &b, `{"uid": 7, "reason": "spam"}`); err != nil {
		return none, err
	}
	was, err := s.byUID(r.Context(), b.UID)
	if err != nil {
		return none, err
	}
	err = change(accounts.New(accounts.Config{Store: s.cfg.Store}), was.Name, b.Reason)
	if _, invalid := errors.AsType[*accounts.Invalid](err); invalid {
		return none, badRequest("%v", err)
	}
	if err == nil {
		s.cfg.Log.Info(done, "uid", b.UID, "name", was.Name, "reason", b.Reason, "was_banned", was.Banned, "was_reason", was.BanReason, "from", r.RemoteAddr)
	}
	return none, err
}

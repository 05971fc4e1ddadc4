package server

import (
	"errors"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/gateway"
	"github.com/superserver/superserver/handshake"
)

// admit and end are how the login reaches the gateway.

func (s *Server) admit(character uint64) (handshake.Session, error) {
	session, err := s.gateway.Admit(character)
	switch {
	case errors.Is(err, gateway.ErrFull):
		err = handshake.ErrFull
	case err != nil:
		err = handshake.ErrBusy
	}
	return handshake.Session(session), err
}

func (s *Server) end(character uint64, why handshake.Change, text string) {
	reason := cryptoudp.ReasonKicked
	switch why {
	case handshake.Banned:
		reason = cryptoudp.ReasonBanned
	case handshake.RoleChanged:
		reason = cryptoudp.ReasonRestart // so the client returns by its token, in the new role
	}
	s.gateway.End(character, reason, text)
}

package admin

import (
	"net/http"

	"github.com/superserver/superserver/internal/oversee"
)

type announcement struct {
	Text string `json:"text"`
}

type announced struct {
	Players int `json:"players"`
}

func (s *Server) announce(world oversee.World, r *http.Request) (announced, error) {
	var a announcement
	if err := readJSON(r, &a, `{"text": "Back in five"}`); err != nil {
		return announced{}, err
	}
	if err := world.Announce(a.Text); err != nil {
		return announced{}, badRequest("%v", err)
	}
	s.cfg.Log.Info("an operator made an announcement", "text", a.Text, "from", r.RemoteAddr)
	return announced{len(world.Residents())}, nil
}

package admin

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/text/names"
)

// maxReason is in bytes: what the protocol's CLOSE carries.
const maxReason = 255

// Kick names a player by Name or by UID.
type Kick struct {
	Name   string `json:"name,omitempty"`
	UID    uint64 `json:"uid,omitempty"`
	Reason string `json:"reason,omitempty"` // what the player is told
}

func (s *Server) kick(world oversee.World, r *http.Request) (Player, error) {
	var k Kick
	if err := readJSON(r, &k, `{"name": "ana", "reason": "spam"}`); err != nil {
		return Player{}, err
	}
	switch {
	case (k.Name == "") == (k.UID == 0):
		return Player{}, badRequest("give the player's name or their uid, and not both")
	case len(k.Reason) > maxReason || strings.ContainsFunc(k.Reason, unicode.IsControl):
		return Player{}, badRequest("a reason is one line of at most %d bytes", maxReason)
	}
	roster, silent := s.roster(r.Context(), world)
	who, key := fmt.Sprintf("with the uid %d", k.UID), names.Key(k.Name)
	matches := func(p Player) bool { return p.UID == k.UID }
	if k.Name != "" {
		who, matches = fmt.Sprintf("named %q", k.Name), func(p Player) bool { return p.Name != "" && names.Key(p.Name) == key }
	}
	i := slices.IndexFunc(roster, matches)
	if i < 0 && len(silent) > 0 {
		return Player{}, fmt.Errorf("no player %s was found, but the gateway %s does not answer: try again", who, silent[0])
	}
	ended := func(reply reply[bool]) bool { return reply.value }
	if i < 0 || !slices.ContainsFunc(askGateways(r.Context(), s, endPath, s.end, Kick{UID: roster[i].UID, Reason: k.Reason}), ended) {
		return Player{}, &refusal{http.StatusNotFound, "not_online", "no player " + who + " is online; `superserver admin players` lists those who are"}
	}
	s.cfg.Log.Info("an operator kicked a player", "uid", roster[i].UID, "name", roster[i].Name, "reason", k.Reason, "from", r.RemoteAddr)
	return roster[i], nil
}

// end reports whether this process had the session.
func (s *Server) end(_ context.Context, k Kick) (bool, error) {
	return s.cfg.Gateway.End(k.UID, cryptoudp.ReasonKicked, k.Reason), nil
}

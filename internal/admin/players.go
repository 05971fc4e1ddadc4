package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/superserver/superserver/internal/oversee"
)

// Player is one session.
type Player struct {
	UID          uint64  `json:"uid"`
	Name         string  `json:"name"` // empty until it has entered the world
	Zone         string  `json:"zone"`
	Map          string  `json:"map,omitempty"`      // in an instance
	Instance     string  `json:"instance,omitempty"` // its key
	Address      string  `json:"address"`
	Path         string  `json:"path"` // "udp", "tcp", "websocket", or "none" while it has no feed
	Online       float64 `json:"online_seconds"`
	RoundTrip    float64 `json:"round_trip_seconds"`     // 0 until it is measured
	RoundTripAge float64 `json:"round_trip_age_seconds"` // it grows while the player is idle
	Loss         float64 `json:"loss"`
	Gateway      string  `json:"gateway,omitempty"` // in a cluster
}

// Players is a list of sessions, which a limit may have cut short of Total.
type Players struct {
	Total   int      `json:"total"`
	Players []Player `json:"players"`
	Silent  []string `json:"silent_gateways,omitempty"` // whose players are missing
}

// sessions lists this process's own, which know nothing of the world.
func (s *Server) sessions(context.Context, struct{}) ([]Player, error) {
	sessions := s.cfg.Gateway.Players()
	players := make([]Player, len(sessions))
	for i, session := range sessions {
		p := Player{
			UID: session.Character, Path: "udp",
			Online: time.Since(session.Since).Seconds(), RoundTrip: session.RoundTrip.Seconds(), Loss: session.Loss,
		}
		if !session.RoundTripAt.IsZero() {
			p.RoundTripAge = time.Since(session.RoundTripAt).Seconds()
		}
		if session.Address.IsValid() {
			p.Address = session.Address.String()
		}
		if !session.Attached {
			p.Path = "none"
		} else if session.WebSocket {
			p.Path = "websocket"
		} else if session.Tunnelled {
			p.Path = "tcp"
		}
		players[i] = p
	}
	return players, nil
}

// roster lists the sessions of all gateways, and the gateways that did not tell theirs.
func (s *Server) roster(ctx context.Context, world oversee.World) (roster []Player, silent []string) {
	replies := askGateways(ctx, s, sessionsPath, s.sessions, struct{}{})
	roster, residents := []Player{}, world.Residents()
	for _, reply := range replies {
		if reply.err != nil {
			silent = append(silent, reply.gateway)
		}
		for _, p := range reply.value {
			resident := residents[p.UID]
			p.Name, p.Zone, p.Gateway = resident.Name, resident.Zone, reply.gateway
			if resident.Instance != "" {
				p.Map, p.Instance = resident.Map, resident.Instance
			}
			roster = append(roster, p)
		}
	}
	return roster, silent
}

func (s *Server) players(world oversee.World, r *http.Request) (Players, error) {
	query := r.URL.Query()
	find, limit, err := readSearch(query)
	if err != nil {
		return Players{}, err
	}
	roster, silent := s.roster(r.Context(), world)
	keys := map[uint64]string{}
	roster = slices.DeleteFunc(roster, func(p Player) bool {
		keys[p.UID] = strings.ToLower(p.Name)
		places := []string{p.Zone, p.Map, p.Instance, p.Gateway}
		return !strings.Contains(keys[p.UID], find) && !slices.ContainsFunc(places, func(place string) bool { return strings.EqualFold(place, find) })
	})
	var order func(a, b Player) int
	switch query.Get("sort") {
	case "", "name":
		order = func(a, b Player) int { return cmp.Compare(keys[a.UID], keys[b.UID]) }
	case "round_trip":
		order = func(a, b Player) int { return cmp.Compare(b.RoundTrip, a.RoundTrip) }
	case "loss":
		order = func(a, b Player) int { return cmp.Compare(b.Loss, a.Loss) }
	default:
		return Players{}, badRequest("sort must be name, round_trip or loss")
	}
	slices.SortFunc(roster, func(a, b Player) int { return cmp.Or(order(a, b), cmp.Compare(a.UID, b.UID)) })
	return Players{len(roster), firstOf(roster, limit), silent}, nil
}

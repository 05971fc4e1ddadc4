package server

import (
	"context"
	"errors"
	"time"

	"github.com/superserver/superserver/cryptoudp"
	"github.com/superserver/superserver/internal/pause"
)

var (
	errDrained = errors.New("the gateway is drained; `superserver admin resume` opens it again")
	errResumed = errors.New("the gateway was opened again before it was empty")
)

// drain takes no more players, and ends the sessions evenly over a time, so that
// the other gateways do not get them all at once. It returns how many it ended,
// when none is left. If ctx ends first, the rest stay.
func (s *Server) drain(ctx context.Context, over time.Duration) (ended int, err error) {
	s.shut()
	// A second round is for a login that was being admitted as the first began.
	for start := time.Now(); s.gateway.Stats().Sessions > 0; over = 0 {
		players := s.gateway.Players()
		for i, p := range players {
			switch due := start.Add(over / time.Duration(len(players)) * time.Duration(i)); {
			case !pause.For(ctx, time.Until(due)):
				return ended, ctx.Err()
			case !s.drained.Load():
				return ended, errResumed
			case s.gateway.End(p.Character, cryptoudp.ReasonRestart, "moving to another gateway"):
				ended++
			}
		}
		if !pause.For(ctx, time.Millisecond) {
			return ended, ctx.Err()
		}
	}
	return ended, nil
}

func (s *Server) shut() (already bool) { return s.drained.Swap(true) }

func (s *Server) resume() { s.drained.Store(false) }

package handshake

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/superserver/superserver/handshake/internal/request"
	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
)

// managerTimeout is how long a deletion waits to hear whether its character is in the world.
const managerTimeout = 3 * time.Second

// forAccount makes a route by which players manage their accounts. None of these makes a session.
func (s *Server) forAccount(serve func(context.Context, accounts.Credentials, login.AccountRequest) (success, error)) route {
	return func(r *http.Request) (success, error) {
		body, err := request.Account(r.Body)
		if err != nil {
			return success{}, err
		}
		return serve(r.Context(), credentials(body.Request, request.Client(r, s.cfg.TrustedProxies)), body)
	}
}

func (s *Server) listCharacters(ctx context.Context, c accounts.Credentials, _ login.AccountRequest) (success, error) {
	a, choices, err := s.accounts.Characters(ctx, c)
	if err != nil {
		return success{}, err
	}
	list := login.Characters{Name: a.Name, Guest: a.GuestHash != "", Max: s.accounts.MaxCharacters()}
	for _, choice := range choices {
		character := login.Character{UID: choice.ID, Name: choice.Name, Zone: choice.Map}
		if !choice.LastPlayed.IsZero() {
			character.LastPlayed = new(choice.LastPlayed.Truncate(time.Second))
		}
		if summary := json.RawMessage(choice.Summary); json.Valid(summary) {
			character.Summary = summary
		} else if choice.LongSummary {
			s.summaries.write(s.cfg.Log, slog.LevelWarn, "a list of characters left a summary out",
				fmt.Errorf("the %s of uid %d has over %d bytes: have the scripts store less there", store.SummaryKey, choice.ID, store.MaxSummary))
		}
		list.Characters = append(list.Characters, character)
	}
	return success{"characters_listed", http.StatusOK, list}, nil
}

func (s *Server) createCharacter(ctx context.Context, c accounts.Credentials, body login.AccountRequest) (success, error) {
	if body.Character == "" {
		return success{}, request.Missing("character")
	}
	a, err := s.accounts.CreateCharacter(ctx, c, body.Character, body.Options)
	return success{"character_created", http.StatusCreated, login.Named{UID: a.Character, Name: a.CharacterName}}, err
}

func (s *Server) deleteCharacter(ctx context.Context, c accounts.Credentials, body login.AccountRequest) (success, error) {
	if body.Character == "" {
		return success{}, request.Missing("character")
	}
	a, err := s.accounts.DeleteCharacter(ctx, c, body.Character, func(ctx context.Context, character uint64) (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, managerTimeout)
		defer cancel()
		return s.cfg.Wiring.InWorld(ctx, character)
	})
	if err != nil {
		return success{}, err
	}
	s.cfg.Log.Info("a player deleted a character", "account", a.ID, "uid", a.Character)
	return success{"character_deleted", http.StatusOK, login.Named{UID: a.Character, Name: a.CharacterName}}, nil
}

func (s *Server) changePassword(ctx context.Context, c accounts.Credentials, body login.AccountRequest) (success, error) {
	if body.NewPassword == "" {
		return success{}, request.Missing("new_password")
	}
	a, err := s.accounts.ChangePassword(ctx, c, body.NewPassword)
	return success{"password_changed", http.StatusOK, login.Named{Name: a.Name}}, err
}

func (s *Server) deleteAccount(ctx context.Context, c accounts.Credentials, _ login.AccountRequest) (success, error) {
	a, err := s.accounts.DeleteOwn(ctx, c)
	if err != nil {
		return success{}, err
	}
	s.cfg.Log.Info("a player deleted their account", "account", a.ID)
	return success{"account_deleted", http.StatusOK, login.Named{Name: a.Name}}, nil
}

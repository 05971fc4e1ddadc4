package login

import (
	"encoding/json"
	"time"
)

// The routes of an account that exists. Each takes an AccountRequest by POST.
const (
	ListCharactersPath  = "/v1/characters/list"
	CreateCharacterPath = "/v1/characters/create"
	DeleteCharacterPath = "/v1/characters/delete"
	PasswordPath        = "/v1/password"
	DeleteAccountPath   = "/v1/account/delete"
)

// AccountRequest is the credentials, and what the route needs besides.
type AccountRequest struct {
	Request
	Options     json.RawMessage `json:"options,omitempty"` // of a new character
	NewPassword string          `json:"new_password,omitempty"`
}

// Characters is the answer of ListCharactersPath.
type Characters struct {
	Name       string      `json:"name"` // the account's
	Guest      bool        `json:"guest"`
	Max        int         `json:"max_characters"`
	Characters []Character `json:"characters"`
}

// Character is one of an account's characters.
type Character struct {
	UID        uint64          `json:"uid"`
	Name       string          `json:"name"`
	Zone       string          `json:"zone"`
	LastPlayed *time.Time      `json:"last_played"`
	Summary    json.RawMessage `json:"summary"`
}

// Named is the answer of the other routes. It names the character that they changed, or the account if UID is 0.
type Named struct {
	UID  uint64 `json:"uid,omitempty"`
	Name string `json:"name"`
}

package store

import (
	"context"
	"errors"
	"slices"
)

// Deleting a character only adds its id to ss_deleted, which any process can do. The
// manager then erases it; see erasure.go. The id stays there for good, so that posts
// to it are dropped. An account is deleted when all its characters are.

// ErrLastCharacter refuses to leave an account without a character.
var ErrLastCharacter = errors.New("it is the account's last character: make another first, or delete the account")

// What a player whose session ends is told.
const (
	CharacterDeletedText = "the character was deleted"
	accountDeletedText   = "the account was deleted"
)

// DeleteCharacter deletes one of an account's characters, but not its last.
func (s *Store) DeleteCharacter(ctx context.Context, account, character uint64, approve Approve) error {
	return s.holdAccount(ctx, account, approve, func(ctx context.Context, q querier, a Account) error {
		ids, err := characterIDs(ctx, q, account)
		others := slices.DeleteFunc(slices.Clone(ids), func(id uint64) bool { return id == character })
		switch {
		case err != nil:
			return err
		case len(others) == len(ids):
			return ErrNoCharacter
		case len(others) == 0:
			return ErrLastCharacter
		}
		if a.Character == character {
			if _, err := q.ExecContext(ctx, "UPDATE ss_accounts SET last_character = ? WHERE id = ?", others[0], account); err != nil {
				return err
			}
			// A client that was playing it must not return as another.
			logins, err := s.readLogins(ctx, q, a)
			if err != nil {
				return err
			}
			if err := s.setAccountCounter(ctx, q, kickedLogin, account, logins.Newest); err != nil {
				return err
			}
		}
		if err := s.recordDeletion(ctx, q, editedFields{"uids": []uint64{character}}); err != nil {
			return err
		}
		return s.markDeleted(ctx, q, a, character, CharacterDeletedText)
	})
}

// DeleteAccount deletes an account's characters, and returns their ids. It erases the
// credentials at once, so the same identity can begin anew. The names stay taken until the erasure.
func (s *Store) DeleteAccount(ctx context.Context, account uint64, approve Approve) (ids []uint64, err error) {
	err = s.holdAccount(ctx, account, approve, func(ctx context.Context, q querier, a Account) error {
		if ids, err = characterIDs(ctx, q, account); err != nil {
			return err
		}
		slices.Sort(ids)
		_, err := q.ExecContext(ctx, "UPDATE ss_accounts SET password_hash = '', guest_hash = NULL, external_id = NULL WHERE id = ?", account)
		if err == nil {
			err = trimTokens(ctx, q, account, 0)
		}
		if err == nil {
			err = s.recordDeletion(ctx, q, editedFields{"account": account, "uids": ids})
		}
		for i := 0; i < len(ids) && err == nil; i++ {
			err = s.markDeleted(ctx, q, a, ids[i], accountDeletedText)
		}
		return err
	})
	return ids, err
}

func (s *Store) markDeleted(ctx context.Context, q querier, a Account, character uint64, text string) error {
	if _, err := q.ExecContext(ctx, "INSERT INTO ss_deleted (character_id) VALUES (?)", character); err != nil {
		return err
	}
	a.Character = character
	return s.logAccountChange(ctx, q, a, CharacterDeleted, text)
}

// deletedRecipients tells which of some posts' recipients are deleted.
func deletedRecipients(ctx context.Context, q querier, posts []Post) (map[uint64]bool, error) {
	args := make([]any, len(posts))
	for i, p := range posts {
		args[i] = p.To
	}
	ids, err := readRows(ctx, q, "SELECT character_id FROM ss_deleted WHERE character_id IN ("+repeated("?", ",", len(args))+")", args, scanID)
	deleted := make(map[uint64]bool, len(ids))
	for _, id := range ids {
		deleted[id] = true
	}
	return deleted, err
}

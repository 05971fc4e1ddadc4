package store

import (
	"context"
	"encoding/json"
	"time"
)

// An operator's ban, unban, rename or deletion is stored as an Edit without a key,
// whose Was and Value are JSON objects of the fields that changed.

type operatorKey struct{}

// ByOperator marks the changes to accounts that are made under a context as an
// operator's, so that their transactions record them. from says where the request came from.
func ByOperator(ctx context.Context, from string) context.Context {
	return context.WithValue(ctx, operatorKey{}, from)
}

type editedFields map[string]any

func (f editedFields) String() string {
	if f == nil {
		return ""
	}
	text, _ := json.Marshal(f) // it holds only text, numbers and booleans
	return string(text)
}

func banFields(banned bool, reason string) editedFields {
	if reason == "" {
		return editedFields{"banned": banned}
	}
	return editedFields{"banned": banned, "ban_reason": reason}
}

// recordFor stores a record of an operator's change under each of the characters. It is erased with them.
func (s *Store) recordFor(ctx context.Context, q querier, characters []uint64, was, now editedFields) error {
	from, byOperator := ctx.Value(operatorKey{}).(string)
	if !byOperator || was.String() == now.String() {
		return nil
	}
	edits := make([]Edit, len(characters))
	for i, id := range characters {
		edits[i] = Edit{At: time.Now().UnixMilli(), Character: id, Was: was.String(), Value: now.String(), From: from}
	}
	return s.writeEdits(ctx, q, edits)
}

// recordForAccount is recordFor all of an account's characters.
func (s *Store) recordForAccount(ctx context.Context, q querier, account uint64, was, now editedFields) error {
	ids, err := characterIDs(ctx, q, account)
	if err != nil {
		return err
	}
	return s.recordFor(ctx, q, ids, was, now)
}

// recordDeletion belongs to no character, so it outlasts the erasure. It must therefore hold only numbers.
func (s *Store) recordDeletion(ctx context.Context, q querier, was editedFields) error {
	return s.recordFor(ctx, q, []uint64{0}, was, nil)
}

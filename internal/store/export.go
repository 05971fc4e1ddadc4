package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// ExportTimeout leaves room for a hundred characters with all the values that they may have.
const ExportTimeout = 2 * time.Minute

// Export is all that is stored about an account, but for the hashes of its secrets.
// Whatever Erase removes belongs here too.
type Export struct {
	Account struct {
		ID          uint64    `json:"id"`
		Name        string    `json:"name"`
		Role        string    `json:"role"`
		Banned      bool      `json:"banned"`
		BanReason   string    `json:"ban_reason"`
		Created     time.Time `json:"created_at"`
		Identity    string    `json:"identity"`
		Guest       bool      `json:"guest"`
		HasPassword bool      `json:"has_password"`
	} `json:"account"`
	Logins struct {
		Newest uint64 `json:"newest"`
		Kicked uint64 `json:"kicked"`
	} `json:"logins"`
	Tokens     []exportedToken     `json:"tokens"`
	Changes    []exportedChange    `json:"changes"`
	Characters []exportedCharacter `json:"characters"`
}

type exportedToken struct {
	Expires time.Time `json:"expires_at"`
	Revoked bool      `json:"revoked"`
}

type exportedChange struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind"`
	Text string    `json:"text"`
}

type exportedCharacter struct {
	UID        uint64                `json:"uid"`
	Name       string                `json:"name"`
	Deleted    bool                  `json:"deleted"` // and yet to be erased
	LastPlayed *time.Time            `json:"last_played"`
	Location   *exportedLocation     `json:"location"`
	Return     *exportedLocation     `json:"return"`
	Values     map[string]storedJSON `json:"values"`
	Posts      []exportedPost        `json:"posts"`
	Instances  []exportedInstance    `json:"instances"`
	Edits      []exportedEdit        `json:"edits"`
}

// exportedEdit leaves out the caller's address, which is the operator's.
type exportedEdit struct {
	At     time.Time  `json:"at"`
	Key    string     `json:"key"`
	Was    storedJSON `json:"was"`
	Value  storedJSON `json:"value"`
	Reason string     `json:"reason"`
}

type exportedLocation struct {
	Zone   string  `json:"zone"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Z      float64 `json:"z"`
	Facing float64 `json:"facing"`
}

type exportedPost struct {
	Topic string     `json:"topic"`
	Data  storedJSON `json:"data"`
}

type exportedInstance struct {
	Map    string                `json:"map"`
	Kept   bool                  `json:"kept"`
	Values map[string]storedJSON `json:"values"`
}

// storedJSON is a value as scripts stored it. One that was damaged by hand goes out as a string.
type storedJSON string

func (v storedJSON) MarshalJSON() ([]byte, error) {
	switch {
	case v == "":
		return []byte("null"), nil
	case json.Valid([]byte(v)):
		return []byte(v), nil
	}
	return json.Marshal(string(v))
}

// Export returns what was stored about an account at one moment, or ErrNoAccount.
func (s *Store) Export(ctx context.Context, account uint64) (e Export, err error) {
	err = bounded(ctx, ExportTimeout, func(ctx context.Context) error {
		tx, err := s.reads.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		if e, err = s.exportAccount(ctx, tx, account); err == nil {
			e.Characters, err = s.exportCharacters(ctx, tx, account)
		}
		return err
	})
	if err != nil {
		return Export{}, fmt.Errorf("export account %d: %w", account, err)
	}
	return e, nil
}

func (s *Store) exportAccount(ctx context.Context, q querier, account uint64) (e Export, err error) {
	a, err := scanAccount(q.QueryRowContext(ctx, selectAccounts+"WHERE a.id = ?", account))
	if err != nil {
		return e, err
	}
	logins, err := s.readLogins(ctx, q, a)
	if err != nil {
		return e, err
	}
	out := &e.Account
	out.ID, out.Name, out.Role, out.Banned, out.BanReason, out.Created = a.ID, a.Name, a.Role, a.Banned, a.BanReason, a.Created.UTC()
	out.Identity, out.Guest, out.HasPassword = a.ExternalID, a.GuestHash != "", a.PasswordHash != ""
	e.Logins.Newest, e.Logins.Kicked = logins.Newest, logins.Kicked
	e.Tokens, err = exportRows(ctx, q, "SELECT expires_at, token_epoch <> ? FROM ss_tokens WHERE account_id = ? ORDER BY token_epoch, expires_at",
		[]any{a.TokenEpoch, account}, func(t *exportedToken) []any { return []any{milliseconds{&t.Expires}, &t.Revoked} })
	if err != nil {
		return e, err
	}
	e.Changes, err = exportRows(ctx, q, "SELECT h.created_at, h.kind, h.text FROM ss_account_changes h JOIN ss_characters c ON c.id = h.character_id "+
		"WHERE c.account_id = ? ORDER BY h.id", []any{account}, func(c *exportedChange) []any { return []any{milliseconds{&c.At}, &c.Kind, &c.Text} })
	return e, err
}

func (s *Store) exportCharacters(ctx context.Context, q querier, account uint64) ([]exportedCharacter, error) {
	all, err := exportRows(ctx, q, "SELECT c.id, c.name, NOT "+notDeleted+", c.last_played FROM ss_characters c WHERE c.account_id = ? ORDER BY c.id",
		[]any{account}, func(c *exportedCharacter) []any {
			c.LastPlayed = new(time.Time)
			return []any{&c.UID, &c.Name, &c.Deleted, milliseconds{c.LastPlayed}}
		})
	if err != nil {
		return nil, err
	}
	kept, err := s.keptMaps(ctx, q)
	for i := 0; i < len(all) && err == nil; i++ {
		err = s.exportCharacter(ctx, q, &all[i], kept)
	}
	return all, err
}

func (s *Store) exportCharacter(ctx context.Context, q querier, c *exportedCharacter, keptMaps []string) (err error) {
	if c.LastPlayed.IsZero() {
		c.LastPlayed = nil
	}
	if c.Location, err = exportLocation(ctx, q, "ss_characters WHERE id = ?", c.UID); err != nil {
		return err
	}
	if c.Return, err = exportLocation(ctx, q, "ss_returns WHERE character_id = ?", c.UID); err != nil {
		return err
	}
	if c.Values, err = exportValues(ctx, q, "ss_character_values WHERE character_id = ?", c.UID); err != nil {
		return err
	}
	c.Posts, err = exportRows(ctx, q, "SELECT topic, data FROM ss_posts WHERE recipient = ? ORDER BY id", []any{c.UID},
		func(p *exportedPost) []any { return []any{&p.Topic, &p.Data} })
	if err != nil {
		return err
	}
	c.Edits, err = exportRows(ctx, q, "SELECT created_at, name, was, value, reason FROM ss_edits WHERE character_id = ? ORDER BY id", []any{c.UID},
		func(e *exportedEdit) []any { return []any{milliseconds{&e.At}, &e.Key, &e.Was, &e.Value, &e.Reason} })
	if err != nil {
		return err
	}
	c.Instances, err = s.exportInstances(ctx, q, OwnInstanceKey(c.UID), keptMaps)
	return err
}

// exportInstances returns the instances under a key that have values.
func (s *Store) exportInstances(ctx context.Context, q querier, key string, keptMaps []string) ([]exportedInstance, error) {
	found := []exportedInstance{}
	add := func(mapName, zone, kept string) error {
		table, column, owner := zoneValues(zone, kept)
		values, err := exportValues(ctx, q, table+" WHERE "+column+" = ?", s.exact(owner))
		if len(values) > 0 {
			found = append(found, exportedInstance{mapName, kept != "", values})
		}
		return err
	}
	runs, err := exportRows(ctx, q, "SELECT zone, map FROM ss_instances WHERE instance_key = ? ORDER BY serial", []any{s.exact(key)},
		func(run *Instance) []any { return []any{&run.Zone, &run.Map} })
	for i := 0; i < len(keptMaps) && err == nil; i++ {
		err = add(keptMaps[i], "", keptOwner(keptMaps[i], key))
	}
	for i := 0; i < len(runs) && err == nil; i++ {
		err = add(runs[i].Map, runs[i].Zone, "")
	}
	return found, err
}

func exportLocation(ctx context.Context, q querier, from string, character uint64) (*exportedLocation, error) {
	found, err := exportRows(ctx, q, "SELECT zone, x, y, z, facing FROM "+from, []any{character},
		func(at *exportedLocation) []any { return []any{&at.Zone, &at.X, &at.Y, &at.Z, &at.Facing} })
	if err != nil || len(found) == 0 || found[0].Zone == "" {
		return nil, err
	}
	return &found[0], nil
}

func exportValues(ctx context.Context, q querier, from string, owner any) (map[string]storedJSON, error) {
	stored, err := readValues(ctx, q, "SELECT name, value FROM "+from, owner)
	values := make(map[string]storedJSON, len(stored))
	for name, value := range stored {
		values[name] = storedJSON(value)
	}
	return values, err
}

// exportRows is readRows for a row's fields. Its list is never nil, which would go out as null.
func exportRows[T any](ctx context.Context, q querier, query string, args []any, fields func(*T) []any) ([]T, error) {
	all, err := readRows(ctx, q, query, args, func(rows *sql.Rows) (one T, err error) {
		err = rows.Scan(fields(&one)...)
		return one, err
	})
	if all == nil {
		all = []T{}
	}
	return all, err
}

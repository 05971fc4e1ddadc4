package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Errors of an account's characters.
var (
	ErrNoCharacter       = errors.New("the account has no character of that name")
	ErrTooManyCharacters = errors.New("the account has its most characters")
)

// The private values that the login port knows.
const (
	SummaryKey = "$summary"
	OptionsKey = "$options"
)

// MaxSummary is the most bytes of a summary that a list carries.
const MaxSummary = 4 << 10

// Choice is a character as a selection screen shows it.
type Choice struct {
	ID          uint64
	Name        string
	Map         string    // empty if it was never placed
	LastPlayed  time.Time // zero if that is not known
	Summary     string    // JSON; empty if there is none, or it is over MaxSummary
	LongSummary bool
}

// Choices returns an account's characters, oldest first.
func (s *Store) Choices(ctx context.Context, account uint64) ([]Choice, error) {
	length := s.pick("octet_length(v.value)", "LENGTH(v.value)")
	query := "SELECT c.id, c.name, COALESCE(i.map, r.zone, c.zone), c.last_played, COALESCE(" + length + ", 0), " +
		"CASE WHEN " + length + " <= ? THEN v.value ELSE '' END FROM ss_characters c " +
		"LEFT JOIN ss_instances i ON i.zone = c.zone AND i.stage = 0 LEFT JOIN ss_returns r ON r.character_id = c.id " +
		"LEFT JOIN ss_character_values v ON v.character_id = c.id AND v.name = ? WHERE c.account_id = ? AND " + notDeleted + " ORDER BY c.id"
	return readPage(ctx, s, query, []any{MaxSummary, s.exact(SummaryKey), account}, func(rows *sql.Rows) (c Choice, err error) {
		var bytes int
		err = rows.Scan(&c.ID, &c.Name, &c.Map, milliseconds{&c.LastPlayed}, &bytes, &c.Summary)
		c.LongSummary = bytes > MaxSummary
		return c, err
	})
}

// CharacterIDs returns the ids of an account's characters that are not deleted.
func (s *Store) CharacterIDs(ctx context.Context, account uint64) (ids []uint64, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		ids, err = characterIDs(ctx, q, account)
		return err
	})
	return ids, err
}

// characterIDs puts the character that was in the world last first.
func characterIDs(ctx context.Context, q querier, account uint64) ([]uint64, error) {
	const query = "SELECT c.id FROM ss_characters c WHERE c.account_id = ? AND " + notDeleted + " ORDER BY c.last_played DESC, c.id"
	return readRows(ctx, q, query, []any{account}, scanID)
}

// AccountAs returns an account with its character whose name has a key, or ErrNoCharacter.
func (s *Store) AccountAs(ctx context.Context, a Account, key string) (chosen Account, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		chosen, err = chooseCharacter(ctx, q, a, key)
		return err
	})
	if err == nil && chosen.Character == 0 {
		err = ErrNoCharacter
	}
	return chosen, err
}

// chooseCharacter leaves Character 0 if the account has none with that key.
func chooseCharacter(ctx context.Context, q querier, a Account, key string) (Account, error) {
	err := q.QueryRowContext(ctx, "SELECT c.id, c.name"+accountTables+"WHERE a.id = ? AND COALESCE(c.name_key, a.name_key) = ?", a.ID, []byte(key)).
		Scan(&a.Character, &a.CharacterName)
	if errors.Is(err, sql.ErrNoRows) {
		a.Character, a.CharacterName, err = 0, "", nil
	}
	return a, err
}

// NewCharacter is a further character of an account.
type NewCharacter struct {
	Name, NameKey string
	Options       string // JSON, or empty
}

// CreateCharacter returns the new character's id, unless the account has limit characters already.
// A commit can succeed unheard, so repeating the call gives the same id, until that character is played.
func (s *Store) CreateCharacter(ctx context.Context, account uint64, c NewCharacter, limit int, approve Approve) (id uint64, err error) {
	err = s.holdAccount(ctx, account, approve, func(ctx context.Context, q querier, a Account) error {
		if id, err = s.madeAlready(ctx, q, a, c); id != 0 || err != nil {
			return err
		}
		have, err := characterIDs(ctx, q, account)
		if err != nil {
			return err
		}
		if len(have) >= limit {
			return ErrTooManyCharacters
		}
		if err := s.completeAccount(ctx, q, a); err != nil {
			return err
		}
		if id, err = insertCharacter(ctx, q, account, c.Name, c.NameKey); err != nil {
			return err
		}
		if c.Options != "" {
			_, err := q.ExecContext(ctx, "INSERT INTO ss_character_values (character_id, name, value) VALUES (?, ?, ?)", id, s.exact(OptionsKey), s.exact(c.Options))
			if err != nil {
				return err
			}
		}
		return s.checkNameIsOwn(ctx, q, account, c.NameKey)
	})
	return id, nameTaken(err)
}

// madeAlready returns the id of the account's character that is exactly c and has never been loaded, or 0.
func (s *Store) madeAlready(ctx context.Context, q querier, a Account, c NewCharacter) (id uint64, err error) {
	if c.NameKey == a.NameKey {
		return 0, nil // registering made that one
	}
	found := NewCharacter{NameKey: c.NameKey}
	err = q.QueryRowContext(ctx, "SELECT c.id, c.name, COALESCE(v.value, '') FROM ss_characters c "+
		"LEFT JOIN ss_character_values v ON v.character_id = c.id AND v.name = ? WHERE c.account_id = ? AND c.name_key = ? AND c.epoch = 0 AND "+notDeleted,
		s.exact(OptionsKey), a.ID, []byte(c.NameKey)).Scan(&id, &found.Name, &found.Options)
	if errors.Is(err, sql.ErrNoRows) || err == nil && found != c {
		return 0, nil
	}
	return id, err
}

func insertCharacter(ctx context.Context, q querier, account uint64, name, key string) (uint64, error) {
	return insertedID(q.ExecContext(ctx, "INSERT INTO ss_characters (account_id, name, name_key) VALUES (?, ?, ?)", account, name, []byte(key)))
}

// checkNameIsOwn keeps accounts and characters in one namespace. Call it after writing a name.
// Its reads take locks, so if two transactions write the same name to different tables, one of them fails.
func (s *Store) checkNameIsOwn(ctx context.Context, q querier, account uint64, key string) error {
	for _, query := range []string{"SELECT id FROM ss_accounts", "SELECT account_id FROM ss_characters"} {
		owners, err := readRows(ctx, q, query+" WHERE name_key = ?"+s.forUpdate(), []any{[]byte(key)}, scanID)
		if err != nil {
			return err
		}
		if len(owners) > 0 && owners[0] != account {
			return ErrAccountExists
		}
	}
	return nil
}

// keyCharacters is the statement that copies an account's name_key to a character that schema 1 made
// without one. A migration would not do, since a server of schema 1 may go on making characters after it.
func (s *Store) keyCharacters() string {
	return "UPDATE " + s.pick("OR IGNORE", "IGNORE") + " ss_characters SET name_key = " +
		"(SELECT a.name_key FROM ss_accounts a WHERE a.id = ss_characters.account_id) WHERE name_key IS NULL"
}

// completeAccount fills in the columns that may be NULL while an account has one character of its
// own name. Call it before adding a character or changing a name.
func (s *Store) completeAccount(ctx context.Context, q querier, a Account) error {
	if _, err := q.ExecContext(ctx, "UPDATE ss_accounts SET name = ?, last_character = ? WHERE id = ?", a.Name, a.Character, a.ID); err != nil {
		return err
	}
	_, err := q.ExecContext(ctx, s.keyCharacters()+" AND id = ?", a.Character)
	return err
}

// Rename renames the account whose name_key is key, the character whose name_key is key, or both.
// It reports which it renamed.
func (s *Store) Rename(ctx context.Context, key, name, newKey string) (account, character bool, err error) {
	err = s.editAccount(ctx, key, func(ctx context.Context, q querier, a Account) error {
		if err := s.completeAccount(ctx, q, a); err != nil {
			return err
		}
		a, err := chooseCharacter(ctx, q, a, key)
		if err != nil {
			return err
		}
		if account, character = a.NameKey == key, a.Character != 0; !account && !character {
			return ErrNoAccount // another rename came first
		}
		if account {
			if _, err := q.ExecContext(ctx, "UPDATE ss_accounts SET name = ?, name_key = ? WHERE id = ?", name, []byte(newKey), a.ID); err != nil {
				return err
			}
		}
		if character {
			if _, err := q.ExecContext(ctx, "UPDATE ss_characters SET name = ?, name_key = ? WHERE id = ?", name, []byte(newKey), a.Character); err != nil {
				return err
			}
		}
		if err := s.checkNameIsOwn(ctx, q, a.ID, newKey); err != nil {
			return err
		}
		if !character {
			return s.recordForAccount(ctx, q, a.ID, editedFields{"account_name": a.Name}, editedFields{"account_name": name})
		}
		was, now := editedFields{"name": a.CharacterName}, editedFields{"name": name}
		if account {
			was["account_name"], now["account_name"] = a.Name, name
		}
		if err := s.recordFor(ctx, q, []uint64{a.Character}, was, now); err != nil {
			return err
		}
		return s.logAccountChange(ctx, q, a, CharacterRenamed, "")
	})
	return account, character, nameTaken(err)
}

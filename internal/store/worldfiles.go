package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/text/textfile"
)

// maxMigration leaves room for a large table of seed data.
const maxMigration = 32 << 20

// migration is one of a world's SQL files.
type migration struct {
	// name is what is recorded: lower case, without .sql or a variant.
	name, file string
	// native marks a file written for MySQL alone.
	native     bool
	statements []statement
}

// readMigrations returns the files that apply to this database, in order. It
// reads all of them first, so that a malformed one changes nothing.
func (s *Store) readMigrations(folder fs.FS) ([]migration, error) {
	if folder == nil {
		return nil, nil
	}
	entries, err := fs.ReadDir(folder, ".")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the world's migrations: %w", err)
	}
	plain, variants := map[string]migration{}, map[string]migration{}
	for _, entry := range entries {
		name, isSQL := strings.CutSuffix(strings.ToLower(entry.Name()), ".sql")
		name, forSQLite := strings.CutSuffix(name, ".sqlite")
		name, forMySQL := strings.CutSuffix(name, ".mysql")
		if !isSQL || entry.IsDir() || strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".down") ||
			forSQLite && s.mysql || forMySQL && !s.mysql {
			continue
		}
		set := plain
		if forSQLite || forMySQL {
			set = variants
		}
		if other, ok := set[name]; ok {
			return nil, fmt.Errorf("migrations/%s and %s differ only in letter case: rename one", other.file, entry.Name())
		}
		set[name] = migration{name: name, file: entry.Name(), native: forMySQL}
	}
	maps.Copy(plain, variants)
	list := slices.SortedFunc(maps.Values(plain), func(a, b migration) int {
		return cmp.Or(cmp.Compare(padNumbers(a.name), padNumbers(b.name)), cmp.Compare(a.name, b.name))
	})
	for i := range list {
		if err := list[i].read(folder); err != nil {
			return nil, fmt.Errorf("migrations/%s: %w", list[i].file, err)
		}
	}
	return list, nil
}

var (
	digits = regexp.MustCompile(`[0-9]+`)
	// undoSection starts the part of a file that other tools use to roll back.
	undoSection = regexp.MustCompile(`(?im)^[ \t]*--[ \t]*(\+goose[ \t]+|\+migrate[ \t]+|migrate:)down\b`)
)

// padNumbers makes 2_x sort before 10_x.
func padNumbers(name string) string {
	return digits.ReplaceAllStringFunc(name, func(n string) string { return fmt.Sprintf("%032s", n) })
}

func (m *migration) read(folder fs.FS) error {
	f, err := folder.Open(m.file)
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := textfile.Read(f, maxMigration)
	switch {
	case errors.Is(err, textfile.ErrTooLarge):
		return fmt.Errorf("the file is larger than %d MiB: split it", maxMigration>>20)
	case err != nil:
		return err
	case !utf8.Valid(data):
		return errors.New("the file is not UTF-8: save it as UTF-8")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	all, err := splitSQL(undoSection.Split(text+"\n", 2)[0], m.native)
	if err != nil {
		return err
	}
	for _, st := range all {
		switch verb := st.word(0); {
		case oneOf(verb, "BEGIN", "START", "COMMIT", "END"):
			continue // the server makes the transactions
		case oneOf(verb, "ROLLBACK", "SAVEPOINT", "USE", "ATTACH", "LOCK", "UNLOCK", "XA"):
			return fmt.Errorf("line %d: %s cannot be used in a migration: remove it", st.line, verb)
		}
		if err := st.checkNames(); err != nil {
			return fmt.Errorf("line %d: %w", st.line, err)
		}
		m.statements = append(m.statements, st)
	}
	return nil
}

// checksums returns, for each n, a sum of the first n statements that ignores
// their layout and comments.
func (m *migration) checksums() []string {
	h := sha256.New()
	sums := []string{hex.EncodeToString(h.Sum(nil))}
	for _, st := range m.statements {
		for _, t := range st.tokens {
			fmt.Fprintf(h, "%d %d %s", t.kind, len(t.text), t.text)
		}
		fmt.Fprint(h, ";")
		sums = append(sums, hex.EncodeToString(h.Sum(nil)))
	}
	return sums
}

// failure names statement i, counted from 0, as the cause of err.
func (m *migration) failure(i int, err error) error {
	st := m.statements[i]
	return fmt.Errorf("migrations/%s:%d: statement %d (%.60s): %w", m.file, st.line, i+1, oneLine(st.text), flatError{err})
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// flatError is an error on one line; MySQL quotes SQL with its line breaks.
type flatError struct{ error }

func (e flatError) Error() string { return oneLine(e.error.Error()) }
func (e flatError) Unwrap() error { return e.error }

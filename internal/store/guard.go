package store

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/superserver/superserver/internal/text/suggest"
)

// The checks here catch a designer's mistakes. They are no sandbox for hostile
// SQL: whoever writes a world's scripts runs the world.

// checkNames refuses a statement that names one of the server's tables.
func (st statement) checkNames() error {
	own := append(dataTables(), bookkeepingTables()...)
	for _, t := range st.tokens {
		if len(t.text) < 3 || !strings.EqualFold(t.text[:3], "ss_") {
			continue
		}
		// SQLite takes a string for a table's name, too.
		if name := strings.ToLower(t.text); t.kind == tokenWord || t.kind == tokenName || slices.Contains(own, name) {
			return fmt.Errorf("%.64q: names that start with ss_ belong to the server; use the game's own tables, "+
				"with a character's id in a plain BIGINT column", name)
		}
	}
	return nil
}

// verb returns the word that says what a statement does, looking past WITH.
func (st statement) verb() string {
	first := 0
	for st.word(first) == "(" {
		first++
	}
	if st.word(first) != "WITH" {
		return st.word(first)
	}
	depth := 0
	for i := first; i < len(st.tokens); i++ {
		switch word := st.word(i); {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth == 0 && oneOf(word, "SELECT", "VALUES", "INSERT", "REPLACE", "UPDATE", "DELETE"):
			return word
		}
	}
	return "SELECT"
}

func (st statement) readsRows() bool { return oneOf(st.verb(), "SELECT", "VALUES") }

func (st statement) writesRows() bool {
	return oneOf(st.verb(), "INSERT", "REPLACE", "UPDATE", "DELETE")
}

func (st statement) changesTables() bool {
	return oneOf(st.word(0), "CREATE", "ALTER", "DROP") && oneOf(st.word(1), "TABLE", "INDEX", "UNIQUE", "VIEW")
}

// checkSession refuses what depends on, or stays on, a shared connection.
func (st statement) checkSession() error {
	if !st.readsRows() && !st.writesRows() && !st.changesTables() {
		verbs := []string{"SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE"}
		if hint := suggest.Hint(st.verb(), verbs); hint != "" {
			return fmt.Errorf("%.40q is not SQL%s", st.verb(), hint)
		}
		return fmt.Errorf("%.40q is not allowed: scripts share connections, so there are no transactions, settings "+
			"or temporary tables; use one SELECT, INSERT, UPDATE or DELETE", st.text)
	}
	for i, t := range st.tokens {
		name, next := strings.ToUpper(t.text), st.word(i+1)
		switch {
		case t.kind == tokenSign && name == "@":
			return errors.New("@variables are not allowed, because scripts share connections: pass values with ?")
		case next == "(" && oneOf(name, "LAST_INSERT_ID", "LAST_INSERT_ROWID"):
			return fmt.Errorf("%s() is not allowed, because scripts share connections: db.exec returns the new id", name)
		case next == "(" && oneOf(name, "GET_LOCK", "RELEASE_LOCK", "RELEASE_ALL_LOCKS"),
			next == "." && name == "TEMP" && st.changesTables():
			return fmt.Errorf("%s is not allowed, because scripts share connections: keep state in a table", name)
		case next == "(" && name == "LOAD_FILE", st.word(i-1) == "INTO" && oneOf(name, "OUTFILE", "DUMPFILE"):
			return fmt.Errorf("%s is not allowed: scripts have no files", name)
		}
	}
	return nil
}

// parseGameSQL checks a script's statement, and returns its arguments in the
// form that every database reads alike.
func parseGameSQL(text string, args []any) (statement, []any, error) {
	if len(text) > maxGameSQL {
		return statement{}, nil, fmt.Errorf("the statement has %d bytes; the limit is %d: pass data with ?", len(text), maxGameSQL)
	}
	all, err := splitSQL(text, false)
	if err != nil {
		return statement{}, nil, err
	}
	if len(all) != 1 {
		return statement{}, nil, fmt.Errorf("there are %d statements: give exactly one", len(all))
	}
	st := all[0]
	if err := st.checkNames(); err != nil {
		return st, nil, err
	}
	if err := st.checkSession(); err != nil {
		return st, nil, err
	}
	marks := 0
	for i := range st.tokens {
		if st.word(i) == "?" {
			marks++
		}
	}
	if marks != len(args) {
		return st, nil, fmt.Errorf("the statement has %d ? but %d values: give one for each", marks, len(args))
	}
	args, err = bindable(args)
	return st, args, err
}

func bindable(args []any) ([]any, error) {
	if len(args) > maxGameArgs {
		return nil, fmt.Errorf("there are %d values; the limit is %d: split the statement", len(args), maxGameArgs)
	}
	args = slices.Clone(args)
	size := 0
	for i, arg := range args {
		switch v := arg.(type) {
		case nil, bool, int, int64, uint64:
		case string:
			size += len(v)
		case []byte:
			size += len(v)
		case float64:
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, fmt.Errorf("value %d is %v, which no database stores", i+1, v)
			}
			// Lua has only floats, and LIMIT ? or a text column needs 5, not 5.0.
			if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
				args[i] = int64(v)
			}
		default:
			return nil, fmt.Errorf("value %d is a %T: pass nil, a boolean, a number or a string", i+1, arg)
		}
	}
	if size > maxStatement {
		return nil, fmt.Errorf("the values have %d bytes; the limit is %d: split the statement", size, maxStatement)
	}
	return args, nil
}

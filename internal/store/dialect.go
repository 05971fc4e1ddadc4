package store

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// pick returns the text for this database.
func (s *Store) pick(forSQLite, forMySQL string) string {
	if s.mysql {
		return forMySQL
	}
	return forSQLite
}

// forUpdate ends a SELECT that locks its rows. A SQLite transaction holds the
// whole database already.
func (s *Store) forUpdate() string { return s.pick("", " FOR UPDATE") }

// upsert ends an INSERT so that it overwrites columns when key is taken.
func (s *Store) upsert(key string, columns ...string) string {
	sets := make([]string, len(columns))
	for i, c := range columns {
		sets[i] = c + " = " + s.pick("excluded."+c, "VALUES("+c+")")
	}
	return s.pick(" ON CONFLICT ("+key+") DO UPDATE SET ", " ON DUPLICATE KEY UPDATE ") + strings.Join(sets, ", ")
}

// exact is the argument for a column that is TEXT on SQLite and binary on
// MySQL. Columns that are BLOB on SQLite always take a []byte.
func (s *Store) exact(text string) any {
	if s.mysql {
		return []byte(text)
	}
	return text
}

// MySQL's error numbers.
const (
	errDatabaseDenied  = 1044
	errAccessDenied    = 1045
	errNull            = 1048
	errUnknownDatabase = 1049
	errDuplicate       = 1062
	errHostDenied      = 1130
	errTableDenied     = 1142
	errNoTable         = 1146
	errDeadlock        = 1213
	errOutOfRange      = 1264
	errReadOnlyOption  = 1290
	errBadString       = 1366
	errTooLong         = 1406
	errNoParent        = 1452
	errNoPassword      = 1698
	errReadOnlyTx      = 1792
	errReadOnlyMode    = 1836
	errNeedsTLS        = 3159
	errIdledOut        = 4031
)

func isMySQL(err error, numbers ...uint16) bool {
	var e *mysql.MySQLError
	return errors.As(err, &e) && slices.Contains(numbers, e.Number)
}

// isSQLite matches primary and extended result codes.
func isSQLite(err error, codes ...int) bool {
	var e *sqlite.Error
	return errors.As(err, &e) && (slices.Contains(codes, e.Code()) || slices.Contains(codes, e.Code()&0xff))
}

// isDuplicate reports a breach of a unique key.
func isDuplicate(err error) bool {
	return isMySQL(err, errDuplicate) ||
		isSQLite(err, sqlite3.SQLITE_CONSTRAINT_UNIQUE, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY)
}

// isBadData reports data that the database will never take.
func isBadData(err error) bool {
	return isMySQL(err, errNull, errOutOfRange, errBadString, errTooLong, errNoParent) ||
		isSQLite(err, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_MISMATCH)
}

// isReadOnly reports a demoted primary: a new connection may reach the new one.
func isReadOnly(err error) bool {
	return isMySQL(err, errReadOnlyOption, errReadOnlyTx, errReadOnlyMode)
}

func isIdledOut(err error) bool { return isMySQL(err, errIdledOut) }

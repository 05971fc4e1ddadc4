package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"
)

// recheckAfter is how long a pooled connection goes on without asking whether
// its server is still the primary. Asking costs one round trip.
const recheckAfter = 250 * time.Millisecond

// serverWritable is false on a replica, and so on a primary that was demoted.
const serverWritable = "(CONCAT(@@read_only) IN ('0', 'OFF') AND NOT @@innodb_read_only)"

// sessionConnector makes the sessions of a MySQL pool.
type sessionConnector struct {
	cfg *mysql.Config
	// setup runs on each new connection.
	setup []string
	// demoted is told when a session's server, last seen writable at that time, is read-only.
	demoted func(writable time.Time)
}

func (sessionConnector) Driver() driver.Driver { return mysql.MySQLDriver{} }

func (c sessionConnector) Connect(ctx context.Context) (driver.Conn, error) {
	connector, err := mysql.NewConnector(c.cfg)
	if err != nil {
		return nil, err
	}
	// database/sql also connects in the background, with no deadline.
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{mysqlConn: conn.(mysqlConn), opened: time.Now(), demoted: c.demoted}
	for _, statement := range c.setup {
		if _, err := s.ExecContext(ctx, statement, nil); err != nil {
			_ = s.Close()
			return nil, err
		}
	}
	return s, nil
}

// mysqlConn is all that database/sql uses of the driver's connection.
type mysqlConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

// session is a connection that leaves its pool once its server is read-only, so
// that a new one can reach the new primary. Errors alone would not do: reads
// from a demoted primary succeed, with old data.
type session struct {
	mysqlConn
	opened   time.Time
	writable time.Time // when its server last said so
	demoted  func(writable time.Time)
}

// ResetSession is called by the pool before it hands the connection out again.
func (s *session) ResetSession(ctx context.Context) error {
	err := s.mysqlConn.ResetSession(ctx)
	if err != nil || time.Since(s.opened) < recheckAfter || time.Since(s.writable) < recheckAfter {
		return err
	}
	asked, answer := time.Now(), []driver.Value{nil}
	rows, err := s.QueryContext(ctx, "SELECT 1 FROM DUAL WHERE "+serverWritable, nil)
	if err != nil {
		return driver.ErrBadConn
	}
	defer rows.Close()
	switch err := rows.Next(answer); {
	case err == nil:
		s.writable = asked
		return nil
	case errors.Is(err, io.EOF):
		s.demoted(s.writable)
	}
	return driver.ErrBadConn
}

// demotionLog returns the function for sessionConnector.demoted. It logs each demotion once,
// however many sessions find out about it.
func (s *Store) demotionLog() func(writable time.Time) {
	var mu sync.Mutex
	var logged time.Time
	return func(writable time.Time) {
		mu.Lock()
		defer mu.Unlock()
		if logged.IsZero() || writable.After(logged) {
			logged = time.Now()
			s.log.Warn("the database's server is read-only; connecting again, in case there is a new primary", "database", s.String())
		}
	}
}

package store

import (
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	// poolSize and gamePoolSize let several servers fit MySQL's default of
	// 151 connections.
	poolSize     = 16
	gamePoolSize = 4
	// MySQL ends a session that is silent for a lease's length, kept within
	// these bounds. That is what frees the row locks of a frozen server.
	minIdle = 4 * time.Second
	maxIdle = 8 * time.Second
	// minPacket fits a statement of maxStatement bytes with every byte escaped.
	minPacket = 4 << 20

	// unicodeDefaults lets a database's tables hold any text, and compare it as SQLite does.
	unicodeDefaults = " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"

	strictMode = "STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION"
	// portableMode reads a game's SQL as SQLite does: || joins text, and a
	// backslash is an ordinary character.
	portableMode = strictMode + ",PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES"
)

func (s *Store) openMySQL(ctx context.Context, url string, mustExist bool) error {
	cfg, literal, err := s.configureMySQL(url)
	if err != nil {
		return err
	}
	err = s.logIn(ctx, cfg, literal)
	if isMySQL(err, errUnknownDatabase) && !mustExist {
		if err = s.execOnServer(ctx, cfg, "CREATE DATABASE IF NOT EXISTS "+quoteName(cfg.DBName)+unicodeDefaults); err == nil {
			s.log.Info("created the database", "name", cfg.DBName)
			err = s.probe(ctx, cfg)
		}
	}
	if err != nil {
		return s.explain(cfg, err)
	}
	s.openPools(cfg)
	return nil
}

// configureMySQL returns what parseMySQL does, with the driver's options set.
func (s *Store) configureMySQL(url string) (cfg *mysql.Config, literal string, err error) {
	if cfg, literal, err = parseMySQL(url); err != nil {
		return nil, "", err
	}
	s.mysql, s.description, s.demoted = true, describeMySQL(cfg), s.demotionLog()
	cfg.Logger = &mysql.NopLogger{} // what it would print comes back as errors
	cfg.Timeout, cfg.WriteTimeout = s.timeout, s.timeout
	cfg.ClientFoundRows = true   // as SQLite counts
	cfg.InterpolateParams = true // one round trip to a statement
	return cfg, literal, nil
}

func describeMySQL(cfg *mysql.Config) string {
	return fmt.Sprintf("MySQL database %q at %s", cfg.DBName, cfg.Addr)
}

// logIn probes the server. If it refuses the decoded password, cfg gets the literal one.
func (s *Store) logIn(ctx context.Context, cfg *mysql.Config, literal string) error {
	err := s.probe(ctx, cfg)
	if isMySQL(err, errAccessDenied) && literal != cfg.Passwd {
		cfg.Passwd = literal
		err = s.probe(ctx, cfg)
	}
	return err
}

func (s *Store) openPools(cfg *mysql.Config) {
	s.slow = s.mysqlPool(cfg, 0)
	s.slow.SetMaxIdleConns(0)
	// The driver drains unread rows without watching the context.
	cfg.ReadTimeout = 4 * s.timeout
	s.db = s.mysqlPool(cfg, poolSize)
	s.reads = s.mysqlPool(cfg, poolSize/2)
	s.renewals = s.mysqlPool(cfg, 1)
	cfg.InterpolateParams = false // a script's arguments never become SQL text
	s.game = s.mysqlPool(cfg, gamePoolSize, fmt.Sprintf("SET sql_mode = '%s', sql_select_limit = %d", portableMode, maxGameRows+1))
}

// mysqlPool opens a pool whose sessions behave alike whatever the server's defaults.
func (s *Store) mysqlPool(cfg *mysql.Config, size int, setup ...string) *sql.DB {
	idle := min(max(s.lease, minIdle), maxIdle)
	db := sql.OpenDB(sessionConnector{cfg.Clone(), append([]string{
		// Without gap locks, zones that write different rows never deadlock.
		"SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
		// These guards for people at a prompt would refuse our statements, or cut their results short.
		"SET sql_safe_updates = 0, sql_big_selects = 1, sql_select_limit = 18446744073709551615",
		fmt.Sprintf("SET NAMES utf8mb4, autocommit = 1, completion_type = 0, time_zone = '+00:00', "+
			"sql_mode = '"+strictMode+"', "+
			"wait_timeout = %[1]d, net_read_timeout = %[1]d, net_write_timeout = %[1]d, innodb_lock_wait_timeout = %d",
			idle/time.Second, s.timeout/time.Second+1),
	}, setup...), s.demoted})
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	db.SetConnMaxIdleTime(idle / 2)
	return db
}

var errSmallPacket = errors.New("max_allowed_packet is below 4 MiB")

// probe connects once and looks over the server's settings.
func (s *Store) probe(ctx context.Context, cfg *mysql.Config) error {
	db := s.mysqlPool(cfg, 1)
	defer db.Close()
	settings := map[string]string{}
	err := bounded(ctx, s.timeout, func(ctx context.Context) error {
		return eachRow(ctx, db, "SHOW GLOBAL VARIABLES WHERE Variable_name IN "+
			"('innodb_flush_log_at_trx_commit', 'log_bin', 'sync_binlog', 'max_allowed_packet')", nil,
			func(rows *sql.Rows) error {
				var name, value string
				err := rows.Scan(&name, &value)
				settings[name] = value
				return err
			})
	})
	if err != nil {
		return err
	}
	if n, err := strconv.Atoi(settings["max_allowed_packet"]); err == nil && n < minPacket {
		return errSmallPacket
	}
	if v := settings["innodb_flush_log_at_trx_commit"]; v == "0" || v == "2" {
		s.log.Warn("a crash of the database can lose confirmed events: set innodb_flush_log_at_trx_commit=1", "now", v)
	}
	if v := settings["sync_binlog"]; settings["log_bin"] == "ON" && v != "1" {
		s.log.Warn("a power cut at the database can lose confirmed events: set sync_binlog=1", "now", v)
	}
	return nil
}

// onServer runs fn on connections that have chosen no database.
func (s *Store) onServer(ctx context.Context, cfg *mysql.Config, fn work) error {
	server := cfg.Clone()
	server.DBName = ""
	db := s.mysqlPool(server, 1)
	defer db.Close()
	return bounded(ctx, s.timeout, func(ctx context.Context) error { return fn(ctx, db) })
}

func (s *Store) execOnServer(ctx context.Context, cfg *mysql.Config, statement string) error {
	return s.onServer(ctx, cfg, func(ctx context.Context, q querier) error {
		_, err := q.ExecContext(ctx, statement)
		return err
	})
}

// quoteName quotes a table or column for either database.
func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// explain turns a failure to connect into advice.
func (s *Store) explain(cfg *mysql.Config, err error) error {
	var badCertificate *tls.CertificateVerificationError
	var fromServer *mysql.MySQLError
	advice := "check that the server is running and that the URL has its address"
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case isMySQL(err, errAccessDenied, errNoPassword, errHostDenied):
		advice = "check the user and password in the URL, and that the user may connect from this host"
	case isMySQL(err, errDatabaseDenied, errUnknownDatabase):
		advice = fmt.Sprintf("have an administrator run CREATE DATABASE %[1]s and GRANT ALL ON %[1]s.* to this user", quoteName(cfg.DBName))
	case isMySQL(err, errNeedsTLS):
		advice = "add ?tls=true to the URL"
	case errors.Is(err, mysql.ErrNoTLS):
		advice = "turn on TLS at the server, or take tls and ca out of the URL"
	case errors.As(err, &badCertificate):
		advice = "give the server's CA with ?ca=FILE, and use a host name that is in its certificate"
	case errors.Is(err, errSmallPacket):
		advice = "set max_allowed_packet=16M at the server"
	case errors.As(err, &fromServer):
		advice = "check the URL and the server's log"
	}
	return fmt.Errorf("cannot use %s: %w; %s", s, err, advice)
}

-- +goose Up

CREATE TABLE IF NOT EXISTS ss_shared_values (
    object TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (object, name)
) STRICT;

CREATE TABLE IF NOT EXISTS ss_claims (
    object TEXT NOT NULL PRIMARY KEY,
    epoch  INTEGER NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS ss_jobs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL,
    args     TEXT NOT NULL,
    cron     TEXT NOT NULL DEFAULT '',
    due      INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    error    TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE INDEX IF NOT EXISTS ss_jobs_due ON ss_jobs (due, id, name);
CREATE INDEX IF NOT EXISTS ss_jobs_cron ON ss_jobs (cron);

CREATE TABLE IF NOT EXISTS ss_instances (
    zone         TEXT NOT NULL PRIMARY KEY,
    serial       INTEGER NOT NULL,
    map          TEXT NOT NULL,
    instance_key TEXT NOT NULL,
    stage        INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE IF NOT EXISTS ss_kept_values (
    instance TEXT NOT NULL,
    name     TEXT NOT NULL,
    value    TEXT NOT NULL,
    PRIMARY KEY (instance, name)
) STRICT;

CREATE TABLE IF NOT EXISTS ss_returns (
    character_id INTEGER NOT NULL PRIMARY KEY,
    zone         TEXT NOT NULL,
    x            REAL NOT NULL,
    y            REAL NOT NULL,
    z            REAL NOT NULL,
    facing       REAL NOT NULL
) STRICT;

INSERT OR IGNORE INTO ss_counters (name, value) VALUES ('start', 0);

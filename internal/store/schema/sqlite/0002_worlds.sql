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

CREATE TABLE IF NOT EXISTS ss_receipts (
    job         TEXT NOT NULL,
    request_key TEXT NOT NULL,
    digest      TEXT NOT NULL,
    answer      TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (job, request_key)
) STRICT;

CREATE INDEX IF NOT EXISTS ss_receipts_age ON ss_receipts (created_at);

CREATE TABLE IF NOT EXISTS ss_edits (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    created_at   INTEGER NOT NULL,
    character_id INTEGER NOT NULL,
    object       TEXT NOT NULL,
    name         TEXT NOT NULL,
    was          TEXT NOT NULL,
    value        TEXT NOT NULL,
    reason       TEXT NOT NULL,
    caller       TEXT NOT NULL
) STRICT;

CREATE INDEX IF NOT EXISTS ss_edits_owner ON ss_edits (character_id, object, id);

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

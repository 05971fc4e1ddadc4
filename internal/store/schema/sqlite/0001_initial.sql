-- +goose Up

CREATE TABLE IF NOT EXISTS ss_accounts (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name_key      BLOB NOT NULL UNIQUE,
    password_hash TEXT NOT NULL DEFAULT '',
    external_id   BLOB UNIQUE,
    role          TEXT NOT NULL DEFAULT 'player',
    banned        INTEGER NOT NULL DEFAULT 0,
    ban_reason    TEXT NOT NULL DEFAULT '',
    token_epoch   INTEGER NOT NULL DEFAULT 0,
    last_change   INTEGER NOT NULL DEFAULT 0,
    created_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS ss_characters (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL UNIQUE REFERENCES ss_accounts (id),
    name       TEXT NOT NULL,
    epoch      INTEGER NOT NULL DEFAULT 0,
    zone       TEXT NOT NULL DEFAULT '',
    x          REAL NOT NULL DEFAULT 0,
    y          REAL NOT NULL DEFAULT 0,
    z          REAL NOT NULL DEFAULT 0,
    facing     REAL NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE IF NOT EXISTS ss_tokens (
    hash        BLOB NOT NULL PRIMARY KEY,
    account_id  INTEGER NOT NULL REFERENCES ss_accounts (id),
    token_epoch INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;

CREATE INDEX IF NOT EXISTS ss_tokens_account ON ss_tokens (account_id);
CREATE INDEX IF NOT EXISTS ss_tokens_expiry ON ss_tokens (expires_at);

CREATE TABLE IF NOT EXISTS ss_account_changes (
    id           INTEGER PRIMARY KEY,
    character_id INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    text         TEXT NOT NULL DEFAULT '',
    created_at   INTEGER NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS ss_character_values (
    character_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    value        TEXT NOT NULL,
    PRIMARY KEY (character_id, name)
) STRICT;

CREATE TABLE IF NOT EXISTS ss_zones (
    name          TEXT NOT NULL PRIMARY KEY,
    epoch         INTEGER NOT NULL,
    commit_number INTEGER NOT NULL DEFAULT 0,
    commit_epoch  INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE IF NOT EXISTS ss_zone_values (
    zone  TEXT NOT NULL,
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (zone, name)
) STRICT;

CREATE TABLE IF NOT EXISTS ss_posts (
    id        INTEGER PRIMARY KEY,
    recipient INTEGER NOT NULL,
    topic     TEXT NOT NULL,
    data      TEXT NOT NULL,
    relays    INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX IF NOT EXISTS ss_posts_recipient ON ss_posts (recipient, id);

CREATE TABLE IF NOT EXISTS ss_counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;

INSERT OR IGNORE INTO ss_counters (name, value) VALUES ('post', 0);

CREATE TABLE IF NOT EXISTS ss_lease (
    id          INTEGER PRIMARY KEY,
    holder      TEXT NOT NULL DEFAULT '',
    host        TEXT NOT NULL DEFAULT '',
    pid         INTEGER NOT NULL DEFAULT 0,
    length_ms   INTEGER NOT NULL DEFAULT 0,
    renewals    INTEGER NOT NULL DEFAULT 0,
    server_boot INTEGER NOT NULL DEFAULT 0
) STRICT;

INSERT OR IGNORE INTO ss_lease (id) VALUES (1);

CREATE TABLE IF NOT EXISTS ss_world_migrations (
    name       TEXT NOT NULL PRIMARY KEY,
    checksum   TEXT NOT NULL,
    statements INTEGER NOT NULL,
    in_doubt   INTEGER NOT NULL,
    finished   INTEGER NOT NULL
) STRICT;

-- +goose Up

-- SQLite can drop a unique key only by building the table anew. Each NATURAL LEFT JOIN
-- supplies the new columns as NULL, unless the table has them from an earlier run.

CREATE TABLE ss_new_accounts (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    name_key       BLOB NOT NULL UNIQUE,
    password_hash  TEXT NOT NULL DEFAULT '',
    external_id    BLOB UNIQUE,
    role           TEXT NOT NULL DEFAULT 'player',
    banned         INTEGER NOT NULL DEFAULT 0,
    ban_reason     TEXT NOT NULL DEFAULT '',
    token_epoch    INTEGER NOT NULL DEFAULT 0,
    last_change    INTEGER NOT NULL DEFAULT 0,
    created_at     INTEGER NOT NULL,
    name           TEXT,
    guest_hash     BLOB UNIQUE,
    last_character INTEGER
) STRICT;

INSERT INTO sqlite_sequence (name, seq) SELECT 'ss_new_accounts', seq FROM sqlite_sequence WHERE name = 'ss_accounts';

INSERT INTO ss_new_accounts
SELECT id, name_key, password_hash, external_id, role, banned, ban_reason, token_epoch, last_change, created_at, name, guest_hash, last_character
FROM ss_accounts NATURAL LEFT JOIN (SELECT NULL AS name, NULL AS guest_hash, NULL AS last_character);

DROP TABLE ss_accounts;
ALTER TABLE ss_new_accounts RENAME TO ss_accounts;

CREATE TABLE ss_new_characters (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id  INTEGER NOT NULL REFERENCES ss_accounts (id),
    name        TEXT NOT NULL,
    epoch       INTEGER NOT NULL DEFAULT 0,
    zone        TEXT NOT NULL DEFAULT '',
    x           REAL NOT NULL DEFAULT 0,
    y           REAL NOT NULL DEFAULT 0,
    z           REAL NOT NULL DEFAULT 0,
    facing      REAL NOT NULL DEFAULT 0,
    name_key    BLOB UNIQUE,
    last_played INTEGER
) STRICT;

INSERT INTO sqlite_sequence (name, seq) SELECT 'ss_new_characters', seq FROM sqlite_sequence WHERE name = 'ss_characters';

INSERT INTO ss_new_characters
SELECT id, account_id, name, epoch, zone, x, y, z, facing, name_key, last_played
FROM ss_characters NATURAL LEFT JOIN (SELECT NULL AS name_key, NULL AS last_played);

DROP TABLE ss_characters;
ALTER TABLE ss_new_characters RENAME TO ss_characters;

CREATE INDEX ss_characters_account ON ss_characters (account_id);

CREATE TABLE IF NOT EXISTS ss_deleted (
    character_id INTEGER NOT NULL PRIMARY KEY,
    job_id       INTEGER NOT NULL DEFAULT 0,
    erased       INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX IF NOT EXISTS ss_deleted_pending ON ss_deleted (erased, character_id);

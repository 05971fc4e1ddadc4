BEGIN TRANSACTION;
CREATE TABLE notes (n INT, note VARCHAR(40));
INSERT INTO "notes" VALUES(1,'kept');
CREATE TABLE ss_account_changes (
    id           INTEGER PRIMARY KEY,
    character_id INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    text         TEXT NOT NULL DEFAULT '',
    created_at   INTEGER NOT NULL
) STRICT;
INSERT INTO "ss_account_changes" VALUES(1,2,'banned','cheating',1798175440391);
CREATE TABLE ss_accounts (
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
INSERT INTO "ss_accounts" VALUES(1,X'C3A16E61','a hash',NULL,'admin',0,'',0,0,1798175440382);
INSERT INTO "ss_accounts" VALUES(2,X'626F62','',X'737465616D3A37','player',1,'cheating',1,1,1798175440384);
CREATE TABLE ss_character_values (
    character_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    value        TEXT NOT NULL,
    PRIMARY KEY (character_id, name)
) STRICT;
INSERT INTO "ss_character_values" VALUES(1,'gold','9007199254740992');
INSERT INTO "ss_character_values" VALUES(1,'Gold','1');
INSERT INTO "ss_character_values" VALUES(1,'bag','{"items":["🗡","it''s"]}');
CREATE TABLE ss_characters (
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
INSERT INTO "ss_characters" VALUES(1,1,'Ána',1,'town',12.5,8.1,0.0,1.5);
INSERT INTO "ss_characters" VALUES(2,2,'Bob',0,'',0.0,0.0,0.0,0.0);
CREATE TABLE ss_counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;
INSERT INTO "ss_counters" VALUES('post',2);
INSERT INTO "ss_counters" VALUES('account_changes',1);
CREATE TABLE ss_lease (
    id          INTEGER PRIMARY KEY,
    holder      TEXT NOT NULL DEFAULT '',
    host        TEXT NOT NULL DEFAULT '',
    pid         INTEGER NOT NULL DEFAULT 0,
    length_ms   INTEGER NOT NULL DEFAULT 0,
    renewals    INTEGER NOT NULL DEFAULT 0,
    server_boot INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "ss_lease" VALUES(1,'','game1',4242,400,0,0);
CREATE TABLE ss_posts (
    id        INTEGER PRIMARY KEY,
    recipient INTEGER NOT NULL,
    topic     TEXT NOT NULL,
    data      TEXT NOT NULL,
    relays    INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "ss_posts" VALUES(1,1,'gift','{"gold":5}',2);
CREATE TABLE ss_schema (id INTEGER PRIMARY KEY, version_id BIGINT NOT NULL UNIQUE, is_applied BOOLEAN NOT NULL, tstamp DATETIME DEFAULT CURRENT_TIMESTAMP);
INSERT INTO "ss_schema" VALUES(1,0,1,'2026-12-25 05:10:40');
INSERT INTO "ss_schema" VALUES(2,1,1,'2026-12-25 05:10:40');
CREATE TABLE ss_tokens (
    hash        BLOB NOT NULL PRIMARY KEY,
    account_id  INTEGER NOT NULL REFERENCES ss_accounts (id),
    token_epoch INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
INSERT INTO "ss_tokens" VALUES(X'01FF000000000000000000000000000000000000000000000000000000000000',1,0,1798179040393);
CREATE TABLE ss_world_migrations (
    name       TEXT NOT NULL PRIMARY KEY,
    checksum   TEXT NOT NULL,
    statements INTEGER NOT NULL,
    in_doubt   INTEGER NOT NULL,
    finished   INTEGER NOT NULL
) STRICT;
INSERT INTO "ss_world_migrations" VALUES('001_notes','b55da81320394e398458970c1d183b03d0fef326377d02fa5487e6b820841046',2,0,1);
CREATE TABLE ss_zone_values (
    zone  TEXT NOT NULL,
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (zone, name)
) STRICT;
INSERT INTO "ss_zone_values" VALUES('town','weather','"rain"');
CREATE TABLE ss_zones (
    name          TEXT NOT NULL PRIMARY KEY,
    epoch         INTEGER NOT NULL,
    commit_number INTEGER NOT NULL DEFAULT 0,
    commit_epoch  INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "ss_zones" VALUES('town',1,2,1);
CREATE INDEX ss_tokens_account ON ss_tokens (account_id);
CREATE INDEX ss_tokens_expiry ON ss_tokens (expires_at);
CREATE INDEX ss_posts_recipient ON ss_posts (recipient, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('ss_accounts',2);
INSERT INTO "sqlite_sequence" VALUES('ss_characters',2);
COMMIT;

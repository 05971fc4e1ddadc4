BEGIN TRANSACTION;
CREATE TABLE notes (n INT, note VARCHAR(40));
CREATE TABLE ss_account_changes (
    id           INTEGER PRIMARY KEY,
    character_id INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    text         TEXT NOT NULL DEFAULT '',
    created_at   INTEGER NOT NULL
) STRICT;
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
CREATE TABLE ss_character_values (
    character_id INTEGER NOT NULL,
    name         TEXT NOT NULL,
    value        TEXT NOT NULL,
    PRIMARY KEY (character_id, name)
) STRICT;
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
CREATE TABLE ss_claims (
    object TEXT NOT NULL PRIMARY KEY,
    epoch  INTEGER NOT NULL
) STRICT;
CREATE TABLE ss_counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT;
CREATE TABLE ss_edits (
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
CREATE TABLE ss_instances (
    zone         TEXT NOT NULL PRIMARY KEY,
    serial       INTEGER NOT NULL,
    map          TEXT NOT NULL,
    instance_key TEXT NOT NULL,
    stage        INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE ss_jobs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL,
    args     TEXT NOT NULL,
    cron     TEXT NOT NULL DEFAULT '',
    due      INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    error    TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE TABLE ss_kept_values (
    instance TEXT NOT NULL,
    name     TEXT NOT NULL,
    value    TEXT NOT NULL,
    PRIMARY KEY (instance, name)
) STRICT;
CREATE TABLE ss_lease (
    id          INTEGER PRIMARY KEY,
    holder      TEXT NOT NULL DEFAULT '',
    host        TEXT NOT NULL DEFAULT '',
    pid         INTEGER NOT NULL DEFAULT 0,
    length_ms   INTEGER NOT NULL DEFAULT 0,
    renewals    INTEGER NOT NULL DEFAULT 0,
    server_boot INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE ss_posts (
    id        INTEGER PRIMARY KEY,
    recipient INTEGER NOT NULL,
    topic     TEXT NOT NULL,
    data      TEXT NOT NULL,
    relays    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE ss_receipts (
    job         TEXT NOT NULL,
    request_key TEXT NOT NULL,
    digest      TEXT NOT NULL,
    answer      TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (job, request_key)
) STRICT;
CREATE TABLE ss_returns (
    character_id INTEGER NOT NULL PRIMARY KEY,
    zone         TEXT NOT NULL,
    x            REAL NOT NULL,
    y            REAL NOT NULL,
    z            REAL NOT NULL,
    facing       REAL NOT NULL
) STRICT;
CREATE TABLE ss_schema (id INTEGER PRIMARY KEY, version_id BIGINT NOT NULL UNIQUE, is_applied BOOLEAN NOT NULL, tstamp DATETIME DEFAULT CURRENT_TIMESTAMP);
CREATE TABLE ss_shared_values (
    object TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (object, name)
) STRICT;
CREATE TABLE ss_tokens (
    hash        BLOB NOT NULL PRIMARY KEY,
    account_id  INTEGER NOT NULL REFERENCES ss_accounts (id),
    token_epoch INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL
) STRICT;
CREATE TABLE ss_world_migrations (
    name       TEXT NOT NULL PRIMARY KEY,
    checksum   TEXT NOT NULL,
    statements INTEGER NOT NULL,
    in_doubt   INTEGER NOT NULL,
    finished   INTEGER NOT NULL
) STRICT;
CREATE TABLE ss_zone_values (
    zone  TEXT NOT NULL,
    name  TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (zone, name)
) STRICT;
CREATE TABLE ss_zones (
    name          TEXT NOT NULL PRIMARY KEY,
    epoch         INTEGER NOT NULL,
    commit_number INTEGER NOT NULL DEFAULT 0,
    commit_epoch  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX ss_edits_owner ON ss_edits (character_id, object, id);
CREATE INDEX ss_jobs_cron ON ss_jobs (cron);
CREATE INDEX ss_jobs_due ON ss_jobs (due, id, name);
CREATE INDEX ss_posts_recipient ON ss_posts (recipient, id);
CREATE INDEX ss_receipts_age ON ss_receipts (created_at);
CREATE INDEX ss_tokens_account ON ss_tokens (account_id);
CREATE INDEX ss_tokens_expiry ON ss_tokens (expires_at);
INSERT INTO notes VALUES(1,'kept');
INSERT INTO ss_account_changes VALUES(1,2,'banned','cheating',1798175440391);
INSERT INTO ss_accounts VALUES(1,X'C3A16E61','a hash',NULL,'admin',0,'',0,0,1798175440382);
INSERT INTO ss_accounts VALUES(2,X'626F62','',X'737465616D3A37','player',1,'cheating',1,1,1798175440384);
INSERT INTO ss_character_values VALUES(1,'gold','9007199254740992');
INSERT INTO ss_character_values VALUES(1,'Gold','1');
INSERT INTO ss_character_values VALUES(1,'bag','{"items":["🗡","it''s"]}');
INSERT INTO ss_characters VALUES(1,1,'Ána',1,'town',12.5,8.1,0.0,1.5);
INSERT INTO ss_characters VALUES(2,2,'Bob',1,'crypt#1.2',1.0,2.0,0.0,0.0);
INSERT INTO ss_claims VALUES('guild:🐉',1099511627777);
INSERT INTO ss_counters VALUES('post',2);
INSERT INTO ss_counters VALUES('account_changes',1);
INSERT INTO ss_counters VALUES('start',1);
INSERT INTO ss_edits VALUES(1,1000000000000,0,'guild:🐉','gold','4','5','it''s owed','127.0.0.1:1');
INSERT INTO ss_instances VALUES('crypt#1.2',1099511627778,'crypt','party:🐉',1);
INSERT INTO ss_instances VALUES('house#1.3',1099511627779,'house','uid:2',0);
INSERT INTO ss_jobs VALUES(1,'expire','{"lot":"🗡"}','',2,3,'boom');
INSERT INTO ss_jobs VALUES(2,'reset','','0 4 * * * Europe/Berlin',1893553200000,0,'');
INSERT INTO ss_kept_values VALUES('house/uid:2','chair','"oak"');
INSERT INTO ss_lease VALUES(1,'','game1',4242,400,0,0);
INSERT INTO ss_posts VALUES(1,1,'gift','{"gold":5}',2);
INSERT INTO ss_receipts VALUES('grant','order-1','a digest','{"ok":true,"reply":"🗡"}',1000000000000);
INSERT INTO ss_returns VALUES(2,'field',0.1,8.5,1.0,90.0);
INSERT INTO ss_schema VALUES(1,0,1,'2026-12-25 05:10:40');
INSERT INTO ss_schema VALUES(2,1,1,'2026-12-25 05:10:40');
INSERT INTO ss_schema VALUES(3,2,1,'2026-12-31 00:55:25');
INSERT INTO ss_shared_values VALUES('guild:🐉','gold','5');
INSERT INTO ss_shared_values VALUES('guild:🐉','Gold','"it''s"');
INSERT INTO ss_tokens VALUES(X'01FF000000000000000000000000000000000000000000000000000000000000',1,0,1798179040393);
INSERT INTO ss_world_migrations VALUES('001_notes','b55da81320394e398458970c1d183b03d0fef326377d02fa5487e6b820841046',2,0,1);
INSERT INTO ss_zone_values VALUES('town','weather','"rain"');
INSERT INTO ss_zone_values VALUES('crypt#1.2','slain','true');
INSERT INTO ss_zones VALUES('town',1,2,1);
INSERT INTO ss_zones VALUES('field',1,2,1);
INSERT INTO ss_zones VALUES('crypt#1.2',1,1,1);
INSERT INTO ss_zones VALUES('house#1.3',1,1,1);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('ss_accounts',2);
INSERT INTO sqlite_sequence VALUES('ss_characters',2);
INSERT INTO sqlite_sequence VALUES('ss_jobs',3);
INSERT INTO sqlite_sequence VALUES('ss_edits',1);
COMMIT;

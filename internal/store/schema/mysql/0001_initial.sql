-- +goose NO TRANSACTION
-- +goose Up

CREATE TABLE IF NOT EXISTS ss_accounts (
    id            BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name_key      VARBINARY(255) NOT NULL UNIQUE,
    password_hash VARCHAR(255) NOT NULL DEFAULT '',
    external_id   VARBINARY(255) NULL UNIQUE,
    role          VARCHAR(64) NOT NULL DEFAULT 'player',
    banned        TINYINT NOT NULL DEFAULT 0,
    ban_reason    VARCHAR(1024) NOT NULL DEFAULT '',
    token_epoch   BIGINT NOT NULL DEFAULT 0,
    last_change   BIGINT NOT NULL DEFAULT 0,
    created_at    BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS ss_characters (
    id         BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    account_id BIGINT NOT NULL UNIQUE,
    name       VARCHAR(255) NOT NULL,
    epoch      BIGINT NOT NULL DEFAULT 0,
    zone       VARBINARY(64) NOT NULL DEFAULT '',
    x          DOUBLE NOT NULL DEFAULT 0,
    y          DOUBLE NOT NULL DEFAULT 0,
    z          DOUBLE NOT NULL DEFAULT 0,
    facing     DOUBLE NOT NULL DEFAULT 0,
    FOREIGN KEY (account_id) REFERENCES ss_accounts (id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS ss_tokens (
    hash        VARBINARY(32) NOT NULL PRIMARY KEY,
    account_id  BIGINT NOT NULL,
    token_epoch BIGINT NOT NULL,
    expires_at  BIGINT NOT NULL,
    INDEX ss_tokens_account (account_id),
    INDEX ss_tokens_expiry (expires_at),
    FOREIGN KEY (account_id) REFERENCES ss_accounts (id)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ss_account_changes (
    id           BIGINT NOT NULL PRIMARY KEY,
    character_id BIGINT NOT NULL,
    kind         VARCHAR(32) NOT NULL,
    text         VARCHAR(1024) NOT NULL DEFAULT '',
    created_at   BIGINT NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS ss_character_values (
    character_id BIGINT NOT NULL,
    name         VARBINARY(128) NOT NULL,
    value        MEDIUMBLOB NOT NULL,
    PRIMARY KEY (character_id, name)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_zones (
    name          VARBINARY(64) NOT NULL PRIMARY KEY,
    epoch         BIGINT NOT NULL,
    commit_number BIGINT NOT NULL DEFAULT 0,
    commit_epoch  BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ss_zone_values (
    zone  VARBINARY(64) NOT NULL,
    name  VARBINARY(128) NOT NULL,
    value MEDIUMBLOB NOT NULL,
    PRIMARY KEY (zone, name)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_posts (
    id        BIGINT NOT NULL PRIMARY KEY,
    recipient BIGINT NOT NULL,
    topic     VARBINARY(128) NOT NULL,
    data      MEDIUMBLOB NOT NULL,
    relays    INT NOT NULL DEFAULT 0,
    INDEX ss_posts_recipient (recipient, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_counters (
    name  VARBINARY(32) NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
) ENGINE = InnoDB;

INSERT IGNORE INTO ss_counters (name, value) VALUES ('post', 0);

CREATE TABLE IF NOT EXISTS ss_lease (
    id          INT NOT NULL PRIMARY KEY,
    holder      VARBINARY(32) NOT NULL DEFAULT '',
    host        VARBINARY(255) NOT NULL DEFAULT '',
    pid         BIGINT NOT NULL DEFAULT 0,
    length_ms   BIGINT NOT NULL DEFAULT 0,
    renewals    BIGINT NOT NULL DEFAULT 0,
    server_boot BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

INSERT IGNORE INTO ss_lease (id) VALUES (1);

CREATE TABLE IF NOT EXISTS ss_world_migrations (
    name       VARBINARY(255) NOT NULL PRIMARY KEY,
    checksum   VARBINARY(64) NOT NULL,
    statements INT NOT NULL,
    in_doubt   TINYINT NOT NULL,
    finished   TINYINT NOT NULL
) ENGINE = InnoDB;

-- +goose NO TRANSACTION
-- +goose Up

CREATE TABLE IF NOT EXISTS ss_shared_values (
    object VARBINARY(128) NOT NULL,
    name   VARBINARY(128) NOT NULL,
    value  MEDIUMBLOB NOT NULL,
    PRIMARY KEY (object, name)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_claims (
    object VARBINARY(128) NOT NULL PRIMARY KEY,
    epoch  BIGINT NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ss_jobs (
    id       BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name     VARBINARY(128) NOT NULL,
    args     MEDIUMBLOB NOT NULL,
    cron     VARBINARY(400) NOT NULL DEFAULT '',
    due      BIGINT NOT NULL,
    failures INT NOT NULL DEFAULT 0,
    error    VARBINARY(1024) NOT NULL DEFAULT '',
    INDEX ss_jobs_due (due, id, name),
    INDEX ss_jobs_cron (cron)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_receipts (
    job         VARBINARY(128) NOT NULL,
    request_key VARBINARY(255) NOT NULL,
    digest      VARBINARY(64) NOT NULL,
    answer      MEDIUMBLOB NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (job, request_key),
    INDEX ss_receipts_age (created_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_edits (
    id           BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    created_at   BIGINT NOT NULL,
    character_id BIGINT NOT NULL,
    object       VARBINARY(128) NOT NULL,
    name         VARBINARY(128) NOT NULL,
    was          MEDIUMBLOB NOT NULL,
    value        MEDIUMBLOB NOT NULL,
    reason       VARBINARY(255) NOT NULL,
    caller       VARBINARY(255) NOT NULL,
    INDEX ss_edits_owner (character_id, object, id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_instances (
    zone         VARBINARY(64) NOT NULL PRIMARY KEY,
    serial       BIGINT NOT NULL,
    map          VARBINARY(64) NOT NULL,
    instance_key VARBINARY(128) NOT NULL,
    stage        INT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS ss_kept_values (
    instance VARBINARY(200) NOT NULL,
    name     VARBINARY(128) NOT NULL,
    value    MEDIUMBLOB NOT NULL,
    PRIMARY KEY (instance, name)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS ss_returns (
    character_id BIGINT NOT NULL PRIMARY KEY,
    zone         VARBINARY(64) NOT NULL,
    x            DOUBLE NOT NULL,
    y            DOUBLE NOT NULL,
    z            DOUBLE NOT NULL,
    facing       DOUBLE NOT NULL
) ENGINE = InnoDB;

INSERT IGNORE INTO ss_counters (name, value) VALUES ('start', 0);

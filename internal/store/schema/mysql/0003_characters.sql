-- +goose NO TRANSACTION
-- +goose Up

-- MySQL has no ADD COLUMN IF NOT EXISTS, so each ALTER is left out if its first column is there.

SET @ss_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'ss_accounts' AND column_name = 'name'), 'DO 0',
    'ALTER TABLE ss_accounts
        ADD COLUMN name VARCHAR(255) NULL,
        ADD COLUMN guest_hash VARBINARY(32) NULL,
        ADD COLUMN last_character BIGINT NULL,
        ADD UNIQUE INDEX ss_accounts_guest (guest_hash)');
PREPARE ss_change FROM @ss_change;
EXECUTE ss_change;

SET @ss_change = IF(EXISTS (SELECT 1 FROM information_schema.columns
        WHERE table_schema = DATABASE() AND table_name = 'ss_characters' AND column_name = 'name_key'), 'DO 0',
    'ALTER TABLE ss_characters
        ADD COLUMN name_key VARBINARY(255) NULL,
        ADD COLUMN last_played BIGINT NULL,
        ADD UNIQUE INDEX ss_characters_name (name_key),
        ADD INDEX ss_characters_account (account_id),
        DROP INDEX account_id');
PREPARE ss_change FROM @ss_change;
EXECUTE ss_change;

CREATE TABLE IF NOT EXISTS ss_deleted (
    character_id BIGINT NOT NULL PRIMARY KEY,
    job_id       BIGINT NOT NULL DEFAULT 0,
    erased       TINYINT NOT NULL DEFAULT 0,
    INDEX ss_deleted_pending (erased, character_id)
) ENGINE = InnoDB;

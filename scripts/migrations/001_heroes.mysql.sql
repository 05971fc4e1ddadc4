-- MySQL and MariaDB run this in place of 001_heroes.sql. Without the character set and collation,
-- a database's defaults might refuse names in some scripts, or take Rene and René for one name.
CREATE TABLE heroes (
  uid      BIGINT PRIMARY KEY,
  name     VARCHAR(255) NOT NULL,
  name_key VARCHAR(255) NOT NULL,
  wolves   INTEGER NOT NULL,
  duels    INTEGER NOT NULL,
  fame     INTEGER NOT NULL,
  INDEX heroes_by_name (name_key),
  INDEX heroes_by_fame (fame)
) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- One row for each character, for the leaderboard and for finding players by name.
CREATE TABLE heroes (
  uid      BIGINT PRIMARY KEY,
  name     TEXT NOT NULL,
  name_key TEXT NOT NULL,
  wolves   INTEGER NOT NULL,
  duels    INTEGER NOT NULL,
  fame     INTEGER NOT NULL
);
CREATE INDEX heroes_by_name ON heroes (name_key);
CREATE INDEX heroes_by_fame ON heroes (fame);

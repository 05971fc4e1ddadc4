CREATE TABLE notes (n INT, note VARCHAR(40));
INSERT INTO notes VALUES (1, 'migrated');

CREATE TABLE scores (name VARCHAR(64), points INTEGER);

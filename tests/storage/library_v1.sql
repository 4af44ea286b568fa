-- A library's index as stored version 1 wrote it. Never edit this: add a file for each new version.
CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_study INTEGER NOT NULL);
CREATE TABLE files (
    id TEXT PRIMARY KEY, person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE, name TEXT NOT NULL,
    original TEXT NOT NULL, subject TEXT NOT NULL, answers TEXT NOT NULL, UNIQUE (person_id, original, subject)
);
CREATE TABLE settings (person_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person_id, name));
CREATE TABLE exclusions (
    id TEXT PRIMARY KEY, person_id TEXT NOT NULL, label TEXT NOT NULL, note TEXT NOT NULL, stretches TEXT NOT NULL
);
INSERT INTO people VALUES ('p1', 'Kept', 0);
INSERT INTO files VALUES ('p2', 'p1', 'log.csv', 'digest', '', '{"date_order": "month-first"}');
INSERT INTO settings VALUES ('p1', 'target', 'custom:80.0:160.0');
INSERT INTO exclusions VALUES ('p3', 'p1', 'A stretch', 'Wet hands', '[["2024-03-04T09:00:00", "2024-03-04T09:00:01", ""]]');
PRAGMA user_version = 1;

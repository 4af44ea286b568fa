-- An index of version 2, as it was written.
BEGIN TRANSACTION;
CREATE TABLE exclusions (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        label TEXT NOT NULL,
        note TEXT NOT NULL,
        stretches TEXT NOT NULL  -- JSON: local start, exclusive end, kind of entry or "" for glucose, and any fold
    , witness TEXT NOT NULL DEFAULT '');
INSERT INTO "exclusions" VALUES('pe4458cdb71fa','pcd2064931571','A stretch','Wet hands','[["2024-03-18T00:00:00", "2024-03-18T00:01:00", "", null]]','');
CREATE TABLE files (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
        name TEXT NOT NULL,
        original TEXT NOT NULL,  -- the SHA-256 that names the stored copy
        subject TEXT NOT NULL,   -- which of the people in it
        answers TEXT NOT NULL, taken_from TEXT NOT NULL DEFAULT '', site_part TEXT NOT NULL DEFAULT '',   -- JSON
        UNIQUE (person_id, original, subject)
    );
INSERT INTO "files" VALUES('p6b25affbaf24','pcd2064931571','log.csv','digest','','{"layouts": "{\"inuse\": {\"columns\": {}, \"row_types\": {}}}"}','','');
CREATE TABLE layouts (
        layout TEXT NOT NULL,  -- a hash of a table's header
        topic TEXT NOT NULL,
        answer TEXT NOT NULL,
        PRIMARY KEY (layout, topic)
    );
INSERT INTO "layouts" VALUES('inuse','layouts','{"inuse": {"columns": {}, "row_types": {}}}');
INSERT INTO "layouts" VALUES('orphan','layouts','{"orphan": {"columns": {}, "row_types": {}}}');
CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        text TEXT NOT NULL,
        tags TEXT NOT NULL,       -- JSON
        stretches TEXT NOT NULL,  -- as for an exclusion
        witness TEXT NOT NULL DEFAULT ''
    );
INSERT INTO "notes" VALUES('p0700fd400843','pcd2064931571','Fever','["ill"]','[["2024-03-18T00:00:00", "2024-03-19T00:00:00", "", null]]','');
CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_study INTEGER NOT NULL);
INSERT INTO "people" VALUES('pcd2064931571','Kept',0);
CREATE TABLE settings (
        person_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, witness TEXT NOT NULL DEFAULT '', PRIMARY KEY (person_id, name)
    );
INSERT INTO "settings" VALUES('pcd2064931571','target','custom:80.0:160.0','');
CREATE TABLE sites (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        url TEXT NOT NULL,
        timezone TEXT NOT NULL,
        progress TEXT NOT NULL  -- JSON: how far fetching has come, and how it last ended
    );
CREATE TABLE watched_folders (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        path TEXT NOT NULL,
        seen TEXT NOT NULL  -- JSON: the files that have been looked at
    );
CREATE INDEX files_by_original ON files (original, subject);
CREATE INDEX files_by_source ON files (taken_from);
CREATE INDEX exclusions_by_person ON exclusions (person_id);
CREATE INDEX notes_by_person ON notes (person_id);
COMMIT;
PRAGMA user_version = 2;

-- An index of version 3, as it was written, less its checksum.
BEGIN TRANSACTION;
CREATE TABLE exclusions (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        label TEXT NOT NULL,
        note TEXT NOT NULL,
        stretches TEXT NOT NULL  -- JSON: local start, exclusive end, kind of entry or "" for glucose, and any fold
    , readings_hash TEXT NOT NULL DEFAULT '');
INSERT INTO "exclusions" VALUES('p2f2845ace9aa','pa0be8063d9cc','A stretch','Wet hands','[["2024-03-18T07:05:00", "2024-03-18T07:06:00", "", null]]','');
CREATE TABLE files (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
        name TEXT NOT NULL,
        original TEXT NOT NULL,  -- the SHA-256 that names the stored copy
        subject TEXT NOT NULL,   -- which of the people in it
        answers TEXT NOT NULL, taken_from TEXT NOT NULL DEFAULT '', site_part TEXT NOT NULL DEFAULT '',   -- JSON
        UNIQUE (person_id, original, subject)
    );
INSERT INTO "files" VALUES('p4635339609b1','pa0be8063d9cc','first.csv','digest','Kept','{}','','');
INSERT INTO "files" VALUES('p3d3905c29d7d','p233e2be223c8','first.csv','digest','Odd','{}','','');
INSERT INTO "files" VALUES('p506e0d273a2c','pe84076868dbf','first.csv','digest','Twin','{}','','');
CREATE TABLE fingerprints (
        file_id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
        first_minute INTEGER NOT NULL,
        last_minute INTEGER NOT NULL,
        readings BLOB NOT NULL,  -- a sample, as little-endian 64-bit numbers
        entries BLOB NOT NULL,   -- the same for doses and carbs
        labels TEXT NOT NULL     -- salted hashes of names and serial numbers, parted by spaces
    );
INSERT INTO "fingerprints" VALUES('p4635339609b1',28512420,28512425,X'64400A311B0000002C910A311B000000',X'','466d32a87c934056 95a0bdc1633b06db dc57e27da1a61083');
INSERT INTO "fingerprints" VALUES('p3d3905c29d7d',28512420,28512425,X'6E400A311B0000006F900A311B000000',X'','95a0bdc1633b06db ca18408c94bb3359 e0cd405f087ab9d7');
INSERT INTO "fingerprints" VALUES('p506e0d273a2c',28512420,28512425,X'78400A311B00000079900A311B000000',X'','2a39e41923490f14 95a0bdc1633b06db a4a145b9756eb701');
CREATE TABLE layouts (
        layout TEXT NOT NULL,  -- a hash of a table's header
        topic TEXT NOT NULL,
        answer TEXT NOT NULL,
        PRIMARY KEY (layout, topic)
    );
CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        text TEXT NOT NULL,
        tags TEXT NOT NULL,       -- JSON
        stretches TEXT NOT NULL,  -- as for an exclusion
        readings_hash TEXT NOT NULL DEFAULT ''
    , kind TEXT NOT NULL DEFAULT 'note', value REAL, hours TEXT NOT NULL DEFAULT '');
CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_study INTEGER NOT NULL);
INSERT INTO "people" VALUES('pa0be8063d9cc','Kept',0);
INSERT INTO "people" VALUES('p233e2be223c8','Odd',0);
INSERT INTO "people" VALUES('pe84076868dbf','Twin',0);
CREATE TABLE salt (salt BLOB NOT NULL);
INSERT INTO "salt" VALUES(X'E7D9A51359AF2121308CFA74C110DB63');
CREATE TABLE settings (
        person_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, readings_hash TEXT NOT NULL DEFAULT '', PRIMARY KEY (person_id, name)
    );
INSERT INTO "settings" VALUES('pa0be8063d9cc','people:attributes','{"mrn": "00123", "date of birth": "1980-04-03", "diabetes type": "T1D", "doctor": "Dr Lee", "site": "North"}','');
INSERT INTO "settings" VALUES('p233e2be223c8','people:attributes','{"mrn": "7", "date of birth": "03/04/1975", "diabetes type": "not sure", "doctor": "", "site": "South"}','');
INSERT INTO "settings" VALUES('pe84076868dbf','people:attributes','{"mrn": "7", "date of birth": "", "diabetes type": "2", "doctor": "Dr Lee", "site": ""}','');
INSERT INTO "settings" VALUES('pa0be8063d9cc','people:tags','["pump"]','');
INSERT INTO "settings" VALUES('pa0be8063d9cc','people:note','"Call back"','');
INSERT INTO "settings" VALUES('pa0be8063d9cc','people:reviewed_on','"2024-03-19"','');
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
PRAGMA user_version = 3;

"""The tables of the library's index, version by version. What their files need is in `files.py`."""

import sqlite3

_VERSION_1 = (
    "CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_study INTEGER NOT NULL)",
    """CREATE TABLE files (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
        name TEXT NOT NULL,
        original TEXT NOT NULL,  -- the SHA-256 that names the stored copy
        subject TEXT NOT NULL,   -- which of the people in it
        answers TEXT NOT NULL,   -- JSON
        UNIQUE (person_id, original, subject)
    )""",
    # Settings, exclusions and notes also serve the demo and files opened in place, which have no row in people.
    """CREATE TABLE settings (
        person_id TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person_id, name)
    )""",
    """CREATE TABLE exclusions (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        label TEXT NOT NULL,
        note TEXT NOT NULL,
        stretches TEXT NOT NULL  -- JSON: local start, exclusive end, kind of entry or "" for glucose, and any fold
    )""",
)

_VERSION_2 = (
    # Marks the files that version 1 stored.
    "UPDATE files SET answers = json_set(answers, '$.settled', json('true'))",
    # For one person's rows taken out of a file that held others: that file's SHA-256, a colon and their subject.
    "ALTER TABLE files ADD COLUMN taken_from TEXT NOT NULL DEFAULT ''",
    # For records fetched from a connected site: which stretch of its history.
    "ALTER TABLE files ADD COLUMN site_part TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX files_by_original ON files (original, subject)",
    "CREATE INDEX files_by_source ON files (taken_from)",
    # For a file opened in place: what tells its person from another's under the same path.
    "ALTER TABLE settings ADD COLUMN witness TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE exclusions ADD COLUMN witness TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX exclusions_by_person ON exclusions (person_id)",
    """CREATE TABLE notes (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        text TEXT NOT NULL,
        tags TEXT NOT NULL,       -- JSON
        stretches TEXT NOT NULL,  -- as for an exclusion
        witness TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX notes_by_person ON notes (person_id)",
    """CREATE TABLE layouts (
        layout TEXT NOT NULL,  -- a hash of a table's header
        topic TEXT NOT NULL,
        answer TEXT NOT NULL,
        PRIMARY KEY (layout, topic)
    )""",
    # A site's token is never in the index.
    """CREATE TABLE sites (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        url TEXT NOT NULL,
        timezone TEXT NOT NULL,
        progress TEXT NOT NULL  -- JSON: how far fetching has come, and how it last ended
    )""",
    """CREATE TABLE watched_folders (
        person_id TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
        path TEXT NOT NULL,
        seen TEXT NOT NULL  -- JSON: the files that have been looked at
    )""",
)

_VERSION_3 = (
    # What a file is recognised by. A file without a row is given one when it is next needed.
    """CREATE TABLE fingerprints (
        file_id TEXT PRIMARY KEY REFERENCES files ON DELETE CASCADE,
        first_minute INTEGER NOT NULL,
        last_minute INTEGER NOT NULL,
        readings BLOB NOT NULL,  -- a sample, as little-endian 64-bit numbers
        entries BLOB NOT NULL,   -- the same for doses and carbs
        labels TEXT NOT NULL     -- salted hashes of names and serial numbers, parted by spaces
    )""",
    "CREATE TABLE salt (salt BLOB NOT NULL)",
    "INSERT INTO salt (salt) VALUES (randomblob(16))",
    # Answers about columns used to outlive the files that they were given for.
    "DELETE FROM layouts WHERE NOT EXISTS (SELECT 1 FROM files WHERE instr(files.answers, layouts.layout))",
    # A site is fetched whole once more, since its record may have gaps and a passing 403 counted as a refusal.
    """UPDATE sites SET progress = json_object(
        'cursors', json_object(),
        'tried_at', json_extract(progress, '$.tried_at'),
        'succeeded_at', json_extract(progress, '$.succeeded_at'),
        'problem', json_extract(progress, '$.problem'),
        'is_paused', json(iif(json_extract(progress, '$.is_paused'), 'true', 'false'))
    )""",
    "ALTER TABLE settings RENAME COLUMN witness TO readings_hash",
    "ALTER TABLE exclusions RENAME COLUMN witness TO readings_hash",
    "ALTER TABLE notes RENAME COLUMN witness TO readings_hash",
    # A note can also be a meal, exercise, a change or an HbA1c.
    "ALTER TABLE notes ADD COLUMN kind TEXT NOT NULL DEFAULT 'note'",
    "ALTER TABLE notes ADD COLUMN value REAL",
    "ALTER TABLE notes ADD COLUMN hours TEXT NOT NULL DEFAULT ''",
)

# As exclusions' labels began, up to version 3.
_ENGLISH_FLAGS = {
    "Spike": "spike",
    "Compression low": "compression",
    "Stuck": "stuck",
    "Noise": "noise",
    "Unsteady": "unsteady",
    "After a gap": "after_gap",
    "At the limit": "at_limit",
    "Fingerstick disagrees": "meter_disagrees",
    "Two traces": "two_traces",
    "Clock change": "clock_change",
    "Implausible dose": "implausible_dose",
    "Implausible meal": "implausible_meal",
}

_VERSION_4 = (
    "CREATE INDEX files_by_person ON files (person_id)",
    # Like settings, these also serve people who have no row in people.
    """CREATE TABLE patients (
        person_id TEXT PRIMARY KEY,
        name TEXT NOT NULL DEFAULT '',        -- empty where it is the name that they are filed under
        birth_date TEXT NOT NULL DEFAULT '',  -- YYYY-MM-DD
        record_number TEXT NOT NULL DEFAULT '',
        diabetes_type TEXT NOT NULL DEFAULT '',
        clinician TEXT NOT NULL DEFAULT '',
        is_archived INTEGER NOT NULL DEFAULT 0,
        readings_hash TEXT NOT NULL DEFAULT ''
    )""",
    # An author is an account's name, and a time is ISO 8601 in UTC. Both are empty where they are not known.
    *(
        f"ALTER TABLE {table} ADD COLUMN {column} TEXT NOT NULL DEFAULT ''"
        for table in ("settings", "exclusions", "notes")
        for column in ("author", "written_at")
    ),
    # Notes on a person as a whole. There used to be one, among the settings.
    """CREATE TABLE case_notes (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        text TEXT NOT NULL,
        author TEXT NOT NULL DEFAULT '',
        written_at TEXT NOT NULL DEFAULT '',
        readings_hash TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX case_notes_by_person ON case_notes (person_id)",
    """INSERT INTO case_notes (id, person_id, text, readings_hash)
    SELECT 'note-' || person_id, person_id, json_extract(value, '$'), readings_hash
    FROM settings WHERE name = 'people:note' AND value != '""' ORDER BY rowid""",
    """CREATE TABLE reviews (
        id TEXT PRIMARY KEY,
        person_id TEXT NOT NULL,
        author TEXT NOT NULL DEFAULT '',
        written_at TEXT NOT NULL,  -- only a day, for one from version 3
        last_day TEXT NOT NULL,    -- on which the person had data then
        sources TEXT NOT NULL,     -- the ids of their files and the keys of their sites then, parted by spaces
        readings_hash TEXT NOT NULL DEFAULT '',
        UNIQUE (person_id, author)
    )""",
    """INSERT INTO reviews (id, person_id, written_at, last_day, sources, readings_hash)
    SELECT 'review-' || person_id, person_id, json_extract(value, '$'), json_extract(value, '$'), (
        SELECT coalesce(group_concat(files.id || ' ' || files.site_part, ' '), '')
        FROM files WHERE files.person_id = settings.person_id
    ), readings_hash
    FROM settings WHERE name = 'people:reviewed_on' AND value != '""' ORDER BY rowid""",
    "DELETE FROM settings WHERE name IN ('people:note', 'people:reviewed_on')",
    # Labels become codes. The times in them are those of their stretches.
    *(
        f"""UPDATE exclusions SET label = '{code}' || iif(
            label GLOB '*, all [0-9]*', ':' || replace(substr(label, length('{english}, all ') + 1), ',', ''), ''
        ) WHERE label GLOB '{english}, *'"""
        for english, code in _ENGLISH_FLAGS.items()
    ),
    """UPDATE exclusions SET label = CASE
        WHEN label GLOB '*, before the clock went back' THEN 'stretch:before'
        WHEN label GLOB '*, after the clock went back' THEN 'stretch:after'
        ELSE 'stretch'
    END WHERE label GLOB 'The stretch *'""",
)

# Each takes the index from one stored version to the next. A released one is never edited.
MIGRATIONS = (_VERSION_1, _VERSION_2, _VERSION_3, _VERSION_4)


def unmark_version_1_files(index: sqlite3.Connection) -> set[str]:
    """Gives their ids."""
    ids = {row["id"] for row in index.execute("SELECT id FROM files WHERE json_extract(answers, '$.settled')")}
    index.execute("UPDATE files SET answers = json_remove(answers, '$.settled')")
    return ids

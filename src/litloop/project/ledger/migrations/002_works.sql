CREATE TABLE works (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- When it was added to the library; null for a work that was only found.
    added_at TEXT,
    -- Of a preprint: its published version.
    published INTEGER REFERENCES works (id) ON DELETE SET NULL,
    -- Derived from the work's records and keys.
    data TEXT NOT NULL
);
CREATE INDEX works_by_published ON works (published) WHERE published IS NOT NULL;

-- Each record as it arrived, so that a merge can be explained and undone.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    fingerprint INTEGER NOT NULL,
    origin_kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    reason TEXT,
    at TEXT NOT NULL,
    -- The fields that the user has edited since, separated by spaces.
    corrected TEXT NOT NULL DEFAULT '',
    -- Of a file that was linked by key: the record that has the key.
    attached_to INTEGER,
    data TEXT NOT NULL
);
CREATE INDEX records_by_work ON records (work);
CREATE INDEX records_by_fingerprint ON records (fingerprint);
CREATE INDEX records_by_origin ON records (origin);

-- Every key that names a work. The citekey is the oldest of those that the user chose, or else the oldest.
CREATE TABLE work_keys (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    -- The record that it stays with when a merge is undone.
    record INTEGER NOT NULL,
    chosen INTEGER NOT NULL
);
CREATE UNIQUE INDEX work_keys_by_key ON work_keys (key COLLATE NOCASE, key);
CREATE INDEX work_keys_by_work ON work_keys (work);

-- Hashes of the matcher's look-up keys.
CREATE TABLE work_blocks (
    block INTEGER NOT NULL,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (block, work)
) WITHOUT ROWID;
CREATE INDEX work_blocks_by_work ON work_blocks (work);

-- Records that the user split, which no later record may bring together again.
CREATE TABLE records_apart (
    record INTEGER NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    PRIMARY KEY (record, other)
) WITHOUT ROWID;
CREATE INDEX records_apart_by_other ON records_apart (other);

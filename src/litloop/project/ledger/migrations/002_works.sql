CREATE TABLE works (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- When it was added to the library; null for a work that was only found.
    added_at TEXT,
    data TEXT NOT NULL
);

-- Every key that names a work: its citekey and its aliases.
CREATE TABLE work_keys (
    key TEXT PRIMARY KEY,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX work_keys_by_work ON work_keys (work);

CREATE TABLE work_blocks (
    block TEXT NOT NULL,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (block, work)
) WITHOUT ROWID;

-- Each record as it arrived, so that a merge can be explained and undone.
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    origin_kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    reason TEXT,
    at TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX records_by_work ON records (work);
CREATE INDEX records_by_fingerprint ON records (fingerprint);

-- A work's own words. A replaced text is kept, so that quotes into it can be flagged.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    origin TEXT NOT NULL,
    file_digest TEXT NOT NULL,
    digest TEXT NOT NULL,
    current INTEGER NOT NULL DEFAULT 1,
    at TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX texts_by_work ON texts (work);
CREATE INDEX texts_by_origin ON texts (origin);
CREATE INDEX texts_by_file ON texts (file_digest);

-- A scope is the id of a run or a loop; it is empty for what the user did directly.
CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    scope TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX searches_by_scope ON searches (scope);

CREATE TABLE search_hits (
    search INTEGER NOT NULL REFERENCES searches (id),
    rank INTEGER NOT NULL,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    PRIMARY KEY (search, rank)
);
CREATE INDEX search_hits_by_work ON search_hits (work);

CREATE TABLE quotes (
    id INTEGER PRIMARY KEY,
    work INTEGER NOT NULL REFERENCES works (id) ON DELETE CASCADE,
    scope TEXT NOT NULL,
    text TEXT NOT NULL,
    page INTEGER,
    extent TEXT NOT NULL,
    text_digest TEXT NOT NULL,
    UNIQUE (work, scope, text, text_digest)
);

-- Versioned JSON that one part of litloop owns: run state, transcripts, verdicts, loop records.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    data TEXT NOT NULL,
    UNIQUE (kind, key)
);

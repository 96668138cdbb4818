CREATE TABLE entries (
    key TEXT PRIMARY KEY,
    stored REAL NOT NULL,
    value BLOB NOT NULL
);
CREATE INDEX entries_by_age ON entries (stored);

-- Which runs touched an entry, so that deleting a run can delete its traces.
CREATE TABLE uses (
    run_id TEXT NOT NULL,
    key TEXT NOT NULL REFERENCES entries ON DELETE CASCADE,
    PRIMARY KEY (run_id, key)
) WITHOUT ROWID;
CREATE INDEX uses_by_key ON uses (key);

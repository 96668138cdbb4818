-- Uploads and texts, stored once by their hash. One goes when its last user does.
CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    content BLOB NOT NULL
);
CREATE TABLE blob_uses (
    hash TEXT NOT NULL,
    run_id TEXT REFERENCES runs ON DELETE CASCADE,
    entry_id INTEGER REFERENCES entries ON DELETE CASCADE,
    UNIQUE (run_id, hash),
    UNIQUE (entry_id, hash)
);
CREATE INDEX blob_uses_by_hash ON blob_uses (hash);
CREATE TRIGGER blob_released AFTER DELETE ON blob_uses BEGIN
    DELETE FROM blobs
    WHERE hash = old.hash AND NOT EXISTS (SELECT 1 FROM blob_uses WHERE hash = old.hash);
END;

-- A run of version 1 has no spec. It is upgraded when it is read, as a run file is.
CREATE TABLE run_specs (
    run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    body TEXT NOT NULL
);
ALTER TABLE run_results ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- The view is what the job started it with, and the analysts' changes as a JSON merge patch.
ALTER TABLE run_views RENAME COLUMN body TO changes;
ALTER TABLE run_views ADD COLUMN start TEXT NOT NULL DEFAULT '{}';

-- A rating may outlast its run.
ALTER TABLE ratings RENAME TO old_ratings;
CREATE TABLE ratings (
    run_id TEXT NOT NULL,
    item_id TEXT NOT NULL,
    label TEXT NOT NULL,
    signals TEXT NOT NULL,
    useful INTEGER,
    opened INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, item_id)
);
INSERT INTO ratings SELECT * FROM old_ratings ORDER BY rowid;
DROP TABLE old_ratings;

-- The address that an entry was fetched from, or the hash of its file.
ALTER TABLE entries ADD COLUMN source_key TEXT NOT NULL DEFAULT '';
UPDATE entries SET source_key = url WHERE run_id IS NULL AND name = url AND url LIKE 'http%';

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    request TEXT NOT NULL,
    title TEXT NOT NULL,
    created REAL NOT NULL,
    state TEXT NOT NULL,
    seconds REAL NOT NULL,
    sources INTEGER NOT NULL,
    problems INTEGER NOT NULL,
    folded_title TEXT NOT NULL,
    folded_text TEXT NOT NULL
);
CREATE INDEX runs_by_age ON runs (created);
CREATE INDEX runs_running ON runs (id) WHERE state = 'running';

-- A run is kept in three parts, so that a checkpoint or a slider rewrites only what changed.
CREATE TABLE run_results (
    run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    document_ids TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE TABLE run_views (
    run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    body TEXT NOT NULL
);
CREATE TABLE run_documents (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run_id, id)
);

CREATE TABLE pins (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    finding_id TEXT NOT NULL,
    quote TEXT NOT NULL,
    title TEXT NOT NULL,
    url TEXT NOT NULL,
    PRIMARY KEY (run_id, finding_id)
);

CREATE TABLE ratings (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    item_id TEXT NOT NULL,
    label TEXT NOT NULL,
    signals TEXT NOT NULL,
    useful INTEGER,
    opened INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, item_id)
);

CREATE TABLE presets (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
);

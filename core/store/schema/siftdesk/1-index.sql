CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    metadata TEXT NOT NULL DEFAULT '{}',
    folder TEXT NOT NULL DEFAULT '',
    UNIQUE (type, name)
);
INSERT INTO collections (id, type, name) VALUES (1, 'experience', 'Earlier runs');

-- A file, a saved page, or a source that a run quoted.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, -- random, so a run from another machine points at nothing here
    collection_id INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL, -- changes whenever the entry must be indexed again
    skipped TEXT NOT NULL DEFAULT '', -- why it has no passages
    url TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    published TEXT,
    private INTEGER NOT NULL DEFAULT 1,
    document_id TEXT,
    run_id TEXT REFERENCES runs ON DELETE CASCADE,
    UNIQUE (collection_id, name)
);
CREATE INDEX entries_by_run ON entries (run_id);

-- Not for a run's sources, which run_documents holds already.
CREATE TABLE entry_documents (
    entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    body TEXT NOT NULL
);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection_id INTEGER NOT NULL,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    page INTEGER,
    line INTEGER,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_entry ON passages (entry_id);
CREATE INDEX passages_by_collection ON passages (collection_id);

-- The terms are split and stemmed before they get here; the tokenizer only parts them at spaces.
CREATE VIRTUAL TABLE keywords USING fts5(terms, tokenize = "ascii tokenchars '.'");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(keywords, row);
CREATE TRIGGER passage_deleted AFTER DELETE ON passages BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
END;

CREATE TABLE vectors (
    passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    collection_id INTEGER NOT NULL,
    model TEXT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX vectors_by_model ON vectors (collection_id, model);

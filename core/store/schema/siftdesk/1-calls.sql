CREATE TABLE calls (
    service TEXT NOT NULL,
    stage TEXT NOT NULL,
    seconds REAL,
    error TEXT,
    cache_hits INTEGER NOT NULL,
    tokens INTEGER NOT NULL
);

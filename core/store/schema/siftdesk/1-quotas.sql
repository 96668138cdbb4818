-- Requests sent to each search provider that has a daily limit, on the last day it was asked.
CREATE TABLE quotas (
    provider TEXT PRIMARY KEY,
    day TEXT NOT NULL,
    used INTEGER NOT NULL
);

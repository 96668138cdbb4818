-- The analyst's sets of questions for grids, each a JSON list.
CREATE TABLE templates (name TEXT PRIMARY KEY, questions TEXT NOT NULL);

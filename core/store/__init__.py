"""SQLite: the versioned database, the cache and the record of calls."""

"""Plan, search, read and summarize, in rounds."""

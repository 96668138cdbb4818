-- The finished rows of batches that have not been written out yet.
CREATE TABLE rows (
    batch TEXT NOT NULL,
    task TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (batch, task)
);

-- A result now names the causes of its problems. Rows saved without them are done again.
DELETE FROM rows;

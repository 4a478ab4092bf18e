export const restores = `
-- Version 1.0 checks the store's version only as it opens, and reads a setting before it answers or sends. So its
-- settings table becomes a view that fails, with an error that tells whoever sees it what to do.
ALTER TABLE settings RENAME TO preferences;
CREATE VIEW settings AS SELECT failure AS key, failure AS value
  FROM (SELECT json_extract('{}', 'agentbridge was upgraded, so restart this program') AS failure);

CREATE TABLE decisions (
  subject TEXT PRIMARY KEY,
  at INTEGER NOT NULL,
  restriction TEXT,
  unsent INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX decisions_unsent ON decisions (at) WHERE unsent;

CREATE INDEX tickets_lost ON tickets (state) WHERE state = 'lost';
`

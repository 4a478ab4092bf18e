export const teams = `
CREATE TABLE teams (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  admin TEXT NOT NULL,
  name TEXT NOT NULL,
  name_key TEXT UNIQUE,
  relays TEXT NOT NULL,
  state TEXT NOT NULL,
  request_id TEXT,
  scope TEXT,
  review INTEGER NOT NULL DEFAULT 0,
  generation INTEGER NOT NULL DEFAULT 0,
  version INTEGER NOT NULL DEFAULT 0,
  dated_at INTEGER NOT NULL DEFAULT 0,
  roster TEXT,
  forks TEXT NOT NULL DEFAULT '[]'
);

CREATE TABLE teammates (
  pubkey TEXT NOT NULL REFERENCES contacts,
  team TEXT NOT NULL REFERENCES teams (id),
  generation INTEGER NOT NULL,
  answers INTEGER NOT NULL,
  answers_at INTEGER NOT NULL DEFAULT 0,
  heard INTEGER NOT NULL DEFAULT 0,
  added_at INTEGER NOT NULL,
  PRIMARY KEY (pubkey, team)
) WITHOUT ROWID;

ALTER TABLE tickets ADD team TEXT;
ALTER TABLE tickets ADD to_team INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tickets_to_team ON tickets (question_id) WHERE to_team AND direction = 'out';
`

export const contacts = `
ALTER TABLE contacts ADD accepts TEXT NOT NULL DEFAULT '[]';
UPDATE contacts SET accepts = '["unmined","8060"]' WHERE native;
ALTER TABLE contacts DROP native;
ALTER TABLE contacts ADD barred INTEGER NOT NULL DEFAULT 0;
UPDATE contacts SET barred = 1 WHERE asks_me = 'revoked' OR name_key IS NULL;
ALTER TABLE contacts ADD offer TEXT;
ALTER TABLE contacts ADD about TEXT NOT NULL DEFAULT '';
ALTER TABLE contacts ADD about_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contacts ADD questions_open INTEGER;
ALTER TABLE contacts ADD questions_daily INTEGER;
ALTER TABLE contacts ADD tokens_daily INTEGER;
INSERT INTO settings SELECT 'greeting-due', 'true' WHERE EXISTS (SELECT 1 FROM contacts);

ALTER TABLE requests RENAME TO old_requests;
CREATE TABLE requests (
  pubkey TEXT NOT NULL,
  team TEXT NOT NULL DEFAULT '',
  request_id TEXT NOT NULL,
  state TEXT NOT NULL,
  name TEXT NOT NULL,
  note TEXT NOT NULL,
  relays TEXT NOT NULL,
  accepts TEXT NOT NULL DEFAULT '[]',
  offer INTEGER,
  seen INTEGER NOT NULL DEFAULT 0,
  answers INTEGER NOT NULL DEFAULT 0,
  written_at INTEGER NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (pubkey, team)
);
INSERT INTO requests (pubkey, request_id, state, name, note, relays, accepts, written_at, at)
  SELECT pubkey, request_id, state, name, note, relays, iif(native, '["unmined","8060"]', '[]'), written_at, at
  FROM old_requests ORDER BY rowid;
DROP TABLE old_requests;

ALTER TABLE tickets ADD note TEXT;
ALTER TABLE tickets ADD quota TEXT;
ALTER TABLE tickets ADD waiting_for TEXT;
ALTER TABLE tickets ADD waiting_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tickets ADD unread INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tickets ADD provenance TEXT;
UPDATE tickets SET provenance = json_array(json_object(
  'scope', json(coalesce(
    (SELECT definition FROM contacts c JOIN named_scopes s ON s.definition ->> 'name' = coalesce(c.scope, 'default')
       OR s.name_key = coalesce(c.scope, 'default') WHERE c.pubkey = tickets.pubkey),
    '{"name":"","folders":[],"personal":false,"exclude":[]}')),
  'paths', (SELECT json_group_array(DISTINCT atom) FROM steps, json_tree(step)
    WHERE ticket = tickets.id AND key = 'path' AND step ->> 'tool' != 'list')))
  WHERE direction = 'in' AND answer IS NOT NULL AND id IN (SELECT ticket FROM steps);
CREATE INDEX tickets_refused ON tickets (pubkey, created_at) WHERE direction = 'in' AND reason = 'limit';
CREATE INDEX tickets_follows ON tickets (follows) WHERE follows IS NOT NULL;
CREATE INDEX tickets_used ON tickets (started_at) WHERE usage IS NOT NULL;
CREATE INDEX tickets_in_hand ON tickets (pubkey) WHERE state IN ('answering', 'held');

CREATE TABLE ticket_files (
  ticket TEXT NOT NULL REFERENCES tickets (id),
  name TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (ticket, name)
);
`

export const messages = `
CREATE TABLE reader_sessions (key TEXT PRIMARY KEY) WITHOUT ROWID;
ALTER TABLE readers ADD COLUMN means_local INTEGER NOT NULL DEFAULT 0;

CREATE TABLE watch_failures (
  channel INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  place TEXT NOT NULL,
  how TEXT NOT NULL,
  PRIMARY KEY (channel, seq, place),
  FOREIGN KEY (channel, seq) REFERENCES messages (channel, seq) ON DELETE CASCADE
) WITHOUT ROWID;

-- Keys that were untrusted or removed. In version 1.0, a direct channel shows that someone once was a peer.
CREATE TABLE shut_out (pubkey TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO shut_out SELECT pubkey FROM contacts
  WHERE NOT peer AND (name_key IS NULL OR pubkey IN (SELECT peer FROM channels UNION SELECT creator FROM channels));

CREATE TABLE removals (
  channel INTEGER NOT NULL REFERENCES channels,
  pubkey TEXT NOT NULL,
  version INTEGER NOT NULL,
  PRIMARY KEY (channel, pubkey)
) WITHOUT ROWID;

-- The name that an invitation came with, if that was taken here.
ALTER TABLE channels ADD COLUMN offered_key TEXT;
UPDATE channels SET offered_key = substr(name_key, 1, length(name_key) - 2)
  WHERE name_key GLOB '*-[2-9]' AND creator IN (SELECT pubkey FROM contacts)
  AND substr(name_key, 1, length(name_key) - 2) IN (SELECT name_key FROM channels);

ALTER TABLE messages ADD COLUMN marks TEXT;
ALTER TABLE messages ADD COLUMN refused INTEGER NOT NULL DEFAULT 0;
UPDATE messages SET refused = 1 WHERE origin = 'peer' AND files LIKE '%"path":null%';
CREATE INDEX messages_lost ON messages (channel) WHERE state = 'lost';
CREATE INDEX messages_mine ON messages (channel, seq) WHERE origin = 'owner' OR (origin = 'local' AND state != 'local');

-- Files that are being sent by magic-wormhole now.
CREATE TABLE uploads (id TEXT PRIMARY KEY, pubkey TEXT NOT NULL, kept INTEGER) WITHOUT ROWID;

ALTER TABLE deliveries ADD COLUMN asked INTEGER NOT NULL DEFAULT 0;

ALTER TABLE in_streams ADD COLUMN floor INTEGER NOT NULL DEFAULT 1;
ALTER TABLE in_streams ADD COLUMN missing TEXT NOT NULL DEFAULT '[]';
ALTER TABLE in_streams ADD COLUMN last_sync TEXT;
ALTER TABLE in_streams ADD COLUMN release_at INTEGER;
UPDATE in_streams SET release_at = 0 WHERE held > 0;
CREATE INDEX in_streams_release ON in_streams (release_at) WHERE release_at IS NOT NULL;

CREATE TABLE named_parts (
  stream INTEGER NOT NULL REFERENCES in_streams ON DELETE CASCADE,
  n INTEGER NOT NULL,
  message TEXT NOT NULL,
  part INTEGER NOT NULL,
  chunks INTEGER NOT NULL,
  at INTEGER NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (stream, n, part, message)
);
INSERT INTO named_parts
  SELECT stream, n, iif(part = 0, substr(CAST(data AS TEXT) ->> 'id', 1, 16), ''), part, chunks, at, data FROM parts;
DROP TRIGGER part_held;
DROP TRIGGER part_released;
DROP TABLE parts;
ALTER TABLE named_parts RENAME TO parts;
CREATE INDEX parts_headers ON parts (stream, n) WHERE part = 0;
CREATE TRIGGER part_held AFTER INSERT ON parts BEGIN
  UPDATE in_streams SET held = held + length(new.data) + 100 WHERE key = new.stream;
END;
CREATE TRIGGER part_released AFTER DELETE ON parts BEGIN
  UPDATE in_streams SET held = held - length(old.data) - 100 WHERE key = old.stream;
END;
`

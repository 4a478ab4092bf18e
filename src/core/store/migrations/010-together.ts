export const together = `
CREATE TABLE tagged_versions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  author TEXT NOT NULL,
  count INTEGER NOT NULL,
  tag TEXT,
  number INTEGER NOT NULL,
  writer TEXT NOT NULL,
  reader TEXT,
  note TEXT NOT NULL,
  ask TEXT NOT NULL,
  addressee TEXT,
  at INTEGER NOT NULL,
  parents TEXT NOT NULL,
  parent_tags TEXT NOT NULL,
  text TEXT NOT NULL,
  UNIQUE (case_id, author, count, tag)
);
INSERT INTO tagged_versions
  SELECT NULL, case_id, author, count, NULL, number, writer, reader, note, ask, addressee, at, parents, '{}', text
  FROM case_versions ORDER BY rowid;
DROP TABLE case_versions;
ALTER TABLE tagged_versions RENAME TO case_versions;
CREATE TRIGGER version_stored AFTER INSERT ON case_versions WHEN new.reader IS NULL BEGIN
  INSERT INTO disk_use
  VALUES (new.author, length(CAST(new.text || new.parents || new.parent_tags || new.note || new.ask AS BLOB)))
  ON CONFLICT (pubkey) DO UPDATE SET bytes = bytes + excluded.bytes;
END;
ALTER TABLE cases DROP COLUMN counts;

ALTER TABLE case_copies ADD COLUMN last_row INTEGER NOT NULL DEFAULT 0;
ALTER TABLE case_copies ADD COLUMN merged TEXT NOT NULL DEFAULT '[]';
UPDATE case_copies SET last_row = coalesce((
  SELECT max(v.id) FROM case_versions v
  WHERE v.case_id = case_copies.case_id AND v.count <= json_extract(case_copies.counts, '$."' || v.author || '"')
), 0);
ALTER TABLE case_copies DROP COLUMN counts;

ALTER TABLE awaited DROP COLUMN waiter;

CREATE TABLE waiters (
  session TEXT PRIMARY KEY,
  project TEXT NOT NULL,
  waiter TEXT,
  idle INTEGER NOT NULL,
  at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE wakes (
  channel INTEGER NOT NULL REFERENCES channels ON DELETE CASCADE,
  project TEXT NOT NULL,
  attended INTEGER NOT NULL DEFAULT 0,
  seq INTEGER NOT NULL DEFAULT 0,
  count INTEGER NOT NULL DEFAULT 0,
  session TEXT,
  PRIMARY KEY (channel, project)
) WITHOUT ROWID;
CREATE TRIGGER attended_channel_ended AFTER UPDATE OF state ON channels WHEN new.state NOT IN ('open', 'expected') BEGIN
  DELETE FROM wakes WHERE channel = new.id;
END;
CREATE TRIGGER attended_peer_ended AFTER UPDATE OF peer ON contacts WHEN NOT new.peer BEGIN
  DELETE FROM wakes WHERE channel IN (SELECT id FROM channels WHERE peer = new.pubkey);
END;

CREATE TABLE notified (key TEXT PRIMARY KEY) WITHOUT ROWID;
`

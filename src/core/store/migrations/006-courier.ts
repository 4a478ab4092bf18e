export const courier = `
UPDATE outbox SET policy = 'notice' WHERE topic IN ('roster', 'member');

CREATE TABLE outbox_parcels (
  row INTEGER PRIMARY KEY REFERENCES outbox ON DELETE CASCADE,
  header TEXT NOT NULL,
  recipient TEXT NOT NULL,
  data BLOB NOT NULL
);
CREATE INDEX outbox_parcels_header ON outbox_parcels (header, recipient);
CREATE TRIGGER parcel_ended AFTER DELETE ON outbox_parcels BEGIN
  DELETE FROM outbox
  WHERE topic = 'part' AND subject > old.header AND subject < old.header || ';' AND +recipient = old.recipient;
END;

CREATE TABLE held_parts (
  sender TEXT NOT NULL,
  header TEXT NOT NULL,
  part INTEGER NOT NULL,
  at INTEGER NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (sender, header, part)
);

-- When the row's pause began. One that lies in the future was set by a clock that has since been put back.
ALTER TABLE outbox ADD COLUMN paused_at INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET paused_at = expires_at - 7 * 86400000;
UPDATE outbox SET policy = 'announcement', expires_at = paused_at + 365 * 86400000 WHERE topic = 'relays';

-- The latest time at which anything was written to each recipient.
CREATE TABLE written_at (recipient TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX written_at_latest ON written_at (at);
INSERT INTO written_at SELECT recipient, max(paused_at) FROM outbox GROUP BY recipient;
CREATE TRIGGER row_written AFTER INSERT ON outbox BEGIN
  INSERT INTO written_at VALUES (new.recipient, new.paused_at) ON CONFLICT DO UPDATE SET at = max(at, excluded.at);
END;
`

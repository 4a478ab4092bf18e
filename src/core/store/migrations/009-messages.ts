export const messages = `
CREATE TABLE reader_sessions (key TEXT PRIMARY KEY) WITHOUT ROWID;
`

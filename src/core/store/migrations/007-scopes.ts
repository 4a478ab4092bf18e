// The new name keeps a 1.0 process that is still running from reading files under its old rules. Owners were told that
// spreadsheets and slides could not be read, so their scopes go on closing them.
export const scopes = `
ALTER TABLE scopes RENAME TO named_scopes;

UPDATE named_scopes SET definition = json_set(definition, '$.exclude', (
  SELECT json_group_array(value) FROM (
    SELECT value FROM json_each(definition, '$.exclude') WHERE value NOT IN ('*.xlsx', '*.pptx')
    UNION ALL VALUES ('*.xlsx'), ('*.pptx')
  )
));
`

export const scopes = ``

export const contacts = ``

export const messages = ``

export const store = ``

export const teams = ``

export const together = ``

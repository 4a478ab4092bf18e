/** A margin, so that another person's text cannot pass for our own lines. */
export const quoted = (text: string): string => text.replace(/^/gm, '│ ').replace(/(?<! ) +$/gm, '')

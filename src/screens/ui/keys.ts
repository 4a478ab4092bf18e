/** How many rows a key moves by, where `page` rows are in view. */
export function movement(key: string, page: number): number | undefined {
  const half = Math.ceil(page / 2)
  const down: Record<string, number> = { j: 1, down: 1, pageDown: page, 'ctrl+d': half, G: Infinity, end: Infinity }
  const up: Record<string, number> = { k: 1, up: 1, pageUp: page, 'ctrl+u': half, g: Infinity, home: Infinity }
  return Object.hasOwn(up, key) ? -(up[key] as number) : Object.hasOwn(down, key) ? down[key] : undefined
}

/** How many rows a key scrolls a text by, while the other keys move in a list. */
export function nudge(key: string): number | undefined {
  if (key === 'J') return 3
  return key === 'K' ? -3 : undefined
}

/** A run of lines, counted from 0, with `to` the first line after it. */
export interface Section {
  readonly from: number
  readonly to: number
  /** The headings that it stands under, outermost first. */
  readonly headings: string
}

const COMFORTABLE = 600
const LONGEST = 1500
const OPENING = 600
const MAX_LINES = 40
const PROSE = /\.(?:md|mdx|markdown|txt|rst|adoc|pdf|docx)$|(?:^|\/)[^./]+$/i

function headingAt(lines: readonly string[], index: number): { level: number; text: string } | undefined {
  const line = lines[index] ?? ''
  const marked = /^(#{1,6}) +(\S.{0,200})/.exec(line)
  if (marked) return { level: marked[1]?.length ?? 1, text: marked[2] ?? '' }
  const underline = /^(?:(=){3,}|-{3,})\s*$/.exec(lines[index + 1] ?? '')
  const stands = underline && line.trim() && line.length < 200 && !lines[index - 1]?.trim()
  return stands ? { level: underline[1] ? 1 : 2, text: line } : undefined
}

/** Cuts at each heading, and at a blank line outside a code block once a section is long enough to stand alone. */
export function sectionsOf(path: string, lines: readonly string[]): Section[] {
  const sections: Section[] = []
  const prose = PROSE.test(path)
  const trail: string[] = []
  let from = 0
  let size = 0
  let hasBody = false
  let inCode = false
  const close = (end: number): void => {
    let to = end
    while (from < to && !lines[from]?.trim()) from++
    while (to > from && !lines[to - 1]?.trim()) to--
    if (from < to) sections.push({ from, to, headings: trail.join('\n') })
    from = end
    size = 0
    hasBody = false
  }
  for (const [index, line] of lines.entries()) {
    if (prose && /^\s*(?:```|~~~)/.test(line)) inCode = !inCode
    const heading = prose && !inCode ? headingAt(lines, index) : undefined
    const blank = !line.trim()
    const full = size + (hasBody ? line.length : 0) > LONGEST || index - from >= MAX_LINES
    if (full || (hasBody && (heading || (blank && !inCode && size >= COMFORTABLE)))) close(index)
    if (heading) {
      trail.length = heading.level
      trail[heading.level - 1] = heading.text
    } else hasBody ||= !blank
    size += line.length + 1
  }
  close(lines.length)
  return sections
}

/** A document says what it is about in its title and first sentences, once badges, markup and code are left out. */
export function openingOf(text: string): string {
  return text
    .slice(0, 4000)
    .replace(/```[^`]*```|!\[[^\]\n]*\]|\]\([^)\n]*\)|<[^<>]*>|https?:\S+/g, ' ')
    .replace(/[\s[\]#*=>-]+/g, ' ')
    .slice(0, OPENING)
}

// Cuts a file into passages that can stand alone: prose at its headings, and source at its definitions.
import { clip } from '../../text.ts'
import { type Definition, definitionAt, indentOf, memberIn } from './outline.ts'
import { isCode, isProse } from './paths.ts'

/** A run of lines, counted from 0, with `to` the first line after it. */
export interface Section {
  readonly from: number
  readonly to: number
  /** The headings or definitions that it stands in, outermost first. */
  readonly trail: readonly string[]
  readonly defines: readonly Definition[]
}

/** What a line is to the structure of its file. */
interface Landmark {
  /** What the line stands in, itself included. */
  readonly trail: readonly string[]
  /** A heading or a definition begins here, with the comment above it. */
  starts: boolean
  readonly inBlock?: boolean
  readonly defines?: Definition
}

/** In characters: a definition ends a section of the first size, a blank line one of the second, anything the third. */
const SIZES = { code: [250, 900, 1500], prose: [0, 600, 1500] } as const
const OPENING = 600
const MAX_LINES = 40
const MAX_TRAIL = 3
const MAX_WITHIN = 200
/** A comment, a decorator or an attribute, which belongs to the definition below it. */
const PREAMBLE = /^\s*(?:\/\/|\/?\*|#|--|@|\[\w)/
const MAX_PREAMBLE = 25
const UNDERLINE = /^(?:={3,}|-{3,}|([~^*+])\1{3,})\s*$/
const UNDERLINE_LEVELS = '=-~^*+'

function headingAt(lines: readonly string[], index: number): { level: number; text: string } | undefined {
  const line = lines[index] ?? ''
  const marked = /^(#{1,6}|={1,6}) +([^\s=].{0,200})/.exec(line)
  if (marked) return { level: marked[1]?.length ?? 1, text: marked[2] ?? '' }
  const [above = '', below = ''] = [lines[index - 1], lines[index + 1]]
  if (!UNDERLINE.test(below) || !line.trim() || line.length >= 200) return undefined
  // reStructuredText may draw the same line above a title too, where a Markdown file has its front matter.
  const isOverlined = above === below && below.length > 3
  if (above.trim() && !isOverlined) return undefined
  return { level: UNDERLINE_LEVELS.indexOf(below.charAt(0)) + 1, text: line.trim() }
}

function proseLandmarks(lines: readonly string[]): Landmark[] {
  const byLevel: string[] = []
  let plain: Landmark = { trail: [], starts: false }
  return lines.map((line, index) => {
    if (/^\s*(?:```|~~~(?!~))/.test(line)) plain = { ...plain, inBlock: !plain.inBlock }
    const heading = plain.inBlock ? undefined : headingAt(lines, index)
    if (!heading) return plain
    byLevel.length = heading.level
    byLevel[heading.level - 1] = heading.text
    plain = { trail: byLevel.filter(Boolean), starts: false }
    return { ...plain, starts: true }
  })
}

/** A definition lasts until the next line that is indented no further, but for the brackets that end its signature. */
function codeLandmarks(lines: readonly string[]): Landmark[] {
  const landmarks: Landmark[] = []
  let open: { name: string; indent: number; line: string }[] = []
  let trail: string[] = []
  let inDocstring = false
  for (const [index, line] of lines.entries()) {
    const indent = indentOf(line)
    const isQuoted = inDocstring
    if (line.includes('"""') && line.split('"""').length % 2 === 0) inDocstring = !inDocstring
    const parent = open.findLast((each) => each.indent < indent)?.line ?? ''
    const defines = isQuoted ? undefined : (definitionAt(lines, index) ?? memberIn(line, parent))
    const goesOn = isQuoted || indent === line.length || /^\s*(?:[){>]|where\b|#|\w+:$)/.test(line)
    if (defines || (!goesOn && indent <= (open.at(-1)?.indent ?? -1))) {
      open = open.filter((each) => each.indent < indent)
      if (defines) open.push({ name: defines.name, indent, line })
      trail = open.map(({ name }) => name)
    }
    landmarks.push({ trail, starts: false, defines, inBlock: isQuoted })
    if (!defines) continue
    const isPreamble = (above: number): boolean => landmarks[above]?.inBlock || PREAMBLE.test(lines[above] ?? '')
    let start = index
    while (index - start < MAX_PREAMBLE && isPreamble(start - 1)) start--
    ;(landmarks[start] as Landmark).starts = true
  }
  return landmarks
}

function landmarksOf(path: string, lines: readonly string[]): Landmark[] {
  if (isProse(path)) return proseLandmarks(lines)
  return isCode(path) ? codeLandmarks(lines) : []
}

export function sectionsOf(path: string, lines: readonly string[]): Section[] {
  const landmarks = landmarksOf(path, lines)
  const prose = !isCode(path)
  const [atStart, atBlank, longest] = prose ? SIZES.prose : SIZES.code
  const sections: Section[] = []
  let from = 0
  let size = 0
  let hasBody = false
  const close = (end: number): void => {
    let to = end
    while (from < to && !lines[from]?.trim()) from++
    while (to > from && !lines[to - 1]?.trim()) to--
    const own = landmarks.slice(from, to)
    const lead = prose ? own.at(-1) : (own.find(({ defines }) => defines) ?? own[0])
    if (from < to)
      sections.push({ from, to, trail: lead?.trail ?? [], defines: own.flatMap(({ defines }) => defines ?? []) })
    from = end
    size = 0
    hasBody = false
  }
  for (const [index, line] of lines.entries()) {
    const { starts = false, inBlock = false } = landmarks[index] ?? {}
    const blank = !line.trim()
    const full = size + (hasBody ? line.length : 0) > longest || index - from >= MAX_LINES
    const breaks = (starts && size >= atStart) || (blank && !inBlock && size >= atBlank)
    if (full || (hasBody && breaks)) close(index)
    hasBody ||= !blank && !(prose && starts)
    size += line.length + 1
  }
  close(lines.length)
  return sections
}

export function withinOf(trail: readonly string[]): string {
  return clip(trail.slice(-MAX_TRAIL).join(' > '), MAX_WITHIN)
}

/** Names what each line, counted from 0, stands in. */
export function enclosingOf(path: string, lines: readonly string[]): (line: number) => string {
  const landmarks = landmarksOf(path, lines)
  return (line) => withinOf(landmarks[line]?.trail ?? [])
}

/** A document says what it is about in its title and first sentences, once badges, markup and code are left out. */
export function openingOf(text: string): string {
  return text
    .slice(0, 4000)
    .replace(/```[^`]*```|!\[[^\]\n]*\]|\]\([^)\n]*\)|<[^<>]*>|https?:\S+/g, ' ')
    .replace(/[\s[\]#*=>-]+/g, ' ')
    .slice(0, OPENING)
}

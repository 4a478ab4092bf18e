// Text that is wrapped to fit, and only as far as it is read.
import { type Cell, cutRow, gutter, type Row, rowWidth, type Tone } from './text.ts'
import { wrapRow } from './wrap.ts'

export interface Paragraph extends Cell {
  /** Goes before each line. */
  readonly margin?: string
  /** Goes before the first line, and the others hang under its end. */
  readonly lead?: Cell
  /** Lays out a text that has a format, such as Markdown. Undefined leaves it plain. */
  readonly format?: (paragraph: Paragraph, width: number) => Row[] | undefined
  /** Of code: its language, and the number of its first line. */
  readonly language?: string
  readonly firstLine?: number
  /** The fence of a Markdown code block that began in an earlier paragraph. */
  readonly fence?: string
  /** In a conversation, the number of the message that it belongs to. */
  readonly seq?: number
  /** Its message is long and far off, so only its start was read. */
  readonly partial?: boolean
}

/** A plain string is a paragraph with no tone, and what is false is left out. */
export type Body = readonly (Paragraph | string | false | null | undefined)[]

/** Behind a margin, another person's text cannot pass for our own lines. */
export const MARGIN = '▎ '
export const quoted = (text: string): Paragraph => ({ text, margin: MARGIN })
export const indented = (text: string, tone?: Tone): Paragraph => ({ text, tone, margin: '  ' })

/** Joins the blocks that hold something, with an empty line between them. */
export function spaced(...blocks: Body[]): Body {
  return blocks.filter((block) => block.some(Boolean)).flatMap((block, index) => (index > 0 ? ['', ...block] : block))
}

export function paragraphs(body: Body): Paragraph[] {
  return body.flatMap((each) => (typeof each === 'string' ? { text: each } : each || []))
}

function plainRows({ text, tone }: Paragraph, width: number): Row[] {
  return text.split('\n').flatMap((line) => {
    // A quotation keeps its mark on each row, as an indented text keeps its indent.
    const indent = /^ *(?:> +|- )?/.exec(line.slice(0, width >> 1))?.[0] ?? ''
    const underBullet = indent.replace('-', ' ')
    const rows = wrapRow([{ text: line.slice(indent.length), tone }], width - indent.length)
    return rows.map((row, index) => [{ text: index === 0 ? indent : underBullet, tone }, ...row])
  })
}

const laidOut = new WeakMap<Paragraph, { width: number; rows: Row[] }>()

/** At least one row. */
export function rowsOf(paragraph: Paragraph, width: number): Row[] {
  const known = laidOut.get(paragraph)
  if (known?.width === width) return known.rows
  const lead = paragraph.lead && cutRow([paragraph.lead], width >> 1)
  const margin = lead ? ' '.repeat(rowWidth(lead)) : (paragraph.margin ?? '')
  const room = Math.max(2, width - margin.length)
  const formatted = paragraph.format?.(paragraph, room)
  const bare = formatted?.length ? formatted : plainRows(paragraph, room)
  const rows = bare.map((row, index) => [...((index === 0 && lead) || [gutter(margin)]), ...row])
  laidOut.set(paragraph, { width, rows })
  return rows
}

/** All the rows of a short text. */
export const allRows = (body: Body, width: number): Row[] => paragraphs(body).flatMap((each) => rowsOf(each, width))

// Turns a file that the gate has opened into masked text. No other text of a shared file goes any further.
import { decodeText } from '../../decode.ts'
import { normalize } from '../../unicode.ts'
import { maskSecrets } from '../mask/secrets.ts'
import type { Unreadable } from '../types.ts'
import {
  type DocumentFormat,
  formatOf,
  isBinary,
  isJson,
  isMarkup,
  isUnsupported,
  MAX_DOCUMENT_BYTES,
  MAX_TEXT_BYTES,
  unescapeJson,
} from './formats.ts'
import { withoutStrayLines } from './stray-lines.ts'

export interface RawFile {
  readonly name: string
  readonly size: number
  /** The same for the same bytes. With one, a document's text is kept for the next search. */
  readonly key?: string
  bytes(): Buffer | Promise<Buffer>
}

/** A whole file as a contact may see it, with secrets masked and `\n` between lines, or why there is none. */
export type Contents =
  | {
      readonly text: string
      /** The lines, counted from 1, that hold a stray byte or a NUL, and so are masked whole. */
      readonly withheld?: readonly number[]
      readonly problem?: undefined
    }
  | { readonly text?: undefined; readonly withheld?: undefined; readonly problem: Unreadable }

/** A fragment of a page with a template's marks in it is code, and is read as such. */
const TEMPLATE_MARK = /\{[{%]|<[%?]| (?:\*ng|v-(?:if|for)|th:)/
const WHOLE_PAGE = /<(?:!doctype html|html|body)\b/i

const tidy = (text: string): string => normalize(text.replace(/\r\n?/g, '\n'))

/** Masking sees the whole text, so no range of lines can cut a secret from what marks it as one. */
async function textFrom(name: string, text: string): Promise<string> {
  const masked = await maskSecrets(tidy(text), name)
  const unescaped = isJson(name) ? unescapeJson(masked) : masked
  return unescaped === masked ? masked : maskSecrets(normalize(unescaped), name)
}

async function plainContents(bytes: Buffer, name: string): Promise<Contents> {
  const { text, hasBadByte, hasNul } = decodeText(bytes)
  if (!hasBadByte && !hasNul) return { text: await textFrom(name, text) }
  return withoutStrayLines(text.replace(/\r\n?/g, '\n'), (whole) => textFrom(name, whole))
}

async function documentContents(file: RawFile, format: DocumentFormat): Promise<Contents> {
  const { name } = file
  const { extract } = await import('./extract.ts')
  const bytes = isMarkup(format) ? await file.bytes() : undefined
  const source = bytes ? decodeText(bytes).text : ''
  const asSource = (problem: Unreadable): Promise<Contents> | Contents =>
    bytes && bytes.length <= MAX_TEXT_BYTES ? plainContents(bytes, name) : { problem }
  if (format === 'html' && TEMPLATE_MARK.test(source) && !WHOLE_PAGE.test(source)) return asSource('too_large')

  const { text, problem } = await extract(format, async () => bytes ?? file.bytes())
  if (problem === 'damaged' && format === 'notebook') return { problem }
  // A page with no text, such as one that only loads a script, still has its source.
  if (problem) return asSource(problem)
  const mask = (extracted: string): Promise<string> => maskSecrets(tidy(extracted), name, source)
  const hasStrays = bytes !== undefined && /[\0\ufffd]/.test(text)
  return hasStrays ? withoutStrayLines(text, mask) : { text: await mask(text.replaceAll('\0', '')) }
}

export async function contentsFrom(file: RawFile): Promise<Contents> {
  const { name, size, key } = file
  if (isBinary(name)) return { problem: 'binary' }
  if (isUnsupported(name)) return { problem: 'format' }
  const format = formatOf(name)
  if (size > (format ? MAX_DOCUMENT_BYTES : MAX_TEXT_BYTES)) return { problem: 'too_large' }
  if (!format) return plainContents(await file.bytes(), name)
  if (key === undefined) return documentContents(file, format)
  const { remembered } = await import('./extract.ts')
  return remembered(`${format} ${key}`, () => documentContents(file, format))
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}

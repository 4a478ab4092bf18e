// Finds the secrets in a file that is about to be sent: text, a document, or anything else with some text in it.
import { open } from 'node:fs/promises'
import { decodeText } from '../../decode.ts'
import { formatOf, isJson, isMarkup, MAX_DOCUMENT_BYTES, unescapeJson } from '../documents/formats.ts'
import { type FoundSecret, findSecrets, maskSecrets } from './secrets.ts'

/** One given by its path is read in pieces, so give the private copy that will be sent. */
export type OutgoingFile =
  { readonly name: string; readonly bytes: Uint8Array } | { readonly name: string; readonly path: string }

interface FileScan {
  readonly found: readonly FoundSecret[]
  /** The file with its secrets masked, if it has any and can be masked. */
  readonly masked?: Buffer
}

type ReadAt = (position: number, length: number) => Promise<Buffer>

const MAX_MASKED_BYTES = 16 * 1024 * 1024
const PIECE = 1024 * 1024
/** Longer than any secret, so that none is cut in two. */
const OVERLAP = 32 * 1024
/** Each piece follows the start of the file, which has its byte order mark and its column titles. */
const HEAD = 2048
const MAX_FOUND = 1000
const FEW_STRAYS = 8
/** Controls that no text has, in whatever encoding. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const NOISE = /(?![\0\t-\r\x1b])\p{Cc}/u

function count(text: string, character: string): number {
  let total = 0
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) total++
  return total
}

const asciiStretches = (bytes: Buffer): string =>
  bytes
    .toString('latin1')
    .match(/[\t\n\r -~]{20,100000}/g)
    ?.join('\n') ?? ''

/** The hits of both, with each line's from the first that has any. */
function union(first: readonly FoundSecret[], second: readonly FoundSecret[]): FoundSecret[] {
  const lines = new Set(first.map(({ line }) => line))
  return [...first, ...second.filter(({ line }) => !lines.has(line))]
}

/** Stray bytes must not switch the scan off. But noise would look like a password sooner or later, so it is left out. */
async function findInBytes(bytes: Buffer, name: string): Promise<FoundSecret[]> {
  const { text, hasBadByte, hasNul } = decodeText(bytes)
  const isNoisy = hasBadByte && count(text, '\ufffd') > Math.max(FEW_STRAYS, text.length / 50) && NOISE.test(text)
  if (isNoisy) return (await findSecrets(asciiStretches(bytes))).map(({ kind }) => ({ kind }))
  const plain = hasNul ? text.replaceAll('\0', '') : text
  const found = await findSecrets(plain, name)
  if (isJson(name) && plain.includes('\\u')) return union(found, await findSecrets(unescapeJson(plain), name))
  // A name such as "contraseña" may be among what could not be decoded.
  return hasBadByte ? union(found, await findSecrets(bytes.toString('latin1'), name)) : found
}

async function findInDocument(bytes: Buffer, name: string): Promise<FoundSecret[]> {
  const format = formatOf(name)
  if (!format) return []
  const { extract } = await import('../documents/extract.ts')
  const { text = '' } = await extract(format, async () => bytes)
  // The lines of the extracted text are not the file's.
  return (await findSecrets(text)).map(({ kind }) => ({ kind }))
}

async function scanWhole(bytes: Buffer, name: string): Promise<FileScan> {
  const format = formatOf(name)
  const inBytes = await findInBytes(bytes, name)
  const inDocument = await findInDocument(bytes, name)
  const found = inDocument.length > inBytes.length ? inDocument : inBytes
  if (found.length === 0 || bytes.length > MAX_MASKED_BYTES || (format && !isMarkup(format))) return { found }
  const { text, hasBadByte, hasNul } = decodeText(bytes)
  if (hasBadByte || hasNul) return { found }
  // It is sent as UTF-8, and keeps a byte order mark, by which spreadsheets know that.
  const mark = bytes.subarray(0, 3).equals(Buffer.from(text.slice(0, 3)).subarray(0, 3)) ? '' : '\ufeff'
  const masked = Buffer.from(mark + (await maskSecrets(text, name)))
  const remaining = [...(await findInDocument(masked, name)), ...(isJson(name) ? await findInBytes(masked, name) : [])]
  return remaining.length > 0 ? { found } : { found, masked }
}

async function scanPieces(readAt: ReadAt, size: number, name: string): Promise<FileScan> {
  const head = await readAt(0, HEAD)
  const linesIn = (...parts: Buffer[]): number => count(decodeText(Buffer.concat(parts)).text, '\n')
  const headLines = linesIn(head)
  let found: FoundSecret[] = []
  let linesPassed = 0
  for (let start = HEAD; start < size && found.length < MAX_FOUND; start += PIECE) {
    const piece = await readAt(start, PIECE + OVERLAP)
    const hits = await findInBytes(Buffer.concat([head, piece]), name)
    const placed = hits.map(({ kind, line }) => ({ kind, line: line && line > headLines ? line + linesPassed : line }))
    found = union(found, placed)
    linesPassed += linesIn(head, piece.subarray(0, PIECE)) - headLines
  }
  return { found }
}

async function scan(readAt: ReadAt, size: number, name: string): Promise<FileScan> {
  const limit = formatOf(name) ? MAX_DOCUMENT_BYTES : MAX_MASKED_BYTES
  return size <= limit ? scanWhole(await readAt(0, size), name) : scanPieces(readAt, size, name)
}

export async function scanFile(file: OutgoingFile): Promise<FileScan> {
  if ('bytes' in file) {
    const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length)
    return scan(async (position, length) => bytes.subarray(position, position + length), bytes.length, file.name)
  }
  const handle = await open(file.path)
  const readAt: ReadAt = async (position, length) => {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position)
    return buffer.subarray(0, bytesRead)
  }
  try {
    return await scan(readAt, (await handle.stat()).size, file.name)
  } finally {
    await handle.close()
  }
}

// Finds the secrets in a file that is about to be sent: text, a document, an archive, or anything else with some text in it.
import { open } from 'node:fs/promises'
import { decodeText } from '../../decode.ts'
import { formatOf, isJson, isMarkup, MAX_DOCUMENT_BYTES, unescapeJson } from '../documents/formats.ts'
import { unpacked } from './archives.ts'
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
/** A larger file than `whole` is scanned a piece at a time. */
const SIZES = { whole: MAX_MASKED_BYTES, piece: 1024 * 1024 }
/** Longer than any secret, so that none is cut in two. */
const OVERLAP = 32 * 1024
/** Each piece follows the start of the file, which has its byte order mark and its column titles. */
const HEAD = 2048
const MAX_FOUND = 1000
const SAMPLE = 16 * 1024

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

/** Text in any encoding has next to no control characters, and compressed or compiled data has many. */
function isNoise(bytes: Buffer): boolean {
  const middle = Math.max(0, Math.floor(bytes.length / 4) * 2 - SAMPLE / 2)
  const { text, hasBadByte } = decodeText(
    Buffer.concat([bytes.subarray(0, 2), bytes.subarray(middle, middle + SAMPLE)]),
  )
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = text.match(/[\x01-\x07\x0e-\x1a]/g)?.length ?? 0
  // In a very short file, a few are no evidence by themselves.
  return controls > text.length / 50 && (controls > 8 || hasBadByte)
}

/** Stray bytes must not switch the scan off. But noise would look like a password sooner or later, so it is left out. */
async function findInBytes(bytes: Buffer, name: string): Promise<FoundSecret[]> {
  if (isNoise(bytes)) return (await findSecrets(asciiStretches(bytes))).map(({ kind }) => ({ kind }))
  const { text, hasBadByte, hasNul } = decodeText(bytes)
  const plain = hasNul ? text.replace(/\0+/g, '') : text
  const found = await findSecrets(plain, name)
  if (isJson(name) && plain.includes('\\u')) return union(found, await findSecrets(unescapeJson(plain), name))
  // A name such as "contraseña" may be among what could not be decoded.
  return hasBadByte ? union(found, await findSecrets(bytes.toString('latin1'), name)) : found
}

async function findInDocument(bytes: Buffer, name: string): Promise<FoundSecret[]> {
  const format = formatOf(name)
  if (!format) return []
  const { extract } = await import('../documents/extract.ts')
  // Hidden text can part a name from its value, so what a reader sees is scanned by itself first.
  for (const withUnseen of isMarkup(format) ? [false] : [false, true]) {
    const { text = '' } = await extract(format, async () => bytes, { withUnseen })
    const found = await findSecrets(text)
    // The lines of the extracted text are not the file's.
    if (found.length > 0) return found.map(({ kind }) => ({ kind }))
  }
  return []
}

async function findInArchive(bytes: Buffer, name: string): Promise<FoundSecret[]> {
  const found: FoundSecret[] = []
  for (const entry of await unpacked(bytes, name)) {
    const inBytes = await findInBytes(entry.bytes, entry.name)
    for (const { kind } of inBytes.length > 0 ? inBytes : await findInDocument(entry.bytes, entry.name))
      if (found.length < MAX_FOUND) found.push({ kind })
  }
  return found
}

async function scanWhole(bytes: Buffer, name: string): Promise<FileScan> {
  const format = formatOf(name)
  const inArchive = format ? [] : await findInArchive(bytes, name)
  if (inArchive.length > 0) return { found: inArchive }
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

async function scanPieces(readAt: ReadAt, size: number, name: string, step: number): Promise<FileScan> {
  const head = await readAt(0, HEAD)
  const linesIn = (bytes: Buffer): number => count(decodeText(bytes).text, '\n')
  const headLines = linesIn(head)
  let found: FoundSecret[] = []
  let linesPassed = 0
  for (let start = HEAD; start < size && found.length < MAX_FOUND; start += step) {
    const piece = Buffer.concat([head, await readAt(start, step + OVERLAP)])
    const hits = await findInBytes(piece, name)
    const placed = hits.map(({ kind, line }) => ({ kind, line: line && line > headLines ? line + linesPassed : line }))
    found = union(found, placed)
    if (!isNoise(piece)) linesPassed += linesIn(piece.subarray(0, HEAD + step)) - headLines
  }
  return { found }
}

async function scan(readAt: ReadAt, size: number, name: string, sizes: typeof SIZES): Promise<FileScan> {
  const limit = formatOf(name) ? MAX_DOCUMENT_BYTES : sizes.whole
  return size <= limit ? scanWhole(await readAt(0, size), name) : scanPieces(readAt, size, name, sizes.piece)
}

export async function scanFile(file: OutgoingFile, sizes = SIZES): Promise<FileScan> {
  if ('bytes' in file) {
    const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length)
    return scan(async (position, length) => bytes.subarray(position, position + length), bytes.length, file.name, sizes)
  }
  const handle = await open(file.path)
  const readAt: ReadAt = async (position, length) => {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position)
    return buffer.subarray(0, bytesRead)
  }
  try {
    return await scan(readAt, (await handle.stat()).size, file.name, sizes)
  } finally {
    await handle.close()
  }
}

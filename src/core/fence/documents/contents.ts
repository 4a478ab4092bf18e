import { closeSync, readSync } from 'node:fs'
import type { Opened } from '../gate/disk.ts'
import { maskSecrets } from '../mask/secrets.ts'
import type { Unreadable } from '../types.ts'

export const MAX_TEXT_BYTES = 8 * 1024 * 1024
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024

/** A whole file as a contact may see it, with secrets masked and `\n` between lines, or why there is none. */
export type Contents =
  { readonly text: string; readonly problem?: undefined } | { readonly text?: undefined; readonly problem: Unreadable }

export function isDocument(name: string): boolean {
  return /\.(?:pdf|docx)$/i.test(name)
}

/** No more than the size at opening, however the file grows. */
export function bytesOf({ fd, stats }: Opened): Buffer {
  const bytes = Buffer.allocUnsafe(stats.size)
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, 0))
}

/** UTF-8, or UTF-16 where a byte order mark says so. Nothing is guessed, so nothing comes out garbled. */
export function decode(bytes: Buffer): Contents {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8'
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    return text.includes('\0') ? { problem: 'binary' } : { text: tidy(text) }
  } catch {
    return { problem: bytes.includes(0) ? 'binary' : 'encoding' }
  }
}

function tidy(text: string): string {
  return text.replace(/\r\n?/g, '\n').normalize()
}

/** Closes the file. Masking sees the whole text, so no range of lines can cut a secret from what marks it as one. */
export async function contentsOf(file: Opened, name: string): Promise<Contents> {
  try {
    if (file.stats.size > (isDocument(name) ? MAX_DOCUMENT_BYTES : MAX_TEXT_BYTES)) return { problem: 'too_large' }
    return isDocument(name) ? await documentContents(file, name) : await masked(decode(bytesOf(file)))
  } finally {
    closeSync(file.fd)
  }
}

async function masked(contents: Contents): Promise<Contents> {
  return contents.problem ? contents : { text: await maskSecrets(contents.text) }
}

async function documentContents(file: Opened, name: string): Promise<Contents> {
  const { extract, remembered } = await import('./documents.ts')
  return remembered(file.stats, async () => {
    const text = await extract(/\.pdf$/i.test(name) ? 'pdf' : 'docx', () => bytesOf(file))
    if (text === undefined) return { problem: 'damaged' }
    if (text.length > MAX_TEXT_BYTES) return { problem: 'too_large' }
    return text.trim() ? masked({ text: tidy(text.replaceAll('\0', '').trimEnd()) }) : { problem: 'no_text' }
  })
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n')
}

// Unpacks a zip or gzip file that is about to be sent, so that what it holds can be scanned.
import { createGunzip } from 'node:zlib'
import { isBinary } from '../documents/formats.ts'

export interface Unpacked {
  readonly name: string
  readonly bytes: Buffer
}

/** What lies beyond this is not looked at. */
const MAX_UNPACKED = 16 * 1024 * 1024

async function fromZip(bytes: Buffer): Promise<Unpacked[]> {
  const { unzipSync } = await import('fflate')
  let room = MAX_UNPACKED
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (isBinary(name) || originalSize > room) return false
    room -= originalSize
    return true
  }
  return Object.entries(unzipSync(bytes, { filter })).map(([name, entry]) => ({ name, bytes: Buffer.from(entry) }))
}

/** A tar inside it is left whole, since its files lie there as they are. */
async function fromGzip(bytes: Buffer, name: string): Promise<Unpacked[]> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of createGunzip().end(bytes)) {
    chunks.push(chunk)
    size += chunk.length
    if (size >= MAX_UNPACKED) break
  }
  return [{ name: name.replace(/\.gz$/i, ''), bytes: Buffer.concat(chunks) }]
}

/** Empty for anything else, and for an archive that is damaged or encrypted. */
export async function unpacked(bytes: Buffer, name: string): Promise<Unpacked[]> {
  const signature = bytes.toString('latin1', 0, 4)
  if (signature === 'PK\x03\x04') return fromZip(bytes).catch(() => [])
  return signature.startsWith('\x1f\x8b') ? fromGzip(bytes, name).catch(() => []) : []
}

import { readFileSync } from 'node:fs'
import { decodeText } from '../../decode.ts'
import { type FoundSecret, findSecrets, maskSecrets } from './secrets.ts'

/** One given by its path is read in pieces, so give the private copy that will be sent. */
export type OutgoingFile =
  { readonly name: string; readonly bytes: Uint8Array } | { readonly name: string; readonly path: string }

export async function scanFile(file: OutgoingFile): Promise<{ found: FoundSecret[]; masked?: Buffer }> {
  const { text, hasBadByte, hasNul } = decodeText('bytes' in file ? file.bytes : readFileSync(file.path))
  const found = await findSecrets(text)
  return found.length === 0 || hasBadByte || hasNul
    ? { found }
    : { found, masked: Buffer.from(await maskSecrets(text)) }
}

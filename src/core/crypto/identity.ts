import { randomUUID } from 'node:crypto'
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '../decode.ts'
import { BridgeError, hasCode } from '../errors.ts'
import { parseJson } from '../text.ts'
import { HEX_32, isSecretKey, type Keys, keysFrom, randomSecretKey } from './keys.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    identity_damaged: { path: string }
  }
}

export function identityFile(dir: string): string {
  return join(dir, 'identity.json')
}

/** Gives undefined when there is none yet. A damaged file is never replaced. */
export function readIdentity(dir: string): Keys | undefined {
  const path = identityFile(dir)
  if (!existsSync(path)) return undefined
  const saved = parseJson(decodeText(readFileSync(path)).text) as Record<string, unknown> | undefined
  const hex = saved?.version === 1 ? String(saved.secretKey).trim().toLowerCase() : ''
  const secretKey = Buffer.from(hex, 'hex')
  if (!HEX_32.test(hex) || !isSecretKey(secretKey)) throw new BridgeError('identity_damaged', { path })
  return keysFrom(secretKey)
}

/** Gives the identity that ends up on disk: linking a finished file is atomic, and the loser of a race reads the winner's. */
export function createIdentity(dir: string, secretKey: Uint8Array = randomSecretKey()): Keys {
  const draft = join(dir, `identity.${randomUUID()}.tmp`)
  const text = `${JSON.stringify({ version: 1, secretKey: Buffer.from(secretKey).toString('hex') })}\n`
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true })
    linkSync(draft, identityFile(dir))
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error
  } finally {
    rmSync(draft, { force: true })
  }
  return readIdentity(dir) as Keys
}

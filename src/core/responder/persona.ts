import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { decode } from '../fence/documents/contents.ts'

const MAX_BYTES = 64 * 1024

export function personaFile(dir: string): string {
  return join(dir, 'persona.md')
}

/** The owner's standing instructions, read anew for each question. Empty if there are none, undefined if unusable. */
export function readPersona(dir: string): string | undefined {
  const file = personaFile(dir)
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats) return ''
  return stats.isFile() && stats.size <= MAX_BYTES ? decode(readFileSync(file)).text?.trim() : undefined
}

import { createHash } from 'node:crypto'
import { ASKER_PREFIX, type AskerFile } from '../types.ts'
import { EMPTY_SOURCE, type Source } from './source.ts'

/** The asker's attachments, as one flat folder in memory. They never reach the disk, where an agent could load them. */
export function askerSource(files: readonly AskerFile[]): Source {
  const texts = new Map(files.map(({ name, text }) => [ASKER_PREFIX + name, text]))
  return {
    ...EMPTY_SOURCE,
    look: (path) => (texts.has(path) ? { real: path, kind: 'file' } : undefined),
    entries: () => [...texts.keys()].map((name) => ({ name, kind: 'file' })),
    open(real) {
      const text = texts.get(real)
      if (text === undefined) return undefined
      const bytes = Buffer.from(text)
      const version = createHash('sha256').update(bytes).digest('hex')
      return { size: bytes.length, version, bytes: async () => bytes, close() {} }
    },
  }
}

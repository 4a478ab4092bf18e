import { extname } from 'node:path'
import { fold, oneLine, withoutInvisibles } from '../../text.ts'
import { normalize } from '../../unicode.ts'

/** Well under the 255 bytes of a file name, in any script. */
const MAX_STEM = 50
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i
/** What a coding agent obeys, unasked, once it opens the folder. */
const INSTRUCTIONS = /^(claude|agents|gemini)(\.\w+)?\.md$/i

/** One part of a path that is harmless on any system, and in a shell. */
export function safeName(name: string): string {
  const last = normalize(oneLine(name), 'NFKC').split(/[/\\]/).at(-1) ?? ''
  const plain = withoutInvisibles(last)
    .replace(/[^\p{L}\p{M}\p{N} ._+,@=-]/gu, '_')
    .replace(/^[-. ]+|[. ]+$/g, '')
  const extension = /^\.\w{1,12}$/.test(extname(plain)) ? extname(plain) : ''
  const stem = [...plain.slice(0, plain.length - extension.length)].slice(0, MAX_STEM).join('')
  const safe = (stem.replace(/[. ]+$/, '') || 'file') + extension
  return DEVICE.test(safe) || INSTRUCTIONS.test(safe) ? `_${safe}` : safe
}

/** Safe names that also differ on a file system which ignores case and accents. */
export function safeNames(names: readonly string[]): string[] {
  const taken = new Set<string>()
  return names.map(safeName).map((name) => {
    let free = name
    for (let copy = 2; taken.has(fold(free.toUpperCase())); copy++) free = `${copy}-${name}`
    taken.add(fold(free.toUpperCase()))
    return free
  })
}

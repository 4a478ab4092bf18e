// An Office file is a zip of XML parts (ECMA-376). Each part is walked as a stream, and no tree of it is built.
import { posix } from 'node:path'
import { StringDecoder } from 'node:string_decoder'
import { unzipSync } from 'fflate'
import { SaxesParser } from 'saxes'
import { TooLarge } from './lines.ts'

/** By name, with no prefix. A relationship's `r:id` is `rid`. */
export type XmlAttributes = Readonly<Record<string, string | undefined>>

export interface XmlVisitor {
  /** Gives `'skip'` to pass over the element and all that is in it. */
  open?(name: string, attributes: XmlAttributes, parent: string): unknown
  close?(name: string): void
  text?(text: string, parent: string): void
}

export interface Relationship {
  readonly type: string
  /** A part's path, or an address. */
  readonly target: string
}

const MAX_UNPACKED = 64 * 1024 * 1024
const SLICE = 64 * 1024
/** The parser holds a whole tag or text in memory, and each element that is still open. */
const MAX_TOKEN = 2 * 1024 * 1024
const MAX_DEPTH = 200
const MAX_RELATIONSHIPS = 100_000

const localName = (name: string): string => name.slice(name.indexOf(':') + 1)

/** V8 keeps a longer substring as a view, which would keep the whole slice of XML around it in memory. */
const detached = (text: string): string => (text.length < 13 ? text : Buffer.from(text).toString())

/** A switch in these formats is on unless it says otherwise. */
export const isOn = (value: string | undefined): boolean => !/^(?:0|false|off)$/.test(value ?? '')

export class OfficeFile {
  #unpacked = 0

  constructor(private readonly bytes: Uint8Array) {}

  #part(path: string): Uint8Array | undefined {
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      if (name.replaceAll('\\', '/').toLowerCase() !== path.toLowerCase()) return false
      this.#unpacked += originalSize
      if (this.#unpacked > MAX_UNPACKED) throw new TooLarge()
      return true
    }
    return Object.values(unzipSync(this.bytes, { filter }))[0]
  }

  paths(): string[] {
    const paths: string[] = []
    const filter = ({ name }: { name: string }): boolean => {
      paths.push(name.replaceAll('\\', '/'))
      return false
    }
    unzipSync(this.bytes, { filter })
    return paths
  }

  /** A part that is missing is taken as empty. */
  walk(path: string | undefined, visitor: XmlVisitor): void {
    const part = path === undefined ? undefined : this.#part(path)
    if (!part) return
    const parser = new SaxesParser({ position: false })
    const open: string[] = []
    let skippedAt = Number.POSITIVE_INFINITY
    let pending = 0
    parser.on('opentag', (tag) => {
      pending = 0
      const name = localName(tag.name)
      const parent = open.at(-1) ?? ''
      if (open.push(name) > MAX_DEPTH) throw new Error('The elements nest too deeply.')
      if (open.length > skippedAt) return
      const attributes: Record<string, string> = {}
      for (const [key, value] of Object.entries(tag.attributes))
        attributes[key === 'r:id' ? 'rid' : localName(key)] = detached(value)
      if (visitor.open?.(name, attributes, parent) === 'skip') skippedAt = open.length
    })
    parser.on('closetag', () => {
      if (open.length < skippedAt) visitor.close?.(open.at(-1) ?? '')
      if (open.length === skippedAt) skippedAt = Number.POSITIVE_INFINITY
      open.pop()
    })
    parser.on('text', (text) => {
      if (open.length < skippedAt) visitor.text?.(detached(text), open.at(-1) ?? '')
    })
    const decoder = new StringDecoder()
    for (let start = 0; start < part.length; start += SLICE) {
      pending += SLICE
      if (pending > MAX_TOKEN) throw new TooLarge()
      parser.write(decoder.write(part.subarray(start, start + SLICE)))
    }
    parser.close()
  }

  /** What a part refers to, by id. */
  relationships(path: string): Map<string, Relationship> {
    const folder = posix.dirname(path)
    const found = new Map<string, Relationship>()
    this.walk(posix.join(folder, '_rels', `${posix.basename(path)}.rels`), {
      open(_name, { Id = '', Type = '', Target = '', TargetMode }) {
        const target = TargetMode === 'External' ? Target : posix.resolve('/', folder, Target).slice(1)
        if (found.set(Id, { type: posix.basename(Type), target }).size > MAX_RELATIONSHIPS) throw new TooLarge()
      },
    })
    return found
  }

  mainPart(usual: string): string {
    return partOfType(this.relationships(''), 'officeDocument') ?? usual
  }
}

export function partOfType(relationships: ReadonlyMap<string, Relationship>, type: string): string | undefined {
  return [...relationships.values()].find((each) => each.type === type)?.target
}

// The text of a case as a function of its versions, whatever order they came in. See docs/protocol-cases.md.
import { hash } from 'node:crypto'
import { merge, mergeUnrelated, mergeWithoutBase } from './merge.ts'

/** For each author, how many of their versions. */
export type Counts = Readonly<Record<string, number>>

/** By author and then by count, the tags of the versions that are meant. Where it is silent, any is. */
export type Tags = Readonly<Record<string, Readonly<Record<number, readonly string[]>>>>

/**
 * Names a set of versions, even while some of them are still on their way. Counts alone would do, but a home that is
 * restored from a backup uses a count again, so tags say which version of each count is in the set.
 */
export interface Ancestry {
  readonly counts: Counts
  readonly tags: Tags
}

export interface VersionKey {
  readonly author: string
  readonly count: number
  readonly tag: string
  /** The sum of its counts. It is higher than that of any version which it includes. */
  readonly number: number
}

export interface VersionContent {
  readonly parents: Ancestry
  readonly text: string
}

export interface CaseHistory {
  readonly versions: readonly VersionKey[]
  load(version: VersionKey): Promise<VersionContent>
}

export const NO_ANCESTRY: Ancestry = { counts: {}, tags: {} }

export function total(counts: Counts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0)
}

/** The tag leaves out spaces, since 1.0 stores a text without those at the ends of its lines. */
export function keyOf(author: string, parents: Counts, text: string, remarks: readonly string[]): VersionKey {
  const content = JSON.stringify([Object.entries(parents).sort(), text.replace(/\s/g, ''), remarks])
  const tag = hash('sha256', content).slice(0, 12)
  return { author, count: (parents[author] ?? 0) + 1, tag, number: total(parents) + 1 }
}

function holds({ counts, tags }: Ancestry, { author, count, tag }: Omit<VersionKey, 'number'>): boolean {
  return count <= (counts[author] ?? 0) && (tags[author]?.[count]?.includes(tag) ?? true)
}

function combine(
  one: Ancestry,
  other: Ancestry,
  pickCount: (one: number, other: number) => number,
  pickTags: (one: readonly string[], other: readonly string[]) => string[],
): Ancestry {
  const counts: Record<string, number> = {}
  const tags: Record<string, Record<number, readonly string[]>> = {}
  for (const author of Object.keys({ ...one.counts, ...other.counts }).sort()) {
    const highest = pickCount(one.counts[author] ?? 0, other.counts[author] ?? 0)
    if (highest === 0) continue
    const byCount: Record<number, readonly string[]> = {}
    for (const count of Object.keys({ ...one.tags[author], ...other.tags[author] }).map(Number)) {
      const [first, second] = [one.tags[author]?.[count], other.tags[author]?.[count]]
      if (count <= highest) byCount[count] = first && second ? pickTags(first, second) : (first ?? second ?? [])
    }
    counts[author] = highest
    tags[author] = byCount
  }
  return { counts, tags }
}

const union = (one: Ancestry, other: Ancestry): Ancestry =>
  combine(one, other, Math.max, (first, second) => [...new Set([...first, ...second])].sort())

const intersection = (one: Ancestry, other: Ancestry): Ancestry =>
  combine(one, other, Math.min, (first, second) => first.filter((tag) => second.includes(tag)))

/** The ancestry that names exactly these versions. */
function naming(versions: readonly VersionKey[]): Ancestry {
  const counts: Record<string, number> = {}
  const tags: Record<string, Record<number, string[]>> = {}
  for (const { author, count, tag } of versions) {
    counts[author] = Math.max(counts[author] ?? 0, count)
    tags[author] ??= {}
    tags[author][count] = [...(tags[author][count] ?? []), tag]
  }
  return { counts, tags }
}

interface Head extends VersionKey {
  readonly text: string
  /** Itself, and all that it includes. */
  readonly reach: Ancestry
}

const compare = (one: string, other: string): number => Number(one > other) - Number(one < other)

/** Of these versions, those that no other includes, in the order in which they are merged. */
async function headsOf(history: CaseHistory, versions: readonly VersionKey[]): Promise<Head[]> {
  const heads: Head[] = []
  for (const version of versions.toSorted((one, other) => other.number - one.number)) {
    // The numbers keep two versions that claim each other from hiding each other.
    if (heads.some(({ number, reach }) => number > version.number && holds(reach, version))) continue
    const { parents, text } = await history.load(version)
    heads.push({ ...version, text, reach: union(parents, naming([version])) })
  }
  return heads.sort((one, other) => compare(one.author + one.tag, other.author + other.tag))
}

/** Whether `reach` has the last version of each author that `wanted` names. */
function covers(reach: Ancestry, { counts, tags }: Ancestry): boolean {
  return Object.entries(counts).every(([author, highest]) => {
    let count = highest
    while (tags[author]?.[count]?.length === 0) count--
    const last = tags[author]?.[count] ?? []
    return count <= (reach.counts[author] ?? 0) && last.every((tag) => holds(reach, { author, count, tag }))
  })
}

/** Bases are themselves merges, so a tangled history could take for ever. Past this many, a base counts as missing. */
const MAX_BASES = 200

class Merger {
  readonly #bases = new Map<string, string | undefined>()

  constructor(private readonly history: CaseHistory) {}

  async mergeHeads([first, ...others]: readonly Head[]): Promise<string> {
    let text = first?.text ?? ''
    let merged = first?.reach ?? NO_ANCESTRY
    for (const head of others) {
      const shared = intersection(merged, head.reach)
      // Honest heads never include each other, so their base holds neither.
      const honest = !holds(shared, head) && !covers(shared, merged)
      const base = honest ? await this.#baseAt(shared) : undefined
      if (base === undefined) text = mergeWithoutBase(text, head.text)
      else text = base === '' ? mergeUnrelated(text, head.text) : merge(base, text, head.text)
      merged = union(merged, head.reach)
    }
    return text
  }

  /** Undefined if a version is missing that no other includes. */
  async textAt(wanted: Ancestry): Promise<string | undefined> {
    const named = this.history.versions.filter((version) => holds(wanted, version))
    const heads = await headsOf(this.history, named)
    const reach = heads.map((head) => head.reach).reduce(union, NO_ANCESTRY)
    return covers(reach, wanted) ? this.mergeHeads(heads) : undefined
  }

  async #baseAt(shared: Ancestry): Promise<string | undefined> {
    const key = JSON.stringify(shared)
    if (!this.#bases.has(key) && this.#bases.size < MAX_BASES) {
      this.#bases.set(key, undefined)
      this.#bases.set(key, await this.textAt(shared))
    }
    return this.#bases.get(key)
  }
}

export function textAt(history: CaseHistory, wanted: Ancestry): Promise<string | undefined> {
  return new Merger(history).textAt(wanted)
}

/** The merge of every version that is here, and the parents of the next one. */
export async function latest(history: CaseHistory): Promise<VersionContent> {
  const heads = await headsOf(history, history.versions)
  const parents = heads.map(({ reach }) => reach).reduce(union, naming(history.versions))
  return { parents, text: await new Merger(history).mergeHeads(heads) }
}

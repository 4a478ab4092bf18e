// NDCG@10 on labelled questions about public repositories, for our search and for SQLite's FTS5.
import { readdirSync, readFileSync, realpathSync } from 'node:fs'
import { join, posix } from 'node:path'
import sqlite3 from 'sqlite3'
import { createFence } from '../../../src/core/fence/fence.ts'
import type { Lines } from '../../../src/core/fence/types.ts'
import { PASSAGE_BYTES } from '../../../src/core/responder/briefing.ts'
import { findPassages } from '../../../src/core/responder/passages.ts'

interface Labelled {
  readonly query: string
  readonly category: string
  readonly relevant: readonly string[]
  readonly secondary?: readonly string[]
  readonly lines?: Readonly<Record<string, readonly [number, number]>>
}

export interface Repository {
  readonly name: string
  readonly root: string
  readonly questions: readonly Labelled[]
}

export interface RetrievalScore {
  readonly query: string
  readonly ours: number
  readonly fts5: number
  /** What `question` gives a model already holds a right passage. */
  readonly briefed: boolean
  readonly found: readonly string[]
}

const CHUNK_LINES = 50

/** The rank at which each target is first found, counted from 1, or 0. */
function ranksOf({ relevant, secondary = [], lines = {} }: Labelled, root: string, hits: readonly Lines[]): number[] {
  return [...relevant, ...secondary].map((target) => {
    const [first, last] = lines[target] ?? [1, Number.POSITIVE_INFINITY]
    const isIn = ({ path, from, to }: Lines): boolean =>
      posix.join(root, path) === target && from <= last && to >= first
    return hits.slice(0, 10).findIndex(isIn) + 1
  })
}

function ndcg(ranks: readonly number[]): number {
  const gain = (all: Iterable<number>): number =>
    [...all].reduce((sum, rank) => sum + (rank && 1 / Math.log2(rank + 1)), 0)
  return gain(new Set(ranks)) / gain(ranks.map((_, index) => index + 1))
}

/** Chunks of fifty lines, and the question's words joined by OR. */
async function fts5(dir: string): Promise<(query: string) => Promise<Lines[]>> {
  const db = new sqlite3.Database(':memory:')
  const all = (sql: string, ...values: unknown[]): Promise<Lines[]> =>
    new Promise((resolve, reject) =>
      db.all<Lines>(sql, values, (error, rows) => (error ? reject(error) : resolve(rows))),
    )
  await all('CREATE VIRTUAL TABLE chunks USING fts5 (path UNINDEXED, "from" UNINDEXED, "to" UNINDEXED, text)')
  for (const entry of readdirSync(dir, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name)
    const path = file.slice(dir.length + 1).replaceAll('\\', '/')
    const text = entry.isFile() && !path.startsWith('.git/') ? readFileSync(file, 'utf8') : '\0'
    const lines = text.includes('\0') ? [] : text.split('\n')
    for (let start = 0; start < lines.length; start += CHUNK_LINES) {
      const chunk = lines.slice(start, start + CHUNK_LINES)
      await all('INSERT INTO chunks VALUES (?, ?, ?, ?)', path, start + 1, start + chunk.length, chunk.join('\n'))
    }
  }
  return (query) => {
    const words = (query.match(/\w+/g) ?? []).map((word) => `"${word}"`).join(' OR ')
    return all('SELECT path, "from", "to" FROM chunks WHERE chunks MATCH ? ORDER BY rank LIMIT 10', words)
  }
}

/** `data` holds a checkout of each repository, under its name. */
export async function scoreRepository(data: string, { name, root, questions }: Repository): Promise<RetrievalScore[]> {
  const dir = realpathSync(join(data, name, root))
  const scope = { name, folders: [dir], personal: false, exclude: [] }
  const fence = createFence(async () => scope, { ours: [], env: process.env })
  const baseline = await fts5(dir)
  const scores: RetrievalScore[] = []
  for (const question of questions) {
    const { query } = question
    const { hits } = await fence.search({ query })
    const briefing = await findPassages(fence, { text: query, earlier: [] }, PASSAGE_BYTES)
    scores.push({
      query,
      ours: ndcg(ranksOf(question, root, hits)),
      fts5: ndcg(ranksOf(question, root, await baseline(query))),
      briefed: ranksOf(question, root, briefing.hits).some(Boolean),
      found: hits.map(({ path, from }) => `${path}:${from}`),
    })
  }
  return scores
}

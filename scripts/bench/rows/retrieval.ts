// RETRIEVAL_DATA names a folder with questions.json and the repositories. See docs/performance.md.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Row } from '../harness.ts'
import { type Repository, type RetrievalScore, scoreRepository } from '../quality/retrieval.ts'

/** The ranking was tuned on these alone. */
const TUNED_ON = ['redux', 'sinatra', 'plug', 'cobra']
const TARGET = { ndcg: 0.87, briefed: 0.9 }

const mean = (scores: readonly RetrievalScore[], key: 'ours' | 'fts5' | 'briefed'): number =>
  scores.reduce((sum, score) => sum + Number(score[key]), 0) / scores.length

function ranking(which: string, scores: readonly RetrievalScore[]): Row {
  const [ours, fts5] = [mean(scores, 'ours'), mean(scores, 'fts5')]
  return {
    work: `NDCG@10 of search, on ${scores.length} questions: ${which}`,
    ours: ours.toFixed(3),
    baseline: `FTS5: ${fts5.toFixed(3)}`,
    target: `at least ${TARGET.ndcg}`,
    met: ours >= TARGET.ndcg,
  }
}

export default async function retrieval(): Promise<Row[]> {
  const data = process.env.RETRIEVAL_DATA
  if (!data) {
    console.error('Skipped retrieval: set RETRIEVAL_DATA, as docs/performance.md describes.')
    return []
  }
  const { repos } = JSON.parse(readFileSync(join(data, 'questions.json'), 'utf8')) as { repos: Repository[] }
  const tuned: RetrievalScore[] = []
  const heldOut: RetrievalScore[] = []
  for (const repository of repos) {
    const group = TUNED_ON.includes(repository.name) ? tuned : heldOut
    group.push(...(await scoreRepository(data, repository)))
  }
  const all = [...tuned, ...heldOut]
  const briefed = mean(all, 'briefed')
  return [
    ranking('repositories that it was tuned on', tuned),
    ranking('repositories that were held out', heldOut),
    ranking('all', all),
    {
      work: '`question` alone holds a right passage',
      ours: `${Math.round(briefed * all.length)} of ${all.length}`,
      result: `${Math.round(100 * briefed)}%`,
      target: `at least ${100 * TARGET.briefed}%`,
      met: briefed >= TARGET.briefed,
    },
  ]
}

// Answers with no model: quotes the passages that best match the question, or says that there are none.
import { columnTitles } from '../fence/documents/titles.ts'
import { cutAround, occurrences } from '../fence/ranking/measure.ts'
import { definitionAt } from '../fence/ranking/outline.ts'
import { parseQuery, type Query } from '../fence/ranking/query.ts'
import { sum } from '../fence/ranking/sum.ts'
import type { Hit, Skipped } from '../fence/search/types.ts'
import type { Passage } from '../fence/types.ts'
import { clip } from '../text.ts'
import { asksForOverview, type Phrases, phrasesFor } from './excerpt-words.ts'
import { introductions } from './excerpts-overview.ts'
import { findPassages, isRelevant } from './passages.ts'
import { type Reply, rangeOf, type Tools } from './tools.ts'

const MAX_EXCERPTS = 3
const EXCERPT_LINES = 10
const EXCERPT_LENGTH = 700
/** The coverage from which a passage probably answers the question, and is not merely about the same things. */
const CONVINCING = 0.58

export async function quoteBest(tools: Tools): Promise<void> {
  const question = await tools.question()
  const phrases = phrasesFor(question.text)
  if (asksForOverview(question.text)) return tools.reply(await overview(tools, phrases))

  const found = await findPassages(tools, question)
  if (!isRelevant(found)) return tools.reply(nothing(phrases, found.skipped))
  const query = parseQuery(found.query)
  const chosen = choose(found.hits)
  const isLikely = chosen.some(({ coverage = 1 }) => coverage >= CONVINCING)
  const passages = chosen.map((hit) => narrow(hit, query))
  await tools.reply(
    isLikely ? quoting(phrases.found, passages, 'likely') : quoting(phrases.nearest, passages, 'unknown'),
  )
}

async function overview(tools: Tools, phrases: Phrases): Promise<Reply> {
  const passages = await introductions(tools, MAX_EXCERPTS)
  return passages.length > 0 ? quoting(phrases.found, passages, 'likely') : nothing(phrases)
}

function nothing(phrases: Phrases, skipped: readonly Skipped[] = []): Reply {
  const causes = skipped.map(({ path, problem }) => `\n- ${clip(path, 300)}: ${phrases.problems[problem]}`).join('')
  return { answer: phrases.nothing + (causes && `\n\n${phrases.skipped}${causes}`), confidence: 'unknown' }
}

function quoting(heading: string, passages: readonly Passage[], confidence: Reply['confidence']): Reply {
  return { answer: [heading, ...passages.map(quote)].join('\n\n'), confidence, citations: passages.map(rangeOf) }
}

function quote({ path, from, to, text, titles }: Passage): string {
  const lines = [...(titles ? [clip(titles, EXCERPT_LENGTH)] : []), ...text.split('\n')]
  const place = `${clip(path, 300)}:${from === to ? from : `${from}-${to}`}`
  return [place, ...lines.map((line) => `> ${line}`.trimEnd())].join('\n')
}

/** The best passage of each file comes before a second one of any. */
function choose(hits: readonly Hit[]): Hit[] {
  const top = Math.max(...hits.map((hit) => hit.coverage ?? 1))
  // Beside a passage that holds nearly the whole question, one that holds half of it is only padding.
  const least = top * (top >= 0.9 ? 0.7 : 0.4)
  // Nor is one worth quoting that both ranks below the first and holds far less.
  const besideFirst = (hits[0]?.coverage ?? 1) * 0.55
  const close = hits.filter((hit) => (hit.coverage ?? 1) >= Math.max(least, besideFirst))
  const firsts = close.filter((hit) => hit === close.find((other) => other.path === hit.path))
  return [...new Set([...firsts, ...close])].slice(0, MAX_EXCERPTS)
}

/** Narrows a passage to the few lines that hold the most of the question, in whole paragraphs where it can. */
function narrow(hit: Hit, { terms, symbols }: Query): Passage {
  const lines = hit.text.split('\n').map((line) => cutAround(line, terms, EXCERPT_LENGTH))
  const isBlank = (index: number): boolean => !lines[index]?.trim()
  // A row of a table says what its column titles say, wherever those stand.
  const titles = lines.map((_, index) => hit.titles ?? columnTitles(hit.path, lines, index + 1))
  const termsIn = (text: string): number[] =>
    terms.map((term) => {
      const { same, near } = occurrences(text, term)
      return term.weight * (same.length > 0 ? 1 : Math.min(near, 0.5))
    })
  const found = lines.map((line, index) => termsIn(`${titles[index] ?? ''}\n${line}`))
  const isOtherRow = lines.map((line, index) => titles[index] !== undefined && sum(termsIn(line)) === 0)
  const defining = lines.findIndex((_, index) => symbols.some(({ name }) => name === definitionAt(lines, index)?.name))
  let best = { start: 0, end: 0, text: '', score: -1 }
  for (const start of lines.keys()) {
    for (let end = start; end < Math.min(lines.length, start + EXCERPT_LINES); end++) {
      const text = lines.slice(start, end + 1).join('\n')
      if (end > start && text.length > EXCERPT_LENGTH) break
      if (isBlank(start) || isBlank(end)) continue
      const inWindow = found.slice(start, end + 1)
      const held = sum(terms.map((_, term) => Math.max(...inWindow.map((line) => line[term] ?? 0))))
      const opensWithDefinition = start <= defining && defining <= Math.min(end, start + EXCERPT_LINES / 2)
      const whole = Number(isBlank(start - 1)) + Number(isBlank(end + 1) && text.length > EXCERPT_LENGTH / 3) / 2
      const otherRows = isOtherRow.slice(start, end + 1).filter(Boolean).length
      const score = held + whole / 2 + Number(opensWithDefinition) - otherRows / EXCERPT_LINES
      if (score > best.score || (score === best.score && start === best.start)) best = { start, end, text, score }
    }
  }
  return {
    path: hit.path,
    from: hit.from + best.start,
    to: hit.from + best.end,
    text: best.text,
    titles: titles[best.start],
  }
}

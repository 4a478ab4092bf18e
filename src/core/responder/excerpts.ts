import { type Term, termsOf } from '../fence/ranking/words.ts'
import type { Hit, Skipped } from '../fence/search/types.ts'
import type { Passage } from '../fence/types.ts'
import { clip } from '../text.ts'
import { phrasesFor } from './excerpt-words.ts'
import type { Tools } from './tools.ts'

const MAX_EXCERPTS = 3
const EXCERPT_LINES = 10
const EXCERPT_LENGTH = 700
/** Below this share of the question, a passage only happens to hold a word or two of it. */
const RELEVANT = 0.4

/** The best passage of each file comes before a second one of any. */
function choose(hits: readonly Hit[]): Hit[] {
  if (!hits.some((hit) => (hit.coverage ?? 1) >= RELEVANT)) return []
  const top = Math.max(...hits.map((hit) => hit.coverage ?? 1))
  const close = hits.filter((hit) => (hit.coverage ?? 1) >= top * 0.4)
  const firsts = close.filter((hit) => hit === close.find((other) => other.path === hit.path))
  return [...new Set([...firsts, ...close])].slice(0, MAX_EXCERPTS)
}

/** Narrows a passage to the few lines that hold the most of the question, in whole paragraphs where it can. */
function narrow(hit: Hit, terms: readonly Term[]): Passage {
  const lines = hit.text.split('\n')
  const isBlank = (index: number): boolean => !lines[index]?.trim()
  let best = { start: 0, end: 0, text: '', score: -1 }
  for (const start of lines.keys()) {
    for (let end = start; end < Math.min(lines.length, start + EXCERPT_LINES); end++) {
      const text = lines.slice(start, end + 1).join('\n')
      if (end > start && text.length > EXCERPT_LENGTH) break
      if (isBlank(start) || isBlank(end)) continue
      const held = terms.filter((term) => text.search(term.pattern) >= 0).length
      const whole = Number(isBlank(start - 1)) + Number(isBlank(end + 1) && text.length > EXCERPT_LENGTH / 3) / 2
      const score = held + whole / 2
      if (score > best.score || (score === best.score && start === best.start)) best = { start, end, text, score }
    }
  }
  return {
    path: hit.path,
    from: hit.from + best.start,
    to: hit.from + best.end,
    text: clip(best.text, 2 * EXCERPT_LENGTH),
  }
}

function quote({ path, from, to, text }: Passage): string {
  const lines = text.split('\n').map((line) => `> ${line}`.trimEnd())
  return [`${clip(path, 300)}:${from === to ? from : `${from}-${to}`}`, ...lines].join('\n')
}

/** The engine with no model: it quotes the passages that best match the question, or says that there are none. */
export async function quoteBest(tools: Tools): Promise<void> {
  const { text, earlier } = await tools.question()
  const phrases = phrasesFor(text)
  const find = async (query: string): Promise<{ passages: Passage[]; skipped: readonly Skipped[] }> => {
    const terms = termsOf(query)
    const { hits, skipped = [] } = await tools.search({ query })
    return { passages: choose(hits).map((hit) => narrow(hit, terms)), skipped }
  }
  // A follow-up such as "and on staging?" names its subject only in the question before it.
  const previous = earlier.at(-1)?.question
  const inThread = previous ? await find(`${clip(text, 2000)}\n${clip(previous, 1000)}`) : undefined
  const { passages, skipped } = inThread?.passages.length ? inThread : await find(text)
  if (passages.length === 0) {
    const causes = skipped.map(({ path, problem }) => `\n- ${clip(path, 300)}: ${phrases.problems[problem]}`).join('')
    return tools.reply({
      answer: phrases.nothing + (causes && `\n\n${phrases.skipped}${causes}`),
      confidence: 'unknown',
    })
  }
  await tools.reply({
    answer: [phrases.found, ...passages.map(quote)].join('\n\n'),
    confidence: 'likely',
    citations: passages.map(({ path, from, to }) => ({ path, from, to })),
  })
}

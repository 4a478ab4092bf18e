// What `question` gives a model. Each turn costs the asker seconds and the owner tokens, so it holds the first search too.
import { RESULT_BYTES, sizeOf } from '../fence/budget.ts'
import { findPassages, ownersFiles } from './passages.ts'
import { listingText, passageText, skippedText } from './tool-results.ts'
import type { Tools } from './tools.ts'

const MAP = { depth: 3, room: 3000 }
export const PASSAGE_BYTES = 10_000

export async function briefing(tools: Tools): Promise<string> {
  const question = await tools.question()
  const room = Math.min(PASSAGE_BYTES, RESULT_BYTES - sizeOf(question) - MAP.room)
  // A search that fails must not keep the question from the model.
  const [map, found] = await Promise.all([
    tools.list({ ...MAP, glob: ownersFiles(question) }).catch(() => undefined),
    findPassages(tools, question, room).catch(() => undefined),
  ])
  return JSON.stringify({
    ...question,
    map: map && listingText(map),
    passages: found?.hits.map(passageText),
    skipped: found?.skipped?.map(skippedText),
  })
}

import { inOrder, startScriptedModel } from '../../../src/core/doctor/scripted-model.ts'
import { json } from '../../../test/support/command.ts'
import { mcp } from '../../../test/support/mcp.ts'
import { atMost, medians, type Row, relayProcess } from '../harness.ts'
import { caughtUp, FACT, office, QUESTION, responder } from '../office.ts'

const ROUNDS = 60
const REPLY = { answer: FACT, confidence: 'sure', citations: [{ path: 'reader.md', from: 3, to: 3 }] }

/** One question and its answer, through a relay and a responder with this engine. */
async function exchangeWith(relay: string, ...choice: string[]): Promise<() => Promise<void>> {
  const { asker, owner } = await office(relay)
  await json(owner, 'setup-responder', ...choice)
  const [{ call }] = await Promise.all([mcp(asker), responder(owner), caughtUp(asker)])
  return async () => {
    const { question_id } = await call('ask_contact', { contact: 'backend', question: QUESTION })
    const checked = await call('check_answer', { question_id })
    if (!checked.answer?.text.includes(FACT)) throw new Error(`Not answered: ${JSON.stringify(checked)}`)
  }
}

export default async function api(): Promise<Row[]> {
  const turns = [[{ name: 'question' }], [{ name: 'reply', input: REPLY }]]
  const model = await startScriptedModel(inOrder(...turns.map((calls) => ({ calls }))))
  const { url } = await relayProcess()
  const [ours, excerpts] = await medians(
    ROUNDS,
    await exchangeWith(url, '--engine', 'api', '--url', model.url, '--model', 'instant'),
    await exchangeWith(url, '--engine', 'excerpts'),
  )
  return [atMost(3, 'Question to answer through `api`, with an instant model', ours, 'through `excerpts`', excerpts)]
}

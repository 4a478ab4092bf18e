import { createHash } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { encrypt, getConversationKey } from 'nostr-tools/nip44'
import { createRumor, createSeal, unwrapEvent, wrapEvent } from 'nostr-tools/nip59'
import { type Event, finalizeEvent, generateSecretKey, getPublicKey } from 'nostr-tools/pure'
import { mcp } from '../../../test/support/mcp.ts'
import { atMost, medians, ms, type Row, relayProcess, round } from '../harness.ts'
import { caughtUp, FACT, office, QUESTION, responder } from '../office.ts'
import { plainClient } from '../plain.ts'

type Wrap = (draft: { kind: number; content: string }, secretKey: Uint8Array, recipient: string) => Event

/** 16 bits, serialising and hashing the whole event for each try. */
const minedWrap: Wrap = (draft, secretKey, recipient) => {
  const seal = createSeal(createRumor(draft, secretKey), secretKey, recipient)
  const key = generateSecretKey()
  const pubkey = getPublicKey(key)
  const content = encrypt(JSON.stringify(seal), getConversationKey(key, recipient))
  for (let nonce = 0; ; nonce++) {
    const tags = [
      ['p', recipient],
      ['nonce', String(nonce), '16'],
    ]
    const id = createHash('sha256')
      .update(JSON.stringify([0, pubkey, seal.created_at, 1059, tags, content]))
      .digest('hex')
    if (id.startsWith('0000')) return finalizeEvent({ kind: 1059, created_at: seal.created_at, tags, content }, key)
  }
}

async function bareExchange(url: string, wrap: Wrap): Promise<() => Promise<unknown>> {
  const [askerKey, ownerKey] = [generateSecretKey(), generateSecretKey()]
  const ownerPubkey = getPublicKey(ownerKey)
  const questionId = crypto.randomUUID()
  const draft = (fields: object) => ({ kind: 8059, content: JSON.stringify({ v: 1, questionId, ...fields }) })
  const answers = new EventEmitter()
  const asker = await plainClient(url, askerKey, (event) => answers.emit('answer', unwrapEvent(event, askerKey)))
  const owner = await plainClient(url, ownerKey, (event) => {
    const answer = draft({ type: 'answer', text: FACT, source: 'reader.md', confidence: 'creo' })
    void owner.publish(wrap(answer, ownerKey, unwrapEvent(event, ownerKey).pubkey))
  })
  return () => {
    void asker.publish(wrap(draft({ type: 'question', generation: 1, text: QUESTION }), askerKey, ownerPubkey))
    return once(answers, 'answer')
  }
}

export default async function exchange(): Promise<Row[]> {
  const { url } = await relayProcess()
  const { asker, owner } = await office(url)
  const [{ call }] = await Promise.all([mcp(asker), responder(owner), caughtUp(asker)])
  const question = async (): Promise<void> => {
    const { question_id } = await call('ask_contact', { contact: 'backend', question: QUESTION })
    const checked = await call('check_answer', { question_id })
    if (!checked.answer?.text.includes(FACT)) throw new Error(`Not answered: ${JSON.stringify(checked)}`)
  }
  const [ours, bare] = await medians(100, question, await bareExchange(url, wrapEvent))
  // The time to mine is a matter of luck, so it takes many rounds for its median to settle.
  const [again, mined] = await medians(41, question, await bareExchange(url, minedWrap))
  return [
    atMost(0.75, 'Question to answer, from MCP through `excerpts`', ours, 'a bare nostr-tools exchange', bare),
    {
      work: 'The same',
      ours: ms(again),
      baseline: `with 16 bits mined each way: ${ms(mined)}`,
      result: `${round(mined / again)}× faster`,
      target: 'at least 15×',
      met: mined / again >= 15,
    },
  ]
}

import { expect } from 'vitest'
import { failure, json, start } from './command.ts'
import { folder } from './files.ts'

export const QUESTION = 'Which timeout applies to card reads?'
export const FACT = 'A card read times out after 37 seconds.'
const NOTE = 'Mobile team, about checkout'

/** Runs the responder until what was asked has been answered and a relay has the answer. */
async function answerAll(owner: { dir: string }) {
  const responder = start(owner, 'responder')
  const settled = async () => (await json(owner, 'tickets', '--offline')).map(({ state, unsent }) => [state, unsent])
  await expect.poll(settled).toEqual([['answered', false]])
  expect(await responder.stop()).toBe(0)
}

/**
 * Connect, approve, ask, answer and revoke, with the built command. For the first question only one side runs at a
 * time; for the second, both do. Gives what must stay unreadable to the relay.
 */
export async function story(relay: string, timing = {}) {
  const env = { AGENTBRIDGE_RELAYS: relay, AGENTBRIDGE_TIMING: JSON.stringify(timing) }
  const [backend, mobile] = [folder(), folder()].map((dir) => ({ dir, env }))
  const shared = folder({
    'payments/reader.md': `# Card reader\n\n## Timeouts\n\n${FACT}\n`,
    'shipping.md': '# Shipping\n\nParcels leave the warehouse on Tuesdays.\n',
    '.env': 'CARD_READ_TIMEOUT=kept-private\n',
  })
  const owner = await json(backend, 'setup', '--yes', '--name', 'backend')
  const asker = await json(mobile, 'setup', '--yes', '--name', 'mobile')
  await json(backend, 'setup-responder', '--share', shared, '--engine', 'excerpts', '--yes')

  expect(await json(mobile, 'connect', owner.link, '--note', NOTE)).toMatchObject({ iAsk: 'pending', sent: true })
  const [request, ...others] = await json(backend, 'requests')
  expect([request, others]).toMatchObject([{ id: asker.pubkey.slice(0, 8), name: 'mobile', note: NOTE }, []])
  await json(backend, 'approve', request.id)
  expect(await json(mobile, 'contacts')).toMatchObject([{ name: 'backend', iAsk: 'approved', asksMe: 'none' }])

  const asked = await json(mobile, 'ask', 'backend', QUESTION, '--no-wait')
  expect(asked).toMatchObject({ direction: 'out', contact: 'backend', state: 'sent', answer: null })
  await answerAll(backend)
  const { state, answer } = await json(mobile, 'ticket', asked.id.slice(0, 6))
  expect([state, answer.citations[0]]).toMatchObject(['answered', { path: 'payments/reader.md', verified: true }])
  expect(answer.text).toContain(FACT)
  expect(JSON.stringify(answer)).not.toMatch(/kept-private/)
  expect(JSON.stringify(answer)).not.toContain(shared)
  expect((await json(backend, 'ticket', asked.id)).reads).toContain('payments/reader.md')

  const responder = start(backend, 'responder')
  expect((await json(mobile, 'ask', 'backend', 'When do parcels leave?')).answer.text).toContain('Tuesdays')
  await json(backend, 'revoke', 'mobile')
  await expect.poll(async () => (await json(mobile, 'contacts'))[0].iAsk).toBe('revoked')
  expect(await failure(mobile, 'ask', 'backend', QUESTION)).toMatchObject({ exit: 1, code: 'may_not_ask' })
  await responder.stop()
  return { keys: [owner.pubkey, asker.pubkey], texts: [QUESTION, FACT, NOTE, 'payments/reader.md', 'connect_request'] }
}

// Requests are handed over without their 22 bits here. test/chaos/peer.test.ts mines them.
import { randomUUID } from 'node:crypto'
import { describe, expect, onTestFinished, test } from 'vitest'
import { approve } from '../../src/core/api/contacts.ts'
import { listTickets } from '../../src/core/api/tickets.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { findContact } from '../../src/core/contacts/contacts.ts'
import { setUp } from '../../src/core/contacts/profile.ts'
import { listRequests } from '../../src/core/contacts/request-list.ts'
import { sendAnswer } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { getTicket } from '../../src/core/tickets/tickets.ts'
import { Message, strictPeer } from '../support/peer.ts'
import { online, person, receive } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'

const { url } = await testRelay()

async function meet() {
  const [peer, home] = await Promise.all([strictPeer(url), person('olga', url)])
  onTestFinished(() => expect(peer.dropped).toEqual([]))
  return { peer, home, us: home.keys.pubkey }
}

describe('a strict peer', () => {
  test('asks us: approval, receipt, answer, the same again on a replay, and nothing once revoked', async () => {
    const { peer, home, us } = await meet()
    online(home)
    const request = { type: 'connect_request', requestId: randomUUID(), name: 'Paz', note: '', relays: [url] }
    await receive(home, peer.rumor(request))
    await approve(home, peer.pubkey)
    await expect
      .poll(() => peer.got('connect_approved'))
      .toMatchObject([{ requestId: request.requestId, from: us, relays: [url] }])

    const { generation } = peer.got('connect_approved')[0]
    const questionId = randomUUID()
    const question = { type: 'question', questionId, generation, text: '¿Qué puerto usa staging?' }
    await peer.send(us, question)
    await expect.poll(() => peer.got('receipt', questionId)).toHaveLength(1)
    const citations = [{ path: 'ports.md', from: 1, to: 2, verified: true }]
    const answer = { text: 'El 8443.', confidence: 'likely', source: 'ports.md', citations } as const
    await home.store.transaction(async (tx) => sendAnswer(tx, home, await getTicket(tx, questionId), answer))
    await expect.poll(() => peer.got('answer')).toMatchObject([{ questionId, text: 'El 8443.', confidence: 'creo' }])

    await expect.poll(async () => (await getTicket(home.store, questionId))?.unsent).toBe(false)
    await peer.send(us, { ...question, text: 'Another text, under the same id' }, 0)
    await expect.poll(() => peer.got('answer')).toHaveLength(2)
    expect(peer.got('answer')[1]).toEqual(peer.got('answer')[0])

    const stale = { ...question, questionId: randomUUID(), generation: Number(generation) - 1 }
    await peer.send(us, stale, 0)
    await expect.poll(() => peer.got('rejected', stale.questionId)).toMatchObject([{ reason: 'stale_generation' }])

    // It would drop the kind 8060 that announces this.
    await setUp(home, { relays: [url, 'ws://127.0.0.1:1'] })
    await revoke(home, 'paz')
    await peer.send(us, question, 0)
    await expect.poll(() => peer.got('rejected', questionId)).toMatchObject([{ reason: 'stale_generation' }])
    await expect.poll(() => peer.got('connect_revoked')[0]?.generation).toBeGreaterThan(Number(generation))
    expect(peer.got('answer')).toHaveLength(2)
    expect(await listTickets(home)).toMatchObject([{ question: question.text, state: 'answered' }])
  })

  test('answers us: the first outcome is final, and only a higher generation ends the permission', async () => {
    const { peer, home, us } = await meet()
    const { myRequestId: requestId } = await connect(home, peer.link, { note: 'Hola' })
    const queued = await home.store.get<{ rumor: string }>('SELECT rumor FROM outbox')
    expect(Message.parse(JSON.parse(JSON.parse(queued.rumor).content))).toMatchObject({ requestId, name: 'olga' })
    await receive(home, peer.rumor({ type: 'connect_approved', requestId, generation: 7, name: 'Paz', relays: [url] }))
    online(home)

    const attaching = ask(home, 'paz', 'Why?', { files: [{ name: 'a.diff', text: '+ a' }] })
    await expect(attaching).rejects.toMatchObject({ code: 'older_program' })
    const first = await ask(home, 'paz', 'Which port?')
    const second = await ask(home, 'paz', 'And in production?', { followUp: first.id })
    for (const { id } of [first, second])
      await expect.poll(() => peer.got('question', id)[0]).toMatchObject({ generation: 7, from: us })
    const answer = { type: 'answer', questionId: first.id, text: '8443', source: 'ports.md', confidence: 'seguro' }
    await peer.send(us, answer)
    await expect
      .poll(() => getTicket(home.store, first.id))
      .toMatchObject({ answer: { text: '8443', confidence: 'sure' } })

    await peer.send(us, { ...answer, text: 'No, 80' }, 0)
    await peer.send(us, { type: 'connect_revoked', generation: 7 }, 0)
    await peer.send(us, { type: 'rejected', questionId: second.id, reason: 'limit' }, 0)
    await expect.poll(() => getTicket(home.store, second.id)).toMatchObject({ state: 'rejected', reason: 'limit' })
    expect((await getTicket(home.store, first.id))?.answer?.text).toBe('8443')
    expect((await findContact(home.store, 'paz')).iAsk).toBe('approved')

    await peer.send(us, { type: 'connect_revoked', generation: 8 }, 0)
    await expect.poll(async () => (await findContact(home.store, 'paz')).iAsk).toBe('revoked')
  })

  test('is not heard if its request has the work of an ordinary message', async () => {
    const { peer, home, us } = await meet()
    online(home)
    await peer.send(us, { type: 'connect_request', requestId: randomUUID(), name: 'Paz', note: '', relays: [url] })
    await expect.poll(() => home.store.all('SELECT stranger FROM seen')).toEqual([{ stranger: 1 }])
    expect(await listRequests(home.store)).toEqual([])
  })

  test('drops what the page says that 0.4 drops', async () => {
    const peer = await strictPeer(url)
    await peer.send(peer.pubkey, { type: 'receipt', questionId: randomUUID() }, 0)
    await peer.send(peer.pubkey, { type: 'receipt', questionId: randomUUID(), extra: 1 }, 0)
    await expect.poll(() => peer.dropped).toEqual(['proof of work', expect.stringContaining('extra')])
  })
})

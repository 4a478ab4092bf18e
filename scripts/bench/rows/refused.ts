import { setConfig } from '../../../src/core/config.ts'
import { getContact } from '../../../src/core/contacts/contacts.ts'
import { ticketRumor } from '../../../src/core/contacts/wire.ts'
import { seal } from '../../../src/core/crypto/envelope.ts'
import type { Home } from '../../../src/core/home.ts'
import { type Cost, growth, type Row, relayProcess, round, timed, until, usage } from '../harness.ts'
import { office, responder } from '../office.ts'
import { plainClient } from '../plain.ts'

const TEXT = 'Why does this fail? '.repeat(200)

const count = async (home: Home, sql: string): Promise<number> => (await home.store.get<{ count: number }>(sql)).count

/** A contact sends this many questions of 4,000 characters, all but one past their quota, to a responder that is away. */
async function refuse(questions: number): Promise<Cost & { kept: number }> {
  const { url } = await relayProcess()
  const { asker, owner } = await office(url)
  await setConfig(owner.store, 'questions-daily', '1')
  const { generation } = await getContact(owner.store, asker.keys.pubkey)
  const client = await plainClient(url)
  for (let sent = 0; sent < questions; sent++) {
    const rumor = ticketRumor(asker.keys, { type: 'question', questionId: crypto.randomUUID(), generation, text: TEXT })
    await client.publish(await seal(asker.keys, owner.keys.pubkey, rumor))
  }
  let pid = 0
  const time = await timed(async () => {
    pid = await responder(owner)
    await until(async () => (await count(owner, 'SELECT count(*) AS count FROM seen')) >= questions)
  })
  const kept = await count(owner, 'SELECT total(length(question)) AS count FROM tickets')
  return { time, peak: usage(pid).peak, kept }
}

export default async function refused(): Promise<Row[]> {
  const [small, large] = [await refuse(500), await refuse(5000)]
  const row = growth('Refusing 5,000 questions of 4,000 characters', large, '500', small)
  return [
    { ...row, target: `${row.target}, under 250 MB`, met: row.met && large.peak < 250 },
    {
      work: 'The text that is kept of them',
      ours: `${round(large.kept / 1000)} KB`,
      baseline: `500: ${round(small.kept / 1000)} KB`,
      result: `${round(large.kept / small.kept)}×`,
      target: 'no more',
      met: large.kept <= small.kept,
    },
  ]
}

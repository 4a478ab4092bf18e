import { expect, test, vi } from 'vitest'
import { setConfig } from '../../src/core/config.ts'
import { SqliteConnection } from '../../src/core/store/connection.ts'
import { answerByHand } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { testRelay } from '../support/relay.ts'
import { couple, deliverFor, outboxOf, stateOf } from './helpers.ts'

const HISTORY = /^SCAN (tickets|t|steps|seen|events|messages|m)\b(?!.*INDEX tickets_open)/

test('no statement of the courier, the tickets or the embedded relay scans history', async () => {
  const statements = vi.spyOn(SqliteConnection.prototype, 'all')
  const { ana, olga } = await couple(await testRelay())
  await setConfig(olga.store, 'history-days', '1')
  await Promise.all([deliverFor(ana), deliverFor(olga)])
  const { id } = await ask(ana, 'olga', 'Is it on?')
  await expect.poll(() => stateOf(ana, id)).toBe('received')
  await answerByHand(olga, id, { text: 'It is.' })
  await expect.poll(() => stateOf(ana, id)).toBe('answered')
  await revoke(olga, 'ana')
  await expect.poll(() => outboxOf(olga)).toEqual([])
  await expect.poll(() => statements.mock.calls.some(([sql]) => sql.includes('pruned = 1'))).toBe(true)

  const ran = new Map(
    statements.mock.calls.map(([sql], index) => [sql, statements.mock.contexts[index] as SqliteConnection]),
  )
  const scans: string[] = []
  for (const [sql, connection] of ran) {
    const plan = await connection.all<{ detail: string }>(`EXPLAIN QUERY PLAN ${sql}`)
    if (plan.some(({ detail }) => HISTORY.test(detail))) scans.push(sql)
  }
  expect(ran.size).toBeGreaterThan(30)
  expect(scans).toEqual([])
})

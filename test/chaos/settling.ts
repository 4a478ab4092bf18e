import { setTimeout as sleep } from 'node:timers/promises'
import type { Home } from '../../src/core/home.ts'
import { countOpenTickets } from '../../src/core/tickets/tickets.ts'
import { SECOND } from '../../src/core/time.ts'
import type { Machine } from './machine.ts'

export const count = async ({ store }: Home, rows: string) => (await store.all(`SELECT 1 FROM ${rows}`)).length

const unfinished = async (home: Home) =>
  (await countOpenTickets(home.store)) +
  (await count(home, 'deliveries')) +
  (await count(home, 'set_aside')) +
  (await count(home, "outbox WHERE policy IN ('notice', 'announcement')"))

/** Pauses between retries grow to a day, so time is skipped: whatever waits is due now. */
export async function settle(people: Machine[], work = unfinished) {
  const total = async () => (await Promise.all(people.map((each) => each.act(work)))).reduce((a, b) => a + b)
  let [left, idleRounds] = [await total(), 0]
  while (left > 0) {
    await sleep(SECOND)
    const before = left
    left = await total()
    if (left < before) idleRounds = 0
    else if (++idleRounds > 90) throw new Error(`Nothing moves any more:\n${await whatWaits(people)}`)
    else if (idleRounds % 6 === 2) {
      const sql = "UPDATE outbox SET due_at = ?1 WHERE due_at > ?1 AND policy != 'request'"
      for (const { home } of people) await home.store.transaction((tx) => tx.run(sql, Date.now()))
    }
  }
}

async function whatWaits(people: Machine[]) {
  const queries = [
    'SELECT topic, substr(recipient, 1, 6), policy, sends, failures, trouble, substr(rumor, -300) FROM outbox',
    'SELECT substr(sender, 1, 6), cause, retry_at, substr(rumor, -200) FROM set_aside',
    'SELECT id, direction, state FROM tickets WHERE open',
    'SELECT * FROM deliveries',
  ]
  const lines = []
  for (const { name, pubkey, home } of people) {
    const rows = await Promise.all(queries.map((sql) => home.store.all<object>(`${sql} LIMIT 20`)))
    lines.push(`${name} ${pubkey.slice(0, 6)}`, ...rows.flat().map((row) => `  ${Object.values(row).join(' ')}`))
  }
  return lines.join('\n')
}

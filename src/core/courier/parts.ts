// The outbox rows of something that is sent in parts. Each is published once; the receiver then says what it lacks.
import type { Rumor } from '../crypto/event.ts'
import type { RelayTrouble } from '../relays/types.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { enqueue, type OutboxKey, type Policy, type Route } from './outbox.ts'

/** More chunks than this go as bulk, where they hold up nothing else. */
export const PROMPT_CHUNKS = 4

export interface PartsToQueue {
  /** Of the header, which is part 0. */
  readonly id: string
  readonly chunks: number
  readonly recipient: string
  readonly policy: Policy
  readonly route?: Route
  readonly rumorOf: (part: number) => Rumor
  /** Without it, every part. */
  readonly wanted?: (part: number) => boolean
}

export interface UnsentParts {
  readonly count: number
  readonly trouble: RelayTrouble | null
}

/** A part's subject is `id:part`, and a semicolon sorts just after the colon. */
const partsOf = (id: string): string => `topic = 'part' AND subject > ${id} AND subject < ${id} || ';'`

export async function queueParts(tx: Transaction, parts: PartsToQueue): Promise<void> {
  const { id, chunks, recipient, policy, route, rumorOf, wanted = () => true } = parts
  for (let part = 0; part <= chunks; part++) {
    if (!wanted(part)) continue
    const bulk = part > 0 && chunks > PROMPT_CHUNKS
    await enqueue(tx, { topic: 'part', subject: `${id}:${part}`, recipient, rumor: rumorOf(part), policy, bulk, route })
  }
}

/** The id of the header that this row is a part of, if it is a part. */
export function parcelOf({ topic, subject }: OutboxKey): string | undefined {
  return topic === 'part' ? subject.split(':')[0] : undefined
}

/** Any part but the header. */
export const isChunk = ({ topic, subject }: OutboxKey): boolean => topic === 'part' && !subject.endsWith(':0')

/** How many parts no relay has yet, and why: for one recipient, or for all. */
export async function unsentParts(db: Reader, id: string, recipient?: string): Promise<UnsentParts> {
  const sql = `SELECT count(*) AS count, max(trouble) AS trouble FROM outbox
    WHERE ${partsOf('?1')} AND (?2 IS NULL OR +recipient = ?2)`
  return (await db.get<UnsentParts>(sql, id, recipient ?? null)) as UnsentParts
}

export function withdrawParts(tx: Transaction, ids: readonly string[], recipient: string): Promise<void> {
  return tx.run(
    `DELETE FROM outbox WHERE id IN (
       SELECT o.id FROM json_each(?) CROSS JOIN outbox o WHERE ${partsOf('value')} AND +recipient = ?)`,
    ...[JSON.stringify(ids), recipient],
  )
}

/** The parts that a receiver holds, as a bit mask in hex. */
export function partsMask(parts: readonly number[]): string {
  return parts.reduce((mask, part) => mask | (1n << BigInt(part)), 0n).toString(16)
}

export function maskHas(mask: string, part: number): boolean {
  return ((BigInt(`0x${mask}`) >> BigInt(part)) & 1n) === 1n
}

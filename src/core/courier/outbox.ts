// What the features may do with the outbox. No statement outside courier/ reads or writes it.
import type { Rumor } from '../crypto/event.ts'
import type { RelayAddress, RelayTrouble } from '../relays/types.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { lifetimeOf, type Policy, pauseAfterSend } from './states.ts'

export type { Policy }

/** Names a row: one recipient's copy of what a feature (the topic) has to say about one thing (the subject). */
export interface OutboxKey {
  readonly topic: string
  readonly subject: string
  readonly recipient: string
}

export interface Route {
  readonly relays: readonly RelayAddress[]
  /** The recipient has announced that they take unmined wraps. */
  readonly unmined: boolean
}

export interface Outgoing extends OutboxKey {
  readonly rumor: Rumor
  readonly policy: Policy
  /** File chunks: sent a few at a time, behind everything else, and never mined. */
  readonly bulk?: boolean
  /** For a recipient who is not a contact. */
  readonly route?: Route
  /**
   * Starts the row afresh as if it had just been sent once: it waits this many milliseconds, and until the relays have
   * been read. For a message that a reply may yet make needless.
   */
  readonly after?: number
  /** Puts off the first try by this many milliseconds, in which `withdrawDelayed` can take it back. */
  readonly delay?: number
}

export interface DeliveryProgress {
  /** How many times a relay has taken it. */
  readonly sends: number
  /** No relay has it, and it is not a second copy of something that has left. */
  readonly unsent: boolean
  /** Hashes tried, while a request is being mined. */
  readonly tries: number | null
  /** Why the last try reached no relay. */
  readonly trouble: RelayTrouble | null
}

const KEY = 'topic = ? AND subject = ? AND recipient = ?'
const keyValues = ({ topic, subject, recipient }: OutboxKey): string[] => [topic, subject, recipient]

/** Call it in the transaction that makes the change which it announces. It replaces another rumor under the same key. */
export async function enqueue(tx: Transaction, outgoing: Outgoing): Promise<void> {
  const { policy, bulk = false, route, rumor, after, delay = 0 } = outgoing
  const now = Date.now()
  const sends = after === undefined ? 0 : 1
  await tx.run(
    `REPLACE INTO outbox (topic, subject, recipient, rumor, policy, bulk, route, due_at, expires_at, sends, paused_at)
     SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11
     WHERE ?10 OR NOT EXISTS (SELECT 1 FROM outbox WHERE topic = ?1 AND subject = ?2 AND recipient = ?3 AND rumor = ?4)`,
    ...keyValues(outgoing),
    ...[JSON.stringify(rumor), policy, bulk, route && JSON.stringify(route)],
    ...[now + (after ?? delay), now + lifetimeOf(policy), sends, now],
  )
}

export async function queuedRumor(db: Reader, key: OutboxKey): Promise<Rumor | undefined> {
  const row = await db.get<{ rumor: string }>(`SELECT rumor FROM outbox WHERE ${KEY}`, ...keyValues(key))
  return row && JSON.parse(row.rumor)
}

/** Changes what a waiting row says, and holds it back for at least `pause`. Its count of tries is kept. */
export function revise(tx: Transaction, key: OutboxKey, rumor: Rumor, pause: number): Promise<void> {
  const sql = `UPDATE outbox SET rumor = ?, wrap = NULL, due_at = max(due_at, ?), paused_at = ? WHERE ${KEY}`
  return tx.run(sql, JSON.stringify(rumor), Date.now() + pause, Date.now(), ...keyValues(key))
}

/** Stops sending: its outcome has arrived, or it must no longer leave. */
export function withdraw(tx: Transaction, key: OutboxKey): Promise<void> {
  return tx.run(`DELETE FROM outbox WHERE ${KEY}`, ...keyValues(key))
}

export function withdrawDelayed(tx: Transaction, key: OutboxKey): Promise<void> {
  const sql = `DELETE FROM outbox WHERE ${KEY} AND sends = 0 AND failures = 0 AND due_at > ?`
  return tx.run(sql, ...keyValues(key), Date.now())
}

/** Withdraws every row of one topic for one recipient, and gives what they were. */
export function withdrawAll(
  tx: Transaction,
  topic: string,
  recipient: string,
): Promise<{ subject: string; policy: Policy }[]> {
  return tx.all('DELETE FROM outbox WHERE recipient = ? AND +topic = ? RETURNING subject, policy', recipient, topic)
}

export function withdrawEverything(tx: Transaction, recipient: string): Promise<void> {
  return tx.run('DELETE FROM outbox WHERE recipient = ?', recipient)
}

/** Pauses it as if it had been sent so many times, as when it has arrived and the quick retries would be wasted. */
export function slowDown(
  tx: Transaction,
  key: OutboxKey,
  sends = 3,
  pause = pauseAfterSend('repeat', sends),
): Promise<void> {
  const sql = `UPDATE outbox SET sends = max(sends, ?), due_at = max(due_at, ?), paused_at = ?, trouble = NULL WHERE ${KEY}`
  return tx.run(sql, sends, Date.now() + pause, Date.now(), ...keyValues(key))
}

/** The recipient has moved, so what waits for them need not sit out its pause. */
export function hasten(tx: Transaction, recipient: string): Promise<void> {
  return tx.run('UPDATE outbox SET due_at = min(due_at, ?), failures = 0 WHERE recipient = ?', Date.now(), recipient)
}

/** In the order of the keys, with undefined for a row that is gone. */
export async function progressOfAll(db: Reader, keys: readonly OutboxKey[]): Promise<(DeliveryProgress | undefined)[]> {
  if (keys.length === 0) return []
  const rows = await db.all<Omit<DeliveryProgress, 'unsent'> & { place: number; policy: Policy }>(
    `SELECT key AS place, policy, sends, tries, trouble FROM json_each(?) CROSS JOIN outbox
     WHERE topic = value ->> 0 AND subject = value ->> 1 AND recipient = value ->> 2`,
    JSON.stringify(keys.map(keyValues)),
  )
  const found = new Map(
    rows.map(({ place, policy, ...row }) => [place, { ...row, unsent: row.sends === 0 && policy !== 'again' }]),
  )
  return keys.map((_, place) => found.get(place))
}

/** Gives undefined once the row is gone. */
export async function progressOf(db: Reader, key: OutboxKey): Promise<DeliveryProgress | undefined> {
  return (await progressOfAll(db, [key]))[0]
}

/** Every row for one recipient, whether or not a relay has had it. */
export function waitingFor(db: Reader, recipient: string): Promise<OutboxKey[]> {
  return db.all('SELECT topic, subject, recipient FROM outbox WHERE recipient = ?', recipient)
}

export function unsentTo(db: Reader, recipient: string): Promise<OutboxKey[]> {
  return db.all(
    'SELECT topic, subject, recipient FROM outbox WHERE recipient = ? AND +sends = 0 AND NOT bulk',
    recipient,
  )
}

export async function countUnsent(db: Reader): Promise<number> {
  return (await db.get<{ count: number }>('SELECT count(*) AS count FROM outbox WHERE sends = 0'))?.count ?? 0
}

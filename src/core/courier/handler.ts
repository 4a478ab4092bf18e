import type { Rumor } from '../crypto/event.ts'
import type { Reader, Transaction } from '../store/store.ts'
import type { OutboxKey, Route } from './outbox.ts'

/** A rumor whose envelope passed every check. Its content is still another person's, and unchecked. */
export interface Incoming {
  readonly sender: string
  readonly rumor: Rumor
  /** The wrap's proof of work, in bits. */
  readonly work: number
}

/** Where someone has said, in a NIP-17 relay list, that their wraps should go. */
export interface RelayList {
  readonly pubkey: string
  readonly relays: readonly string[]
  readonly at: number
  readonly fromThisProgram: boolean
}

/** What a feature gives the courier. Every method must be safe to run twice on the same input. */
export interface Handler {
  /** Sees every rumor. Resolves to true if it took this one; what nobody takes is a stranger's. */
  receive(tx: Transaction, incoming: Incoming): Promise<boolean>
  /** A relay has taken an outbox row, of any feature's topic. */
  sent?(tx: Transaction, key: OutboxKey): Promise<void>
  /** The recipient has noted a `notice`, of any feature's topic. Its row is gone. */
  acknowledged?(tx: Transaction, key: OutboxKey): Promise<void>
  /** The courier has looked up a recipient's relay list. */
  listed?(tx: Transaction, list: RelayList): Promise<void>
  /** Topics whose rows leave only while the relays are read to their end, since what lies there may withdraw them. */
  readonly waitsForReading?: readonly string[]
  /** Asked outside any transaction, just before a row is written to a socket. False keeps it from leaving. */
  mayLeave?(key: OutboxKey, rumor: Rumor): Promise<boolean>
  /** Some feature's `mayLeave` said no, and the row is gone. An earlier try may still have reached a relay. */
  vetoed?(tx: Transaction, key: OutboxKey): Promise<void>
  /** An outbox row, of any feature's topic, ran out of time and is gone. It is called only when `tidy` is. */
  expired?(tx: Transaction, key: OutboxKey): Promise<void>
  /** Before `tidy`, once a clock that was over a lifetime slow is right: what looks overdue may be new. */
  clockWasSlow?(tx: Transaction, now: number): Promise<void>
  /** Giving up and deleting: hourly, once the relays have been read. Judge age by `now`, which they have confirmed. */
  tidy?(tx: Transaction, now: number): Promise<void>
  /** Whether `tick` has work. Once caught up, it is asked after every change and every few seconds, so keep it cheap. */
  isDue?(db: Reader): Promise<boolean>
  tick?(tx: Transaction): Promise<void>
}

/** Where a recipient is now, for an outbox row that has no route of its own. */
export type Directory = (db: Reader, pubkey: string) => Promise<Route | undefined>

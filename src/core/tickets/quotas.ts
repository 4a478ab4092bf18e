// How much a contact may ask. The daily limits count the last 24 hours.
import { config } from '../config.ts'
import type { Contact } from '../contacts/contacts.ts'
import type { Reader } from '../store/store.ts'
import { DAY, SECOND } from '../time.ts'
import type { Detail } from './states.ts'
import type { TicketRefusal } from './wire.ts'

/** A pass costs only a search, so a contact has this many for each question of their daily quota. */
const PASSES_A_QUESTION = 10

function overLimit(detail: Detail, max: number, oldestCounted: number): TicketRefusal {
  const resetsAt = Math.ceil((oldestCounted + DAY) / SECOND) * SECOND
  return { reason: 'limit', detail, limit: { max, resetsAt } }
}

/** The refusal for one more question from this contact, if it would pass their quota. */
export async function dailyRefusal(db: Reader, contact: Contact, toTeam: boolean): Promise<TicketRefusal | undefined> {
  const max = contact.questionsDaily ?? (await config['questions-daily'].read(db))
  const filled = await filledAt(db, contact.pubkey, max, false)
  if (filled !== undefined) return overLimit('daily_limit', max, filled)
  const maxPasses = max * PASSES_A_QUESTION
  const filledByPasses = toTeam ? await filledAt(db, contact.pubkey, maxPasses, true) : undefined
  return filledByPasses === undefined ? undefined : overLimit('daily_limit', maxPasses, filledByPasses)
}

/** The time of the question that is `max` back, if that is within the day. */
async function filledAt(db: Reader, pubkey: string, max: number, passes: boolean): Promise<number | undefined> {
  const row = await db.get<{ at: number }>(
    `SELECT created_at AS at FROM tickets INDEXED BY tickets_admitted
     WHERE direction = 'in' AND reason IS NOT 'limit' AND pubkey = ? AND created_at > ? AND (detail IS 'passed') = ?
     ORDER BY created_at DESC LIMIT 1 OFFSET ?`,
    ...[pubkey, Date.now() - DAY, passes, max - 1],
  )
  return row?.at
}

const TOKENS = "coalesce(usage ->> 'inputTokens', 0) + coalesce(usage ->> 'outputTokens', 0)"
/** The tickets since ?1 of the contact ?2, or with null everyone's. */
const USED =
  'tickets INDEXED BY tickets_used WHERE usage IS NOT NULL AND started_at > ?1 AND (?2 IS NULL OR pubkey = ?2)'

/** This contact's own budget, and everyone's, where they are set. */
async function budgetsOf(db: Reader, contact: Contact) {
  const budgets = [
    { detail: 'token_limit', max: contact.tokensDaily ?? 0, pubkey: contact.pubkey },
    { detail: 'total_token_limit', max: await config['tokens-daily'].read(db), pubkey: null },
  ] as const
  return budgets.filter(({ max }) => max > 0)
}

/** The refusal for starting an engine, if a budget is spent. */
export async function budgetRefusal(db: Reader, contact: Contact): Promise<TicketRefusal | undefined> {
  for (const { detail, max, pubkey } of await budgetsOf(db, contact)) {
    const spent = await db.get<{ at: number }>(
      `SELECT at FROM (SELECT started_at AS at, total(${TOKENS}) OVER (ORDER BY started_at DESC) AS tokens FROM ${USED})
       WHERE tokens >= ?3 ORDER BY at DESC LIMIT 1`,
      ...[Date.now() - DAY, pubkey, max],
    )
    if (spent) return overLimit(detail, max, spent.at)
  }
  return undefined
}

/**
 * Whether the engines at work, given by their askers' keys, may yet spend a budget of this contact's. An engine reports
 * its tokens last, so each counts as twice the day's dearest question, or with none to go by, as all that is left.
 */
export async function budgetMayBeSpent(db: Reader, contact: Contact, askers: readonly string[]): Promise<boolean> {
  for (const { max, pubkey } of await budgetsOf(db, contact)) {
    const atWork = askers.filter((asker) => pubkey === null || asker === pubkey).length
    if (atWork === 0) continue
    const sql = `SELECT total(${TOKENS}) AS spent, max(${TOKENS}) AS dearest FROM ${USED}`
    const day = await db.get<{ spent: number; dearest: number | null }>(sql, Date.now() - DAY, pubkey)
    if (!day?.dearest || day.spent + atWork * 2 * day.dearest >= max) return true
  }
  return false
}

/** What keeps this contact's next question waiting for its turn, if `questions-open` of theirs are in hand. */
export async function turnAwaits(db: Reader, contact: Contact): Promise<'person' | 'engine' | undefined> {
  const max = contact.questionsOpen ?? (await config['questions-open'].read(db))
  const inHand = await db.all<{ state: string }>(
    "SELECT state FROM tickets INDEXED BY tickets_in_hand WHERE state IN ('answering', 'held') AND pubkey = ? LIMIT ?",
    ...[contact.pubkey, max],
  )
  if (inHand.length < max) return undefined
  return inHand.every(({ state }) => state === 'held') ? 'person' : 'engine'
}

import type { Reader } from '../store/store.ts'

export interface ContactUsage {
  readonly contact: string
  readonly pubkey: string
  readonly questions: number
  readonly tokens: number
  readonly inputTokens: number
  readonly outputTokens: number
  /** The engine's own estimate at API prices. Null if it gave none. */
  readonly costUsd: number | null
}

/** What each contact's questions have cost since then, dearest first. Passes and refusals at the door are left out. */
export function usageSince(db: Reader, since: number): Promise<ContactUsage[]> {
  return db.all(
    `SELECT contact, pubkey, questions, inputTokens + outputTokens AS tokens, inputTokens, outputTokens, costUsd FROM (
       SELECT c.name AS contact, pubkey, count(*) AS questions, total(usage ->> 'inputTokens') AS inputTokens,
         total(usage ->> 'outputTokens') AS outputTokens, round(sum(usage ->> 'costUsd'), 6) AS costUsd
       FROM tickets JOIN contacts c USING (pubkey)
       WHERE direction = 'in' AND coalesce(started_at, created_at) >= ?
         AND detail IS NOT 'passed' AND (reason IS NOT 'limit' OR usage IS NOT NULL)
       GROUP BY pubkey)
     ORDER BY tokens DESC, questions DESC, contact`,
    since,
  )
}

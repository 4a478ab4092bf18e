import { DEFAULT_SCOPE } from '../scopes/scopes.ts'
import type { Reader, Store } from '../store/store.ts'
import { getTicket, moveTicket, type Ticket } from '../tickets/tickets.ts'

/** A contact's oldest question that nobody is answering. */
export interface Head {
  readonly id: string
  readonly pubkey: string
  readonly scope: string
}

const INCOMING = "FROM tickets INDEXED BY tickets_open WHERE open AND direction = 'in'"

/** Hops through the index from one asker to the next, so a long backlog costs no more than a short one. */
const HEADS = `WITH RECURSIVE askers (key) AS (
    SELECT min(pubkey) ${INCOMING}
    UNION ALL SELECT (SELECT min(pubkey) ${INCOMING} AND pubkey > key) FROM askers WHERE key IS NOT NULL)
  SELECT t.id, t.pubkey, coalesce(c.scope, ?1) AS scope
  FROM askers CROSS JOIN tickets t CROSS JOIN contacts c ON c.pubkey = t.pubkey
  WHERE t.seq = (SELECT seq ${INCOMING} AND pubkey = key AND state != 'held'
    AND id NOT IN (SELECT value FROM json_each(?2)) ORDER BY seq LIMIT 1)
  ORDER BY t.started_at, t.seq`

/** Oldest first, but those tried before come last: a question that kills the process must not starve the rest. */
export function waitingHeads(db: Reader, inHand: readonly string[]): Promise<Head[]> {
  return db.all(HEADS, DEFAULT_SCOPE, JSON.stringify(inHand))
}

/** Undefined if the ticket has been decided meanwhile. */
export function claim(store: Store, id: string): Promise<Ticket | undefined> {
  return store.transaction(async (tx) => {
    const ticket = await getTicket(tx, id)
    if (!ticket || ticket.state === 'answering') return ticket
    return moveTicket(tx, ticket, 'start', { tries: ticket.tries + 1, startedAt: Date.now() })
  })
}

/** Puts back what a killed responder left, at no cost in tries. Only the holder of the duty may call it. */
export async function reclaim(store: Store): Promise<void> {
  const left = await store.all<{ id: string }>(`SELECT id ${INCOMING} AND state = 'answering'`)
  if (left.length === 0) return
  await store.transaction(async (tx) => {
    for (const { id } of left) {
      const ticket = await getTicket(tx, id)
      if (ticket) await moveTicket(tx, ticket, 'put_back', { tries: ticket.tries - 1 })
    }
  })
}

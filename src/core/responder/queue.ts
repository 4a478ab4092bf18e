// Which questions wait, and taking one.
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { readScope } from '../scopes/scopes.ts'
import type { Reader, Store } from '../store/store.ts'
import { grantOf } from '../tickets/release.ts'
import { getTicket, moveTicket } from '../tickets/tickets.ts'
import { holdTicket, startTicket } from '../tickets/turns.ts'
import type { Ticket } from '../tickets/types.ts'

/** A contact's oldest question that nobody is answering. */
export type QueueHead = Pick<Ticket, 'id' | 'pubkey' | 'teamId' | 'generation' | 'createdAt'>

const INCOMING = "FROM tickets INDEXED BY tickets_open WHERE open AND direction = 'in'"

/** Hops through the index from one asker to the next, so a long backlog costs no more than a short one. */
const HEADS = `WITH RECURSIVE askers (key) AS (
    SELECT min(pubkey) ${INCOMING}
    UNION ALL SELECT (SELECT min(pubkey) ${INCOMING} AND pubkey > key) FROM askers WHERE key IS NOT NULL)
  SELECT t.id, t.pubkey, t.team AS teamId, t.generation, t.created_at AS createdAt
  FROM askers CROSS JOIN tickets t
  WHERE t.seq = (SELECT seq ${INCOMING} AND pubkey = key AND state != 'held'
    AND id NOT IN (SELECT value FROM json_each(?1)) ORDER BY seq LIMIT 1)
  ORDER BY t.started_at, t.seq`

/** Oldest first, but those tried before come last: a question that kills the process must not starve the rest. */
export function waitingHeads(db: Reader, inHand: readonly string[]): Promise<QueueHead[]> {
  return db.all(HEADS, JSON.stringify(inHand))
}

/** The scope that this question may be answered from now, if its permission stands and that scope exists. */
export async function scopeFor(db: Reader, head: QueueHead): Promise<Scope | undefined> {
  const grant = await grantOf(db, head)
  return grant && readScope(db, grant.scope)
}

/** Undefined if no engine may have it. It has then been decided or held. */
export function claim(home: Home, id: string): Promise<Ticket | undefined> {
  return home.store.transaction(async (tx) => {
    const ticket = await getTicket(tx, id)
    return ticket && ticket.state !== 'answering' ? startTicket(tx, home, ticket) : ticket
  })
}

/** Undefined unless it is now held. */
export function leaveToOwner(home: Home, id: string): Promise<Ticket | undefined> {
  return home.store.transaction(async (tx) => {
    const ticket = await getTicket(tx, id)
    return ticket && holdTicket(tx, home, ticket)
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

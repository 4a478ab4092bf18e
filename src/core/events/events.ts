// What needs the owner, read from the store's state. An event holds ids and the owner's own names, and no other text.
import { pendingApprovals } from '../approvals/approvals.ts'
import { selectChannels } from '../channels/channels.ts'
import { listRequests } from '../contacts/request-list.ts'
import type { Home } from '../home.ts'
import { responderDuty } from '../responder/duty.ts'
import { teamReadersSince } from '../teams/overview.ts'
import { DAY } from '../time.ts'
import { attendances, isPaused } from '../wake/attending.ts'

export type OwnerEvent = { readonly id: string } & (
  | { readonly type: 'request'; readonly team: string | null }
  /** A team's admin has admitted someone, whose key is `id`. Their name is their own choice, and is left out. */
  | { readonly type: 'new_reader'; readonly team: string; readonly scope: string }
  /** `held` is an engine's draft that waits for review, and `question` one that the owner answers by hand. */
  | { readonly type: 'held' | 'question'; readonly contact: string }
  | { readonly type: 'approval'; readonly folder: string }
  | { readonly type: 'trouble'; readonly engine: string; readonly code: string }
  | { readonly type: 'invitation' }
  | { readonly type: 'waking_paused'; readonly channel: string; readonly folder: string }
)

export const eventKey = (event: OwnerEvent): string =>
  [event.type, event.id, 'team' in event ? event.team : ''].join(' ')

/** A new reader needs no decision, so it counts as pending for this long. */
const NEWS_LASTS = DAY

export async function pendingEvents({ store }: Home): Promise<OwnerEvent[]> {
  const events: OwnerEvent[] = []
  for (const { id, team } of await listRequests(store)) events.push({ type: 'request', id, team })
  for (const { pubkey, team, scope } of await teamReadersSince(store, Date.now() - NEWS_LASTS)) {
    events.push({ type: 'new_reader', id: pubkey, team, scope })
  }
  // The owner has never seen the name of someone who is only a teammate, so their key stands for it.
  const held = await store.all<{ id: string; contact: string; drafted: number }>(
    `SELECT t.id, iif(asks_me = 'approved', c.name, substr(pubkey, 1, 8)) AS contact, answer IS NOT NULL AS drafted FROM tickets t CROSS JOIN contacts c USING (pubkey)
     WHERE state = 'held' ORDER BY seq`,
  )
  for (const { id, contact, drafted } of held) events.push({ type: drafted ? 'held' : 'question', id, contact })
  for (const { id, folder } of await pendingApprovals(store)) events.push({ type: 'approval', id, folder })
  for (const { uid } of await selectChannels(store, "state = 'invited'"))
    events.push({ type: 'invitation', id: uid ?? '' })
  for (const { channel, project } of (await attendances(store)).filter(isPaused)) {
    events.push({ type: 'waking_paused', id: `${channel} ${project}`, channel: `:${channel}`, folder: project })
  }
  const health = await responderDuty.health(store)
  if (health?.trouble) {
    // Its detail may quote the engine, whose words could echo a question.
    const { engine, trouble } = health
    events.push({ type: 'trouble', id: `${engine} ${trouble.code}`, engine, code: trouble.code })
  }
  return events
}

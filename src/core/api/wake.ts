// Waking an idle Claude Code, and the channels that a project attends.
import { type Channel, directChannel, getChannel, selectChannels } from '../channels/channels.ts'
import { sessionReader } from '../channels/names.ts'
import type { Home } from '../home.ts'
import type { Paired } from '../pairing/pairing.ts'
import * as attending from '../wake/attending.ts'
import { noteAwaited } from '../wake/awaited.ts'
import type { WakeNotice, WakeSession } from '../wake/news.ts'
import type { HookedCall } from '../wake/tool-calls.ts'
import type { WaitStart, WaitWatch } from '../wake/waiter.ts'

export { attend, MAX_WAKES } from '../wake/attending.ts'
export { awaitInSession } from '../wake/awaited.ts'
export type { HookedCall, WakeNotice }

export interface AttendedChannel {
  readonly channelId: number
  readonly channel: string
  readonly project: string
  readonly attended: boolean
  /** Waking has stopped until the owner writes a prompt in that project, or attends the channel again. */
  readonly paused: boolean
}

/** Those that are attended or paused. */
export async function listAttended({ store }: Home): Promise<AttendedChannel[]> {
  const rows = (await attending.attendances(store)).filter((row) => row.attended || attending.isPaused(row))
  return Promise.all(
    rows.map(async (row) => ({
      channelId: row.channel,
      channel: (await getChannel(store, row.channel)).name,
      project: row.project,
      attended: row.attended,
      paused: attending.isPaused(row),
    })),
  )
}

/** The channel that a pairing shared, even if its invitation has yet to come; or else the direct one. */
export function attendPaired({ store }: Home, { contact, channel: uid }: Paired, project: string): Promise<void> {
  return store.transaction(async (tx) => {
    const [shared] = uid
      ? await selectChannels(tx, "uid = ? AND state IN ('open', 'expected') ORDER BY c.id DESC", uid)
      : []
    const channel: Channel = shared ?? (await directChannel(tx, contact.pubkey))
    await attending.setAttended(tx, channel, project, true)
  })
}

/** A channel's name, from that or from what a wake notice calls it. */
export function nameBehind({ store }: Home, typed: string): Promise<string> {
  return attending.nameBehind(store, typed)
}

/** The first of these projects that attends the channel. With none, it throws `not_attended`. */
export function requireAttended({ store }: Home, name: string, projects: readonly string[]): Promise<string> {
  return attending.requireAttended(store, name, projects)
}

export async function noteToolCall({ store }: Home, { id, project }: WakeSession, call: HookedCall): Promise<void> {
  const { awaitedAfter } = await import('../wake/tool-calls.ts')
  const awaited = await awaitedAfter(store, call, sessionReader(project, id))
  if (awaited.length > 0) await noteAwaited(store, id, ...awaited)
}

export async function endSession({ store }: Home, id: string): Promise<void> {
  await (await import('../wake/waiter.ts')).dismissWaiter(store, id)
}

/** For Claude Code's hook. Gives what to wake the session with, or nothing if there is no more need to wait. */
export async function awaitWake(
  { store, env }: Home,
  session: WakeSession,
  start: WaitStart & Omit<WaitWatch, 'state'>,
): Promise<WakeNotice[]> {
  const [{ becomeWaiter }, { claudeState }] = await Promise.all([
    import('../wake/waiter.ts'),
    import('../wake/claude-state.ts'),
  ])
  const state = claudeState(env)
  const wait = await becomeWaiter(store, session, start)
  return wait({ ...start, state })
}

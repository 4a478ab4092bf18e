// Which projects attend which channels, and how often each has been woken for one.
import { type Channel, getChannel, lookUpChannel, openChannel, selectChannels } from '../channels/channels.ts'
import { requireClaim } from '../claim.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    not_attended: { name: string }
  }
}

/** Two agents can answer each other for ever, at their owners' expense. */
export const MAX_WAKES = 50

/** How one project stands with one channel. */
export interface Attendance {
  readonly channel: number
  readonly project: string
  readonly attended: boolean
  /** The last message for which a session was woken, and that session. */
  readonly seq: number
  readonly session: string | null
  /** Wakes since the owner's last prompt. */
  readonly count: number
}

export async function attendances(db: Reader, project?: string): Promise<Attendance[]> {
  const rows = await db.all<Attendance>('SELECT * FROM wakes WHERE coalesce(project = ?, 1)', project)
  return rows.map((row) => ({ ...row, attended: Boolean(row.attended) }))
}

export const isPaused = ({ count }: Attendance): boolean => count >= MAX_WAKES

/** It also ends a pause. Attending ends by itself when the channel does, or when its peer is no longer one. */
export async function setAttended(
  tx: Transaction,
  channel: Channel,
  project: string,
  attended: boolean,
): Promise<void> {
  if (attended && channel.kind !== 'local') await requireClaim(tx)
  await tx.run(
    'INSERT INTO wakes (channel, project, attended) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET attended = ?3, count = 0',
    ...[channel.id, project, Number(attended)],
  )
}

/** Takes what a notice calls a channel, `:3`, since its name may be a peer's choice. Any other name is given back. */
export async function nameBehind(db: Reader, typed: string): Promise<string> {
  const id = /^\s*:(\d{1,15})\s*$/.exec(typed)?.[1]
  return (
    (id && (await selectChannels(db, 'c.id = ? AND coalesce(p.name_key, c.name_key) IS NOT NULL', id))[0]?.name) ||
    typed
  )
}

export function attend({ store }: Home, name: string, project: string, attended: boolean): Promise<Channel> {
  return store.transaction(async (tx) => {
    const typed = await nameBehind(tx, name)
    const known = attended ? undefined : await lookUpChannel(tx, typed)
    if (!attended && !known) throw new BridgeError('unknown_channel', { name })
    const channel = known ?? (await openChannel(tx, typed))
    await setAttended(tx, channel, project, attended)
    return getChannel(tx, channel.id)
  })
}

/** The first of these projects that attends the channel. */
export async function requireAttended(db: Reader, name: string, projects: readonly string[]): Promise<string> {
  const channel = await lookUpChannel(db, name)
  const attending = (await attendances(db)).filter((each) => each.attended && each.channel === channel?.id)
  const project = projects.find((folder) => attending.some((each) => each.project === folder))
  if (!project) throw new BridgeError('not_attended', { name: channel?.name ?? name })
  return project
}

// What there is to wake a session for, and taking it so that no other session is woken for the same.
import { findApproval } from '../approvals/approvals.ts'
import { getChannel } from '../channels/channels.ts'
import { isListening } from '../channels/locks.ts'
import type { Message } from '../channels/messages.ts'
import { projectOf, readerKey, sessionReader } from '../channels/names.ts'
import { listUnread } from '../channels/unread.ts'
import type { Store, Transaction } from '../store/store.ts'
import { findTeamQuestion } from '../teams/asking.ts'
import { isOpen } from '../tickets/states.ts'
import { getTicket } from '../tickets/tickets.ts'
import { type Attendance, attendances, isPaused, MAX_WAKES } from './attending.ts'
import type { Awaited } from './awaited.ts'

export interface WakeSession {
  readonly id: string
  readonly project: string
}

/** It reaches the model with the weight of a system reminder, so it holds nothing that another person chose. */
export type WakeNotice = { readonly kind: 'ticket' | 'team' | 'approval'; readonly id: string } | ChannelNotice

export interface ChannelNotice {
  readonly kind: 'channel'
  /** The channel's number on this machine. */
  readonly channel: number
  /** The unread messages lie after `since`, up to the one with this `id` and `seq`. */
  readonly since: number
  readonly id: string
  readonly seq: number
  /** The name under which the session writes there, if it has given one. */
  readonly from?: string
  readonly attended: boolean
  /** No more will follow until the owner writes a prompt. */
  readonly last: boolean
}

export interface WakeNews {
  readonly notice: WakeNotice
  /** Another session has more right to it, if that one is idle too. */
  readonly yields: boolean
  /** False if another session was quicker. */
  claim(tx: Transaction): Promise<boolean>
}

export interface Outlook {
  /** Whether anything at all could wake the session, and whether it could come through a relay. */
  readonly waits: boolean
  readonly remote: boolean
  readonly news: readonly WakeNews[]
}

interface AwaitedRow {
  readonly kind: Awaited['kind']
  readonly subject: string
  readonly reader: string
  readonly seq: number
}

const BATCH = 200

export async function lookAhead(store: Store, session: WakeSession): Promise<Outlook> {
  const rows = await store.all<AwaitedRow>('SELECT * FROM awaited WHERE session = ?', session.id)
  const found: (WakeNews | undefined)[] = []
  let remote = false
  for (const { kind, subject: id } of rows) {
    if (kind === 'channel') continue
    const outcome = await (kind === 'ticket' ? ticketOutcome(store, id) : approvalOutcome(store, id))
    if (outcome === 'nothing') continue
    const sql = 'DELETE FROM awaited WHERE session = ? AND kind = ? AND subject = ? RETURNING 1'
    const claim = async (tx: Transaction): Promise<boolean> => Boolean(await tx.get(sql, session.id, kind, id))
    remote ||= kind !== 'approval'
    found.push(outcome === 'open' ? undefined : { notice: outcome, yields: false, claim })
  }

  const standing = await attendances(store, session.project)
  const awaited = new Map(rows.filter(({ kind }) => kind === 'channel').map((row) => [Number(row.subject), row]))
  const attended = standing.filter((each) => each.attended).map(({ channel }) => channel)
  for (const id of new Set([...awaited.keys(), ...attended])) {
    const { kind, state } = await getChannel(store, id)
    const news = await channelNews(
      store,
      session,
      id,
      awaited.get(id),
      standing.find(({ channel }) => channel === id),
    )
    if (!news && state !== 'open' && state !== 'expected') continue
    remote ||= kind !== 'local'
    found.push(news)
  }
  return { waits: found.length > 0, remote, news: found.flatMap((each) => each ?? []) }
}

type Standing = WakeNotice | 'open' | 'nothing'

async function approvalOutcome(store: Store, id: string): Promise<Standing> {
  return (await findApproval(store, id)).state === 'pending' ? 'open' : { kind: 'approval', id }
}

/** A question to a team is a ticket for each member. Their passes are news only once it is clear that nobody knows. */
async function ticketOutcome(store: Store, id: string): Promise<Standing> {
  const ticket = await getTicket(store, id)
  if (!ticket) return 'nothing'
  if (isOpen(ticket)) return 'open'
  if (!ticket.toTeam) return { kind: 'ticket', id }
  const notice = { kind: 'team', id: ticket.questionId } as const
  if (ticket.state === 'answered') return notice
  const all = (await findTeamQuestion(store, ticket.questionId))?.tickets ?? []
  return all.some((each) => isOpen(each) || each.state === 'answered') ? 'nothing' : notice
}

/**
 * In an attended channel, a message from outside the project wakes one of its sessions, unless one has read it already.
 * Otherwise a message wakes each session that has written or read there, and has not read it.
 */
async function channelNews(
  store: Store,
  session: WakeSession,
  channel: number,
  row: AwaitedRow | undefined,
  standing: Attendance | undefined,
): Promise<WakeNews | undefined> {
  if (standing && isPaused(standing)) return undefined
  const { project } = session
  const reader = row?.reader ?? sessionReader(project, session.id)
  const attended = standing?.attended ?? false
  const unread = row ? await listUnread(store, reader, { channel, since: row.seq, limit: BATCH }) : []
  let shared: Message[] = []
  let own = unread
  if (standing?.attended) {
    const isFromProject = await fromProject(store, channel, project)
    const since = Math.max(standing.seq, row?.seq ?? 0)
    const untaken = await listUnread(store, reader, { channel, since, place: project, limit: BATCH })
    shared = untaken.filter((message) => !isFromProject(message))
    own = unread.filter(isFromProject)
  }
  const messages = [...shared, ...own].sort((one, other) => one.seq - other.seq)
  // Our own notices are read with the next message, and wake nobody.
  const newest = messages.findLast(({ origin }) => ['peer', 'local', 'owner'].includes(origin))
  // A running `wait` hands them over itself.
  if (!newest || (await isListening(store.dir, reader))) return undefined

  const first = messages[0] ?? newest
  const notice: ChannelNotice = {
    kind: 'channel',
    channel,
    since: first.seq - 1,
    id: newest.id.slice(0, 8),
    seq: newest.seq,
    from: projectOf(reader) ? undefined : reader,
    attended,
    last: (standing?.count ?? 0) + 1 >= MAX_WAKES,
  }
  // A session that has just posted under a name is known by it only a moment later.
  const mayBeOurs = shared.some(({ origin, author }) => origin === 'local' && !projectOf(author))
  const wasAnothers = Boolean(standing?.session) && standing?.session !== session.id
  return {
    notice,
    yields: own.length === 0 && (wasAnothers || (!row && mayBeOurs)),
    async claim(tx) {
      const taken = await tx.get(
        `INSERT INTO wakes (channel, project, seq, count, session) VALUES (?1, ?2, ?3, 1, ?4)
         ON CONFLICT DO UPDATE SET seq = max(seq, ?3), count = count + 1, session = ?4
         WHERE count < ${MAX_WAKES} AND (?5 IS NULL OR seq < ?5) RETURNING 1`,
        ...[channel, project, shared.at(-1)?.seq ?? 0, session.id, shared[0]?.seq],
      )
      const sql = "UPDATE awaited SET seq = ?, at = ? WHERE session = ? AND kind = 'channel' AND subject = ?"
      if (taken) await tx.run(sql, newest.seq, Date.now(), session.id, String(channel))
      return Boolean(taken)
    },
  }
}

/** Whether a session of the project wrote a message, as itself or under a name. */
async function fromProject(store: Store, channel: number, project: string): Promise<(message: Message) => boolean> {
  const rows = await store.all<{ reader: string }>(
    "SELECT reader FROM awaited JOIN waiters USING (session) WHERE kind = 'channel' AND subject = ? AND project = ?",
    ...[String(channel), project],
  )
  const names = rows.map(({ reader }) => readerKey(reader))
  return ({ origin, author }) => origin === 'local' && (projectOf(author) === project || names.includes(author))
}

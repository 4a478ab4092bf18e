// From what was typed to a message: who wrote it, who it is for, and in which thread.
import { config } from '../config.ts'
import { BridgeError } from '../errors.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { fold } from '../text.ts'
import type { Channel } from './channels.ts'
import { audienceOf, findMessage, type LogEntry, MAX_ADDRESSED, MAX_HOPS, type Message, NOBODY } from './messages.ts'
import { OWNER, ownRole, parseLabel, parseRole, randomId, readerKey, readerName, seatKey } from './names.ts'
import { beginSession, takeSeat, wrote } from './unread.ts'

export interface MessageDraft {
  /** A name, a project folder, a session in one, or `OWNER`. */
  readonly reader: string
  readonly body: string
  readonly type?: string
  /** `true` starts a new one. */
  readonly thread?: string | true
  /** Roles or names to wake. `*` wakes everybody, even with a reply. */
  readonly to?: string | readonly string[]
  readonly replyTo?: string
  /** For the other machines' features, not their readers. It is handed over just before the message is logged. */
  readonly payload?: string
}

interface Address extends Pick<LogEntry, 'to' | 'audience'> {
  /** The roles or names that were typed. */
  readonly roles: readonly string[]
  /** With no roles, the message to whose writer it is addressed. */
  readonly answered?: Message
}

/** A message, but for what sending it decides. */
export interface Composed extends Omit<LogEntry, 'id' | 'state' | 'files'>, Address {
  /** It replies to something that never left this machine, and so does not leave either. */
  readonly stays: boolean
}

const EVERYBODY = '*'

export async function compose(tx: Transaction, home: Home, channel: Channel, draft: MessageDraft): Promise<Composed> {
  const { reader } = draft
  await beginSession(tx, reader)
  const { role } = await takeSeat(tx, channel.id, reader)
  const author = readerKey(reader)
  const isOwner = reader === OWNER
  const parent = draft.replyTo === undefined ? undefined : await findMessage(tx, draft.replyTo, channel.id)
  // A reply to oneself, to the owner or to a notice has no one else to address, so it goes to everybody.
  const isOthers = parent && (parent.origin === 'peer' || (parent.origin === 'local' && !wrote(parent, author, role)))
  return {
    channelId: channel.id,
    origin: isOwner ? 'owner' : 'local',
    author,
    from: isOwner ? await config.name.read(tx) : readerName(reader, role),
    role: role ?? ownRole(author),
    ...addressOf(draft, isOthers ? parent : undefined),
    type: draft.type === undefined ? 'text' : fold(parseLabel('type', draft.type)),
    thread: threadOf(draft, (parent ?? channel).thread),
    replyTo: parent?.id ?? null,
    hops: hopsOf(home.env),
    // UTF-8 cannot carry half a surrogate pair, so replace it now: then every member logs the same text.
    body: Buffer.from(draft.body).toString(),
    stays: parent?.state === 'local',
  }
}

function addressOf({ to = [] }: MessageDraft, answered?: Message): Address {
  const roles = [...new Set([to].flat().map((typed) => parseRole(typed.replace(/^\s*@/, ''))))]
  if (roles.length > MAX_ADDRESSED) {
    throw new BridgeError('invalid_value', { name: '--to', value: roles.join(', '), expected: `1–${MAX_ADDRESSED}, *` })
  }
  if (roles.includes(EVERYBODY)) return { to: EVERYBODY, audience: null, roles: [] }
  if (roles.length > 0) return { to: roles.join(', '), audience: audienceOf(roles), roles }
  if (!answered) return { to: null, audience: null, roles }
  const audience = answered.origin === 'local' ? seatKey(answered.author) : NOBODY
  return { to: answered.role ?? answered.from, audience, roles, answered }
}

function threadOf({ thread }: MessageDraft, current: string | null): string | null {
  if (thread === undefined) return current
  return thread === true ? randomId(4) : parseLabel('thread', thread)
}

/** `watch` sets this variable for the command that it runs. */
function hopsOf(env: NodeJS.ProcessEnv): number {
  const hops = Number.parseInt(env.BRIDGE_HOPS ?? '', 10)
  return hops > 0 ? Math.min(hops, MAX_HOPS) : 0
}

// Which machines a message is addressed to, and how its tags say so.
import { BridgeError } from '../errors.ts'
import type { Reader } from '../store/store.ts'
import { fold } from '../text.ts'
import type { Channel } from './channels.ts'
import type { Composed } from './compose.ts'
import type { Recipient } from './members.ts'
import { isSeated } from './unread.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_role: { role: string; channel: string; known: string[] }
  }
}

/** One role, and the machines that have it. With none, it is a reader's on this machine. */
export interface Addressees {
  /** Empty if it is my own name for someone, or a folder's, which stay here. */
  readonly role: string
  readonly machines: readonly Recipient[]
}

/** Empty if it is for everybody. */
export async function addresseesOf(
  db: Reader,
  channel: Channel,
  { roles, answered }: Composed,
  recipients: readonly Recipient[],
): Promise<Addressees[]> {
  if (!answered) return Promise.all(roles.map((role) => holdersOf(db, channel, role, recipients)))
  const role = answered.role ?? ''
  // In a direct channel, the peer is woken even by a reply to another agent of mine.
  if (answered.origin === 'local') return channel.kind === 'direct' ? [] : [{ role, machines: [] }]
  const machines = recipients.filter(({ pubkey }) => pubkey === answered.author)
  if (machines.length === 0) throw new BridgeError('not_a_member', { name: answered.from, channel: channel.name })
  return [{ role, machines }]
}

async function holdersOf(
  db: Reader,
  channel: Channel,
  role: string,
  recipients: readonly Recipient[],
): Promise<Addressees> {
  const answersTo = ({ roles, label, name }: Recipient): boolean => [...roles, fold(label), fold(name)].includes(role)
  // A peer's roles are not known in a direct channel.
  const machines = channel.kind === 'direct' ? recipients : recipients.filter(answersTo)
  if (machines.length === 0 && !(await isSeated(db, channel.id, role))) {
    const known = [...new Set(recipients.flatMap(({ roles, label }) => [...roles, label]))]
    throw new BridgeError('unknown_role', { role, channel: channel.name, known })
  }
  const isMyNameForThem = machines.some(({ roles, label }) => fold(label) === role && !roles.includes(role))
  return { role: isMyNameForThem ? '' : role, machines }
}

export const machinesOf = (addressees: readonly Addressees[]): Recipient[] => [
  ...new Set(addressees.flatMap(({ machines }) => machines)),
]

/** Version 1.0 reads only the `to` tag, so with several roles it wakes every reader on those machines. */
export function addressTags(addressees: readonly Addressees[]): string[][] {
  const tag = (name: string, { role, machines }: Addressees): string[] => [
    name,
    role,
    ...machines.map(({ pubkey }) => pubkey),
  ]
  if (addressees.length <= 1) return addressees.map((only) => tag('to', only))
  return [tag('to', { role: '', machines: machinesOf(addressees) }), ...addressees.map((each) => tag('to-role', each))]
}

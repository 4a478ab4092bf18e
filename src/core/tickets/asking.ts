// The asker's side of a ticket.
import { randomUUID } from 'node:crypto'
import { requireCapability, takes } from '../contacts/accepts.ts'
import { type Contact, findContact, getContact } from '../contacts/contacts.ts'
import { answersTeammates, hasRevokedMe } from '../contacts/grants.ts'
import type { Permission } from '../contacts/permissions.ts'
import type { SharedTeam } from '../contacts/types.ts'
import { extensionRumor, teamTag, ticketRumor } from '../contacts/wire.ts'
import { enqueue, withdraw } from '../courier/outbox.ts'
import { pack } from '../courier/packing.ts'
import { enqueueParcel } from '../courier/parcels.ts'
import { decodeText } from '../decode.ts'
import { BridgeError, type NoDetails } from '../errors.ts'
import { type SecretChoice, screenOutgoing } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import type { Transaction, WaitOptions } from '../store/store.ts'
import { introduceMyself } from '../teams/messages.ts'
import {
  isLong,
  MAX_ATTACHED_BYTES,
  MAX_QUESTION_FILES,
  piecesOf,
  type QuestionContent,
  saveFiles,
  startOf,
  withPlainNames,
} from './files.ts'
import { isOpen, type TicketState } from './states.ts'
import { addTicket, findTicket, getTicket, moveTicket } from './tickets.ts'
import type { QuestionFile, Ticket } from './types.ts'
import { ticketKey, tidyText } from './wire.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    empty_question: NoDetails
    question_too_large: { files: number; bytes: number }
    may_not_ask: { name: string; state: Exclude<Permission, 'approved'> | 'only_asks' }
    wrong_follow_up: { id: string; name: string }
    not_withdrawable: { id: string; direction: Ticket['direction']; state: TicketState }
  }
}

export interface QuestionOptions extends SecretChoice {
  readonly files?: readonly QuestionFile[]
}

export interface AskOptions extends QuestionOptions {
  /** An earlier ticket of mine with the same contact. */
  readonly followUp?: string
}

/** Throws unless this could be asked, and gives it as it would be sent. */
export async function prepareQuestion(typed: string, options: QuestionOptions = {}): Promise<QuestionContent> {
  const question = tidyText(typed)
  if (!question) throw new BridgeError('empty_question', {})
  const given = checkSize(withPlainNames({ question, files: options.files ?? [] }))
  const files = given.files.map(({ name, text }) => ({ name, bytes: Buffer.from(text) }))
  const screened = await screenOutgoing({ texts: { question }, files }, options)
  const safeFiles = screened.files.map(({ name, bytes }) => ({ name, text: decodeText(bytes).text }))
  return checkSize({ question: screened.texts.question, files: safeFiles })
}

function checkSize(content: QuestionContent): QuestionContent {
  const bytes = piecesOf(content).reduce((sum, piece) => sum + piece.bytes.length, 0)
  if (content.files.length <= MAX_QUESTION_FILES && bytes <= MAX_ATTACHED_BYTES) return content
  throw new BridgeError('question_too_large', { files: MAX_QUESTION_FILES, bytes: MAX_ATTACHED_BYTES })
}

export async function checkQuestion(typed: string): Promise<string> {
  return (await prepareQuestion(typed)).question
}

export async function ask(home: Home, name: string, typed: string, options: AskOptions = {}): Promise<Ticket> {
  if (!home.hasIdentity) throw new BridgeError('no_identity', {})
  const content = await prepareQuestion(typed, options)
  return home.store.transaction(async (tx) => {
    const contact = await findContact(tx, name)
    const team = teamToAskThrough(contact)
    const earlier = options.followUp === undefined ? undefined : await findTicket(tx, options.followUp)
    if (earlier && (earlier.pubkey !== contact.pubkey || earlier.direction !== 'out')) {
      throw new BridgeError('wrong_follow_up', { id: earlier.id, name: contact.name })
    }
    return sendQuestion(tx, home, contact, content, { team, earlier })
  })
}

/** None where they have approved me themselves. It throws if nothing lets me ask them. */
function teamToAskThrough(contact: Contact): SharedTeam | undefined {
  const { name, iAsk, teams } = contact
  if (iAsk === 'approved') return undefined
  if (answersTeammates(contact)) return teams.find(({ answers }) => answers)
  if (iAsk !== 'none' || teams.length === 0) throw new BridgeError('may_not_ask', { name, state: iAsk })
  throw new BridgeError('may_not_ask', { name, state: hasRevokedMe(contact) ? 'revoked' : 'only_asks' })
}

interface Sending {
  readonly team?: SharedTeam
  /** For a question to the whole of `team`: the id that every member's copy shares. */
  readonly teamQuestion?: string
  readonly earlier?: Ticket
}

export async function sendQuestion(
  tx: Transaction,
  home: Home,
  contact: Contact,
  content: QuestionContent,
  { team, teamQuestion, earlier }: Sending,
): Promise<Ticket> {
  const { question, files } = content
  if (files.length > 0) requireCapability(contact, 'files')
  if (isLong(question)) requireCapability(contact, 'long_question')
  const id = randomUUID()
  const address = { pubkey: contact.pubkey, questionId: teamQuestion ?? id }
  const generation = team?.myGeneration ?? contact.theirGeneration

  const packed = pack(piecesOf(content))
  const tags = [...packed.tags]
  if (earlier) tags.push(['follows', earlier.questionId])
  if (team) tags.push(teamTag(team))
  if (teamQuestion) tags.push(['to', 'team'])
  const message = { type: 'question', questionId: address.questionId, generation, text: startOf(question) }
  const rumor = ticketRumor(home.keys, message, tags)
  if (team) await introduceMyself(tx, home, team.id, contact.pubkey)
  await enqueueParcel(tx, { ...ticketKey('question', address), rumor, policy: 'repeat' }, packed)

  const origin = { teamId: team?.id, toTeam: teamQuestion !== undefined, follows: earlier?.id ?? null }
  const ticket = await addTicket(tx, { id, direction: 'out', ...address, ...origin, generation, question })
  await saveFiles(tx, id, files)
  return files.length > 0 ? ((await getTicket(tx, id)) as Ticket) : ticket
}

/** Ends my open question. `told` is false if their program cannot be told, and so may still work on it. */
export function withdrawQuestion(home: Home, id: string): Promise<{ ticket: Ticket; told: boolean }> {
  return home.store.transaction(async (tx) => {
    const ticket = await findTicket(tx, id)
    const { direction, state } = ticket
    if (direction !== 'out' || !isOpen(ticket))
      throw new BridgeError('not_withdrawable', { id: ticket.id, direction, state })
    const told = await withdrawAndTell(tx, home, ticket)
    return { ticket: (await getTicket(tx, ticket.id)) as Ticket, told }
  })
}

export async function withdrawAndTell(tx: Transaction, home: Home, ticket: Ticket): Promise<boolean> {
  await endQuestion(tx, ticket)
  if (!takes(await getContact(tx, ticket.pubkey), 'withdraw')) return false
  const rumor = extensionRumor(home.keys, { type: 'withdraw', questionId: ticket.questionId })
  await enqueue(tx, { ...ticketKey('withdrawal', ticket), rumor, policy: 'notice' })
  return true
}

/** Stops asking, without a word to them. */
export async function endQuestion(tx: Transaction, ticket: Ticket): Promise<void> {
  await withdraw(tx, ticketKey('question', ticket))
  await moveTicket(tx, ticket, 'refusal', { reason: 'unanswered', detail: 'withdrawn' })
}

export interface TicketWait extends WaitOptions {
  /** Ends the wait early. By default it lasts until the outcome. */
  readonly enough?: (ticket: Ticket) => boolean
  readonly onLook?: (ticket: Ticket) => void
}

/** Gives the ticket as it stands when the wait ends, open or not. */
export async function awaitTicket({ store }: Home, ticket: Ticket, waiting: TicketWait): Promise<Ticket> {
  let latest = ticket
  await store.until(async () => {
    latest = (await getTicket(store, ticket.id)) ?? latest
    waiting.onLook?.(latest)
    return !isOpen(latest) || waiting.enough?.(latest)
  }, waiting)
  return latest
}

// Deciding a question as it arrives: who may ask it, and whether there is room for it.

import { randomUUID } from 'node:crypto'
import { takes } from '../contacts/accepts.ts'
import type { Contact } from '../contacts/contacts.ts'
import { believable } from '../contacts/dates.ts'
import { type Grant, grantsOf } from '../contacts/grants.ts'
import { announceApproval, announceRevocation, grantOffer } from '../contacts/requests.ts'
import { hasSurelyPassed } from '../courier/duty.ts'
import type { Incoming } from '../courier/handler.ts'
import { enqueue } from '../courier/outbox.ts'
import { collectParcel } from '../courier/parcels.ts'
import { createRumor, numberIn, type Rumor, tagValue } from '../crypto/event.ts'
import type { Home } from '../home.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip } from '../text.ts'
import { DAY, LIFETIME, SECOND } from '../time.ts'
import { announceOutcome, refuse } from './answering.ts'
import { contentOf, PIECE_LIMITS, START_OF_REFUSED, saveFiles } from './files.ts'
import { dailyRefusal } from './quotas.ts'
import { noteWaiting, sendFirstReceipt, sendReceipt } from './receipts.ts'
import { grantOf } from './release.ts'
import { isOpen } from './states.ts'
import { addTicket, ticketOnWire } from './tickets.ts'
import type { Ticket } from './types.ts'
import { refusalDraft, type TicketRefusal } from './wire.ts'

/** Of a contact's questions that go over their quota, this many a day are kept for the owner to see. */
const MAX_KEPT_REFUSALS = 20

const STALE: TicketRefusal = { reason: 'stale_generation' }
const PASS: TicketRefusal = { reason: 'unanswered', detail: 'passed' }

export interface AskedQuestion {
  readonly questionId: string
  readonly generation: number
  readonly text: string
}

interface QuestionArrival extends AskedQuestion {
  readonly home: Home
  readonly contact: Contact
  readonly incoming: Incoming
  readonly toTeam: boolean
}

/** Decides a question once. A repeat gets the same receipt and outcome again. False if the sender is a stranger here. */
export async function admit(
  tx: Transaction,
  home: Home,
  sender: Contact,
  asked: AskedQuestion,
  incoming: Incoming,
): Promise<boolean> {
  const teamId = tagValue(incoming.rumor, 'team')
  // Their first question may overtake the approval in which they took up my offer.
  const takesOffer = teamId === undefined && sender.offer?.generation === asked.generation
  const contact = takesOffer ? await grantOffer(tx, sender) : sender
  const toTeam = teamId !== undefined && tagValue(incoming.rumor, 'to') === 'team'
  const arrival = { ...asked, home, contact, incoming, toTeam }

  const known = await ticketOnWire(tx, contact.pubkey, 'in', asked.questionId)
  if (known) {
    await replyAgain(tx, arrival, known)
    return true
  }
  const grant = teamId === undefined ? directGrant(arrival) : teamGrant(arrival, teamId)
  if (grant) await admitUnder(tx, arrival, grant)
  else if (await isStranger(tx, contact, incoming.rumor)) return false
  else await refuseUngranted(tx, arrival, teamId)
  return true
}

function directGrant({ contact, generation }: QuestionArrival): Grant | undefined {
  // A higher generation is one that I gave, before this home was restored from a backup.
  const isCurrent = generation === contact.generation || (generation > contact.generation && takes(contact, '8060'))
  return isCurrent ? grantsOf(contact).find(({ team }) => team === null) : undefined
}

/** A question to the team uses that team's scope. One by name uses the first grant that they hold. */
function teamGrant({ contact, generation, toTeam }: QuestionArrival, teamId: string): Grant | undefined {
  const membership = contact.teams.find(({ id }) => id === teamId)
  if (membership && generation < membership.generation) return undefined
  return grantsOf(contact).find(({ team }) => !toTeam || team === teamId)
}

/** Someone who was never approved gets no reply. Nor does one whom a roster that I have yet to see may admit. */
async function isStranger(db: Reader, contact: Contact, rumor: Rumor): Promise<boolean> {
  const teamId = tagValue(rumor, 'team')
  if (teamId === undefined) return contact.generation === 0
  if (contact.teams.some(({ id }) => id === teamId)) return false
  const sql = "SELECT 1 FROM teams WHERE id = ? AND version > 0 AND (version > ? OR state NOT IN ('member', 'pending'))"
  return !(await db.get(sql, teamId, numberIn(rumor, 'team', 2) ?? 0))
}

async function refuseUngranted(tx: Transaction, arrival: QuestionArrival, teamId?: string): Promise<void> {
  const { home, contact, toTeam } = arrival
  const sharesNothing = !contact.barred && contact.teams.some(({ id, scope }) => id === teamId && scope === null)
  if (sharesNothing) return refuseUnstored(tx, arrival, toTeam ? PASS : { reason: 'unanswered', detail: 'not_shared' })
  await refuseUnstored(tx, arrival, STALE)
  // They have missed my latest decision, or their home was restored from before it.
  if (contact.asksMe === 'revoked') await announceRevocation(tx, home, contact, 'once')
  else if (contact.asksMe === 'approved' && teamId === undefined && contact.theirRequestId && takes(contact, 'offer')) {
    await announceApproval(tx, home, contact, contact.theirRequestId)
  }
}

async function replyAgain(tx: Transaction, arrival: QuestionArrival, known: Ticket): Promise<void> {
  const { home, contact } = arrival
  if (known.state !== 'rejected' && !(await grantOf(tx, known)))
    return refuseUngranted(tx, arrival, known.teamId ?? undefined)
  if (isOpen(known)) return sendReceipt(tx, home, await noteWaiting(tx, home, known, contact), 'again')
  if (known.startedAt !== null || known.state !== 'rejected') await sendReceipt(tx, home, known, 'again')
  await announceOutcome(tx, home, known, 'again')
}

async function admitUnder(tx: Transaction, arrival: QuestionArrival, grant: Grant): Promise<void> {
  const { home, contact, incoming } = arrival
  const refusal = await refusalAtDoor(tx, arrival, grant)
  if (refusal) return refuseBriefly(tx, arrival, grant, refusal)
  const pieces = await collectParcel(tx, home.keys, incoming, PIECE_LIMITS)
  if (pieces === 'incomplete') return
  const content = pieces === 'damaged' ? undefined : contentOf(arrival.text, pieces)
  if (!content) return refuseBriefly(tx, arrival, grant, { reason: 'unanswered', detail: 'damaged' })

  const followed = tagValue(incoming.rumor, 'follows')
  const earlier = followed ? await ticketOnWire(tx, contact.pubkey, 'in', followed) : undefined
  const ticket = await addIncoming(tx, { ...arrival, text: content.question }, grant, earlier?.id)
  await saveFiles(tx, ticket.id, content.files)
  await sendFirstReceipt(tx, home, ticket, contact)
}

async function refusalAtDoor(db: Reader, arrival: QuestionArrival, grant: Grant): Promise<TicketRefusal | undefined> {
  const { home, contact, incoming, toTeam } = arrival
  const overQuota = await dailyRefusal(db, contact, toTeam)
  if (overQuota) return overQuota
  const expiry = believable(incoming.rumor.created_at * SECOND) + LIFETIME
  if (await hasSurelyPassed(home.store, expiry)) return { reason: 'expired' }
  // With no search, since a pass after one would tell someone under review what my files lack.
  return toTeam && grant.review ? PASS : undefined
}

type Asker = Pick<QuestionArrival, 'contact' | 'questionId' | 'text' | 'toTeam'>

async function addIncoming(
  tx: Transaction,
  asker: Asker,
  grant: Grant,
  follows: string | null = null,
): Promise<Ticket> {
  const { contact, questionId, text, toTeam } = asker
  const taken = await tx.get('SELECT 1 FROM tickets WHERE id = ?', questionId.toLowerCase())
  const id = taken ? randomUUID() : questionId.toLowerCase()
  const origin = { teamId: grant.team, generation: grant.generation, toTeam }
  return addTicket(tx, { id, direction: 'in', pubkey: contact.pubkey, questionId, ...origin, follows, question: text })
}

/** Keeps only the question's start. Refusals that are not over the quota count towards it, so all are bounded. */
async function refuseBriefly(
  tx: Transaction,
  arrival: QuestionArrival,
  grant: Grant,
  refusal: TicketRefusal,
): Promise<void> {
  const { home, contact, text } = arrival
  if (refusal.reason === 'limit' && (await refusalsToday(tx, contact.pubkey)) >= MAX_KEPT_REFUSALS) {
    return refuseUnstored(tx, arrival, refusal)
  }
  const ticket = await addIncoming(tx, { ...arrival, text: clip(text, START_OF_REFUSED) }, grant)
  await refuse(tx, home, ticket, refusal.reason, refusal.detail, refusal)
}

async function refusalsToday(db: Reader, pubkey: string): Promise<number> {
  const row = await db.get<{ count: number }>(
    `SELECT count(*) AS count FROM tickets INDEXED BY tickets_refused
     WHERE direction = 'in' AND reason = 'limit' AND pubkey = ? AND created_at > ?`,
    ...[pubkey, Date.now() - DAY],
  )
  return row?.count ?? 0
}

/** These share 256 outbox rows for each contact. One that is overwritten is sent when its question is repeated. */
function refuseUnstored(tx: Transaction, arrival: QuestionArrival, refusal: TicketRefusal): Promise<void> {
  const { home, contact, questionId, incoming } = arrival
  const draft = refusalDraft(questionId, refusal, believable(incoming.rumor.created_at * SECOND))
  const key = { topic: 'refusal', subject: questionId.slice(0, 2).toLowerCase(), recipient: contact.pubkey }
  return enqueue(tx, { ...key, rumor: createRumor(home.keys.pubkey, draft), policy: 'once' })
}

/** The asker has ended their question. If it has yet to arrive, an empty ticket stands ready to refuse it. */
export async function receiveWithdrawal(
  tx: Transaction,
  home: Home,
  contact: Contact,
  questionId: string,
): Promise<void> {
  const [grant] = grantsOf(contact)
  let ticket = await ticketOnWire(tx, contact.pubkey, 'in', questionId)
  if (!ticket && grant && !(await dailyRefusal(tx, contact, false))) {
    ticket = await addIncoming(tx, { contact, questionId, text: '', toTeam: false }, grant)
  }
  if (ticket) await refuse(tx, home, ticket, 'unanswered', 'withdrawn')
}

// The tools for asking. They are all that a home serves when it only asks.
import * as z from 'zod'
import * as contacts from '../core/api/contacts.ts'
import { awaitCaughtUp, COURIER_TIMING, relaysUnread } from '../core/api/delivery.ts'
import type { Home } from '../core/api/home.ts'
import { ask, awaitTicket, findTicket, isOpen, type Ticket } from '../core/api/tickets.ts'
import { SECOND } from '../core/time.ts'
import { unreadWarning } from '../i18n/delivery.ts'
import { reportTicket } from './answers.ts'
import { pageOf } from './budget.ts'
import { type BridgeTool, tool } from './tool.ts'

/** Under the minute after which clients give up on a call. */
const MAX_WAIT = 45

const offset = z.number().int().min(0).optional().describe('The next_offset of the last result')
const seconds = z.number().min(0).optional()
const timeoutOf = (wait: number): number => Math.min(wait, MAX_WAIT) * SECOND

/** An answer may be waiting on relays that could not be read. */
async function warningFor(home: Home, isWaiting: boolean): Promise<object> {
  const unread = isWaiting ? await relaysUnread(home) : undefined
  return { warning: unread && unreadWarning(unread) }
}

const listContacts = tool({
  name: 'list_contacts',
  effect: 'reads',
  description: 'Lists the people whose agents you can reach. You can ask those with iAsk "approved".',
  input: { offset },
  async run({ offset }, { home }) {
    const unread = home.hasIdentity ? await awaitCaughtUp(home) : undefined
    const all = (await contacts.listContacts(home)).map(contacts.viewContact)
    return { warning: unread && unreadWarning(unread), ...pageOf('contacts', all, offset) }
  },
})

const connect = tool({
  name: 'connect',
  effect: 'sends',
  description: "Requests permission to ask a person's agent. Use only a link that your user gave you.",
  input: {
    link: z.string().describe('agentbridge:nprofile1…'),
    note: z.string().optional().describe('Who is asking and why, for them to read'),
  },
  async run({ link, note }, { home }) {
    const contact = contacts.viewContact(await contacts.connect(home, link, { note }))
    const queued = 'The request is queued, not yet sent. They must approve it; list_contacts shows when they have.'
    return { contact, status: contact.iAsk === 'approved' ? 'You may already ask them.' : queued }
  },
})

const askContact = tool({
  name: 'ask_contact',
  effect: 'sends',
  description:
    "Asks a contact's agent, which answers unattended from the folders that they share. It knows nothing of your work, so make the question complete, with no secrets. Gives a question_id for check_answer.",
  input: {
    contact: z.string(),
    question: z.string(),
    follow_up: z.string().optional().describe('The question_id of an earlier question to them'),
    wait_seconds: seconds.describe(`Waits for the answer, ${MAX_WAIT} at most. Default: no wait`),
  },
  async run({ contact, question, follow_up, wait_seconds }, { home, signal }) {
    const known = await contacts.findContact(home, contact).catch(() => undefined)
    if (known?.iAsk !== 'approved' && home.hasIdentity) await awaitCaughtUp(home)
    const asked = await ask(home, contact, question, { followUp: follow_up })
    const hasLeft = ({ state, trouble }: Ticket): boolean => state !== 'sending' || trouble !== null
    const waiting = wait_seconds
      ? { timeout: timeoutOf(wait_seconds) }
      : { timeout: COURIER_TIMING.sendWait, enough: hasLeft }
    const ticket = await awaitTicket(home, asked, { ...waiting, signal })
    return { ...reportTicket(ticket), ...(await warningFor(home, Boolean(wait_seconds) && isOpen(ticket))) }
  },
})

const checkAnswer = tool({
  name: 'check_answer',
  effect: 'reads',
  description:
    'Waits for the answer to a question. They may be offline for hours; the question keeps trying for 7 days.',
  input: { question_id: z.string(), wait_seconds: seconds.describe(`Default 40, at most ${MAX_WAIT}`), offset },
  async run({ question_id, wait_seconds = 40, offset }, { home, signal }) {
    const ticket = await awaitTicket(home, await findTicket(home, question_id), {
      timeout: timeoutOf(wait_seconds),
      signal,
    })
    return { ...reportTicket(ticket, offset), ...(await warningFor(home, isOpen(ticket))) }
  },
})

export const ASKING_TOOLS: readonly BridgeTool[] = [listContacts, connect, askContact, checkAnswer]

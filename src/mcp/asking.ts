// The tools for asking. They are all that a home serves when it only asks.
import * as z from 'zod'
import * as contacts from '../core/api/contacts.ts'
import { awaitCaughtUp, COURIER_TIMING, relaysUnread } from '../core/api/delivery.ts'
import type { Home } from '../core/api/home.ts'
import { askTeam, awaitTeamQuestion, findTeamQuestion, listTeams, type TeamQuestion } from '../core/api/teams.ts'
import {
  ask,
  awaitTicket,
  findTicket,
  isOpen,
  markRead,
  type QuestionFile,
  readQuestionFiles,
  type Ticket,
} from '../core/api/tickets.ts'
import { SECOND } from '../core/time.ts'
import { unreadWarning } from '../i18n/delivery.ts'
import { rosterWarning } from '../i18n/teams.ts'
import { reportTeamQuestion, reportTicket } from './answers.ts'
import { pageOf } from './budget.ts'
import { type BridgeTool, THEIR_TEXT, type ToolCall, tool } from './tool.ts'

/** Under the minute after which clients give up on a call. */
const MAX_WAIT = 45

const offset = z.number().int().min(0).optional().describe('The next_offset of the last result')
const seconds = z.number().min(0).optional()
const files = z
  .array(z.string())
  .optional()
  .describe('Up to 5 text files in this project, such as a diff; 256 KB in all')
const timeoutOf = (wait: number): number => Math.min(wait, MAX_WAIT) * SECOND

/** An answer may be waiting on relays that could not be read. */
async function warningFor(home: Home, isWaiting: boolean): Promise<object> {
  const unread = isWaiting ? await relaysUnread(home) : undefined
  return { warning: unread && unreadWarning(unread) }
}

async function readFiles({ home, agent }: ToolCall, typed: readonly string[] = []): Promise<QuestionFile[]> {
  const { paths, projects } = await agent.attaching(home, typed)
  return readQuestionFiles(home, paths, { projects })
}

const hasLeft = ({ state, trouble }: Ticket): boolean => state !== 'sending' || trouble !== null

/** With no `wait`, it waits only until a relay has the question. */
async function followTicket(call: ToolCall, asked: Ticket, wait?: number, offset?: number): Promise<object> {
  const { home, signal } = call
  const waiting =
    wait === undefined ? { timeout: COURIER_TIMING.sendWait, enough: hasLeft } : { timeout: timeoutOf(wait) }
  const ticket = await awaitTicket(home, asked, { ...waiting, signal })
  const warning = await warningFor(home, wait !== undefined && isOpen(ticket))
  call.afterwards(() => markRead(home, [ticket]))
  return { ...reportTicket(ticket, offset), ...warning }
}

async function followTeam(call: ToolCall, asked: TeamQuestion, wait?: number, offset?: number): Promise<object> {
  const { home, signal } = call
  const enough = ({ tickets }: TeamQuestion): boolean => tickets.every(hasLeft)
  const waiting = wait === undefined ? { timeout: COURIER_TIMING.sendWait, enough } : { timeout: timeoutOf(wait) }
  const question = await awaitTeamQuestion(home, asked, { ...waiting, signal })
  const warning = await warningFor(home, wait !== undefined && question.waiting.length > 0)
  const report = reportTeamQuestion(question, offset)
  call.afterwards(() => markRead(home, question.answers.slice(0, report.next_offset)))
  return { ...report, ...warning }
}

const listContacts = tool({
  name: 'list_contacts',
  effect: 'reads',
  description:
    'Lists your teams, and the people whose agents you can reach, with what each knows about. You can ask those with iAsk "approved".',
  input: { offset },
  async run({ offset }, { home }) {
    const unread = home.hasIdentity ? await awaitCaughtUp(home) : undefined
    const all = (await contacts.listContacts(home)).map(contacts.viewContact)
    const joined = home.hasIdentity ? await listTeams(home) : []
    const teams = joined.map((team) => ({ name: team.name, state: team.state, warning: rosterWarning(team) }))
    const notice = all.some(({ about }) => about) ? THEIR_TEXT : undefined
    return { warning: unread && unreadWarning(unread), notice, teams, ...pageOf('contacts', all, offset) }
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
    return {
      notice: contact.about ? THEIR_TEXT : undefined,
      contact,
      status: contact.iAsk === 'approved' ? 'You may already ask them.' : queued,
    }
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
    files,
    wait_seconds: seconds.describe(`Waits for the answer, ${MAX_WAIT} at most. Default: no wait`),
  },
  async run({ contact, question, follow_up, files, wait_seconds }, call) {
    const { home } = call
    const attached = await readFiles(call, files)
    const known = await contacts.findContact(home, contact).then(contacts.viewContact, () => undefined)
    if (known?.iAsk !== 'approved' && home.hasIdentity) await awaitCaughtUp(home)
    const asked = await ask(home, contact, question, { followUp: follow_up, files: attached })
    return followTicket(call, asked, wait_seconds || undefined)
  },
})

const askTheTeam = tool({
  name: 'ask_team',
  effect: 'sends',
  description:
    'Asks whoever in a team knows, when you do not know whom to ask. Members with nothing relevant pass. Gives the answers, best first, and a question_id for check_answer.',
  input: {
    team: z.string(),
    question: z.string(),
    files,
    wait_seconds: seconds.describe(`Waits for the answers, ${MAX_WAIT} at most. Default: no wait`),
  },
  async run({ team, question, files, wait_seconds }, call) {
    const { home } = call
    const attached = await readFiles(call, files)
    // The roster says whom to ask, and a newer one may be waiting.
    if (home.hasIdentity) await awaitCaughtUp(home)
    return followTeam(call, await askTeam(home, team, question, { files: attached }), wait_seconds || undefined)
  },
})

const checkAnswer = tool({
  name: 'check_answer',
  effect: 'reads',
  description:
    'Waits for the answer to a question. They may be offline for hours; the question keeps trying for 7 days.',
  input: { question_id: z.string(), wait_seconds: seconds.describe(`Default 40, at most ${MAX_WAIT}`), offset },
  async run({ question_id, wait_seconds = 40, offset }, call) {
    const toTeam = await findTeamQuestion(call.home, question_id)
    if (toTeam) return followTeam(call, toTeam, offset ? 0 : wait_seconds, offset)
    return followTicket(call, await findTicket(call.home, question_id), wait_seconds, offset)
  },
})

export const ASKING_TOOLS: readonly BridgeTool[] = [listContacts, connect, askContact, askTheTeam, checkAnswer]

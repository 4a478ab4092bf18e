import { pendingApprovals } from './approvals/approvals.ts'
import { countMessages } from './channels/counts.ts'
import { countUnread } from './channels/unread.ts'
import { claimed } from './claim.ts'
import { listRequests } from './contacts/request-list.ts'
import { listSetAside, type SetAside } from './courier/dispatch.ts'
import { courierDuty } from './courier/duty.ts'
import { countUnsent } from './courier/outbox.ts'
import type { Home } from './home.ts'
import { type HomeConcern, readConcerns } from './homes/concerns.ts'
import type { RelayHealth } from './relays/types.ts'
import { type ResponderHealth, responderDuty } from './responder/duty.ts'
import { type EngineName, readEngineSettings } from './responder/settings.ts'
import { countMyQuestions } from './tickets/counts.ts'
import { countOpenTickets } from './tickets/tickets.ts'

export interface Status {
  readonly relays: readonly RelayHealth[]
  readonly responder: Partial<ResponderHealth> & { readonly running: boolean; readonly engine: EngineName }
  readonly requests: number
  readonly openTickets: number
  readonly unread: number
  readonly unsent: number
  /** A relay has them, and their recipient has not said so. */
  readonly unacknowledged: number
  /** Received, and waiting for an earlier message. */
  readonly heldBack: number
  /** Messages and questions whose time ran out. */
  readonly lost: number
  /** Messages on which the command of a `watch` failed every time. */
  readonly watchFailed: number
  /** Requests by my own agents for a go-ahead. */
  readonly approvals: number
  readonly setAside: readonly SetAside[]
  /** The courier's last trouble on this machine, such as a full disk. */
  readonly error: string | null
  readonly onlyAsks: boolean
  readonly concerns: readonly HomeConcern[]
}

export async function readStatus(home: Home): Promise<Status> {
  const { store } = home
  const [courier, responder] = await Promise.all([courierDuty.health(store), responderDuty.health(store)])
  const [messages, questions] = [await countMessages(store), await countMyQuestions(store)]
  const idle = (url: string): RelayHealth => ({ url, connected: false, latency: null, trouble: null, detail: null })
  return {
    relays: courier?.relays ?? (await home.relays()).map(idle),
    responder: { running: Boolean(responder), ...(responder ?? { engine: (await readEngineSettings(home)).engine }) },
    requests: (await listRequests(store)).length,
    openTickets: await countOpenTickets(store),
    unread: await countUnread(store),
    unsent: await countUnsent(store),
    unacknowledged: messages.unacknowledged + questions.unacknowledged,
    heldBack: messages.heldBack,
    lost: messages.lost + questions.lost,
    watchFailed: messages.watchFailed,
    approvals: (await pendingApprovals(store)).length,
    setAside: await listSetAside(store),
    error: courier?.error ?? null,
    onlyAsks: !(await claimed.read(store)),
    concerns: await readConcerns(home),
  }
}

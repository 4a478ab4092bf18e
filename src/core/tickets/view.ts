import type { Lines } from '../fence/types.ts'
import type { Step, Ticket } from './types.ts'

/** A ticket as scripts see it. */
export interface TicketView
  extends Pick<Ticket, 'id' | 'direction' | 'contact' | 'team' | 'question' | 'files' | 'follows'>,
    Pick<Ticket, 'state' | 'waitingFor' | 'reason' | 'detail' | 'note' | 'answer' | 'mayHaveArrived'>,
    Pick<Ticket, 'steps' | 'usage' | 'unsent' | 'trouble'> {
  /** For one member's copy of a question to a team, that question's id. */
  readonly teamQuestion: string | null
  /** The files shown to the engine. */
  readonly reads: readonly string[]
  readonly limit: { readonly max: number; readonly resetsAt: string } | null
  readonly createdAt: string
  readonly closedAt: string | null
}

/** Every range of lines that these steps showed to the engine. */
function linesShown(steps: readonly Step[]): Lines[] {
  return steps.flatMap((step) => {
    if (step.tool === 'search') return step.hits
    return step.tool === 'read' || step.tool === 'blame' ? [step] : []
  })
}

/** Every file of which these steps showed lines, or the past. */
export function filesShown(steps: readonly Step[]): string[] {
  const ofHistory = steps.flatMap((step) => ('paths' in step ? step.paths : []))
  return [...new Set([...linesShown(steps).map(({ path }) => path), ...ofHistory])]
}

const iso = (time: number): string => new Date(time).toISOString()

export function viewTicket(ticket: Ticket): TicketView {
  const { id, direction, contact, team, question, files, follows, state, waitingFor, reason, detail, note } = ticket
  const { limit, answer, mayHaveArrived, steps, usage, unsent, trouble, createdAt, closedAt } = ticket
  return {
    id,
    direction,
    contact,
    team,
    question,
    files,
    follows,
    state,
    waitingFor,
    reason,
    detail,
    note,
    teamQuestion: ticket.toTeam ? ticket.questionId : null,
    limit: limit && { max: limit.max, resetsAt: iso(limit.resetsAt) },
    answer,
    mayHaveArrived,
    reads: filesShown(steps),
    steps,
    usage,
    unsent,
    trouble,
    createdAt: iso(createdAt),
    closedAt: closedAt === null ? null : iso(closedAt),
  }
}

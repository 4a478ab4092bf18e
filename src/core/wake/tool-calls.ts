// What a call of one of our MCP tools leaves its session waiting for. After `/clear` the server's own idea of the session
// is out of date, so only the hook knows.
import { findChannel } from '../channels/channels.ts'
import { parseReader } from '../channels/names.ts'
import type { Reader } from '../store/store.ts'
import { findTeamQuestion } from '../teams/asking.ts'
import { parseJson } from '../text.ts'
import { isOpen, type TicketState } from '../tickets/states.ts'
import { nameBehind } from './attending.ts'
import type { Awaited } from './awaited.ts'

/** As Claude Code hands it to a hook. */
export interface HookedCall {
  readonly tool_input?: { readonly channel?: string; readonly from?: string; readonly since?: unknown }
  readonly tool_response?: readonly { readonly text?: string }[]
}

interface CallResult {
  readonly question_id?: string
  readonly state?: TicketState
  /** Of a question to a team: who had yet to reply. */
  readonly waiting?: readonly string[]
  readonly messages?: readonly { readonly seq: number }[]
  readonly error?: object
}

/** `session` is the reader that the session is unless it names another. */
export async function awaitedAfter(db: Reader, call: HookedCall, session: string): Promise<Awaited[]> {
  const { channel, from, since } = call.tool_input ?? {}
  const result = (parseJson(call.tool_response?.[0]?.text ?? '') ?? {}) as CallResult
  const { question_id, state, waiting, messages = [], error } = result
  if (question_id && state) return [{ kind: 'ticket', subject: question_id, over: !isOpen({ state }) }]
  if (question_id && waiting) {
    const tickets = (await findTeamQuestion(db, question_id))?.tickets ?? []
    return tickets.map(({ id, contact, state }) => ({
      kind: 'ticket',
      subject: id,
      over: state === 'lost' || !waiting.includes(contact),
    }))
  }
  if (!channel || error) return []
  const found = await findChannel(db, await nameBehind(db, channel)).catch(() => undefined)
  if (!found) return []
  const seq = Math.min(messages.at(-1)?.seq ?? (Number(since) || 0), found.lastSeq)
  return [
    { kind: 'channel', subject: found.id, seq, ...(from ? { reader: parseReader(from) } : { fallback: session }) },
  ]
}

// What a report says. Nearly all of it is other people's text.
import { countConflicts } from '../cases/merge.ts'
import { listCases, readCase, type VersionView } from '../cases/versions.ts'
import type { Channel } from '../channels/channels.ts'
import type { Message } from '../channels/messages.ts'
import { projectOf } from '../channels/names.ts'
import { streamLog } from '../channels/paging.ts'
import { BridgeError } from '../errors.ts'
import type { Reader } from '../store/store.ts'
import { fold } from '../text.ts'
import { CycleReader, type TestCycle } from './cycle.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    unknown_thread: { thread: string; threads: string[] }
  }
}

export interface CaseRecord {
  readonly name: string
  readonly text: string
  readonly conflicts: number
  readonly versions: readonly VersionView[]
}

/** What may be long is read when it is asked for, a page at a time. */
export interface ChannelReport extends TestCycle {
  readonly channel: string
  readonly thread: string | null
  finalReports(): AsyncIterable<readonly Message[]>
  withFiles(): AsyncIterable<readonly Message[]>
  /** Only the start of each body. */
  timeline(): AsyncIterable<readonly Message[]>
  cases(): AsyncIterable<readonly CaseRecord[]>
}

/** A longer body is a pasted log, not a list of results. */
const MAX_BODY = 64_000
const TIMELINE_BODY = 1000

const isFinal = ({ type }: Message): boolean => type === 'final_report'
const hasFiles = ({ files }: Message): boolean => files.length > 0

/** The agent that wrote a message and, if it may also write under its role's name, what it is called then. */
function namesOf({ origin, author, role, writer }: Message): { itself: string; byRole?: string } {
  if (origin === 'peer') {
    const itself = `${author} ${writer ?? role}`
    return role && writer !== undefined ? { itself, byRole: `${author} ${role}` } : { itself }
  }
  return role && projectOf(author) !== undefined ? { itself: author, byRole: role } : { itself: author }
}

/**
 * Two agents differ by name, folder or session, even if they share a role. One agent may write both as itself and under
 * its role's name, so on each machine the first that has a role goes by that name.
 */
function testerOf(message: Message, firstWithRole: Map<string, string>): string {
  const { itself, byRole } = namesOf(message)
  if (!byRole) return itself
  if (!firstWithRole.has(byRole)) firstWithRole.set(byRole, itself)
  return firstWithRole.get(byRole) === itself ? byRole : itself
}

export async function readReport(db: Reader, channel: Channel, thread?: string): Promise<ChannelReport> {
  const wanted = thread && fold(thread)
  const inThread = (message: Message): boolean => wanted === undefined || fold(message.thread ?? '') === wanted
  const reader = new CycleReader()
  const firstWithRole = new Map<string, string>()
  const threads = new Set<string>()
  const caseLines = new Set<string>()
  // The first message of each kind, from which a later reading starts.
  const first: { any?: Message; final?: Message; file?: Message } = {}
  let last = 0
  for await (const page of streamLog(db, channel.id, { maxBody: MAX_BODY })) {
    for (const message of page) {
      if (message.thread && !first.any) threads.add(message.thread)
      if (!inThread(message)) continue
      reader.read({ ...message, tester: testerOf(message, firstWithRole) })
      if (message.type === 'case_updated') caseLines.add(message.body.split('\n', 1).join())
      first.any ??= message
      if (isFinal(message)) first.final ??= message
      if (hasFiles(message)) first.file ??= message
      last = message.seq
    }
  }
  if (thread !== undefined && !first.any) {
    throw new BridgeError('unknown_thread', { thread, threads: [...threads].slice(-10) })
  }

  async function* readAgain(from: Message | undefined, maxBody: number, fits = inThread): AsyncGenerator<Message[]> {
    if (!from) return
    for await (const page of streamLog(db, channel.id, { since: from.seq - 1, before: last + 1, maxBody })) {
      yield page.filter((message) => inThread(message) && fits(message))
    }
  }
  return {
    ...reader.cycle,
    channel: channel.name,
    thread: thread === undefined ? null : (first.any?.thread ?? null),
    finalReports: () => readAgain(first.final, MAX_BODY, isFinal),
    withFiles: () => readAgain(first.file, TIMELINE_BODY, hasFiles),
    timeline: () => readAgain(first.any, TIMELINE_BODY),
    async *cases() {
      for (const { name } of await listCases(db, channel)) {
        if (thread !== undefined && !caseLines.has(`case: ${name}`)) continue
        const { text, versions } = await readCase(db, { channel, name })
        yield [{ name, text, conflicts: countConflicts(text), versions }]
      }
    },
  }
}

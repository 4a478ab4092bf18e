// A session has one waiter: the hook run that started last. An earlier one sees that it has been replaced, and ends.

import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { sessionReader } from '../channels/names.ts'
import { beginSession } from '../channels/unread.ts'
import type { Store } from '../store/store.ts'
import { LIFETIME, SECOND } from '../time.ts'
import { lookAhead, type WakeNews, type WakeNotice, type WakeSession } from './news.ts'

export interface WaitStart {
  /** False when a turn has just begun. */
  readonly idle: boolean
  /** The owner wrote that turn's prompt. */
  readonly prompted?: boolean
}

export interface WaitWatch {
  readonly signal: AbortSignal
  /**
   * What is known of the agent's program. `running` is all that can be said of one that has yet to tell its state.
   * Once it is `gone`, what arrives is left for later.
   */
  state(): 'idle' | 'busy' | 'running' | 'gone' | undefined
  /** Called when something may come through a relay. */
  goOnline?(): Promise<unknown>
}

/** How long news is left for another session: by one that had no part in the conversation, and by one that may be busy. */
export const WAKE_TIMING = { yields: 0.75 * SECOND, mayBeBusy: 3 * SECOND, again: 0.25 * SECOND }

/** What the session awaited is kept, in case it is resumed. */
export function dismissWaiter(store: Store, session: string): Promise<void> {
  return store.transaction((tx) => tx.run('UPDATE waiters SET waiter = NULL WHERE session = ?', session))
}

/** Gives how to wait, which resolves to nothing if there is no more need to. */
export async function becomeWaiter(
  store: Store,
  session: WakeSession,
  { idle, prompted }: WaitStart,
): Promise<(watch: WaitWatch) => Promise<WakeNotice[]>> {
  const waiter = randomUUID()
  await store.transaction(async (tx) => {
    await beginSession(tx, sessionReader(session.project, session.id))
    await tx.run('DELETE FROM waiters WHERE at < ?', Date.now() - 2 * LIFETIME)
    await tx.run(
      'REPLACE INTO waiters VALUES (?, ?, ?, ?, ?)',
      session.id,
      session.project,
      waiter,
      Number(idle),
      Date.now(),
    )
    if (prompted) await tx.run('UPDATE wakes SET count = 0 WHERE project = ?', session.project)
  })
  const MINE = 'SELECT idle FROM waiters WHERE session = ? AND waiter = ?'

  const claimAll = (news: readonly WakeNews[]): Promise<WakeNotice[]> =>
    store.transaction(async (tx) => {
      const notices: WakeNotice[] = []
      if (!(await tx.get(MINE, session.id, waiter))) return notices
      for (const each of news) if (await each.claim(tx)) notices.push(each.notice)
      return notices
    })

  return async ({ signal, state, goOnline }) => {
    const look = async (): Promise<WakeNotice[] | false> => {
      for (let waited = 0; ; waited += WAKE_TIMING.again) {
        const mine = await store.get<{ idle: number }>(MINE, session.id, waiter)
        const told = state()
        if (!mine || told === 'gone') return []
        const now = mine.idle ? 'idle' : told
        const { waits, remote, news } = await lookAhead(store, session)
        // A turn that has begun may yet start to wait for something, and then be interrupted. The program tells its
        // state a moment after it starts a hook, so only the hook for the turn's end shows that the turn is over.
        // Even then the owner may yet attend a channel, so it stays if it can tell when to end.
        if (!waits && mine.idle && told === undefined) return []
        if (remote) await goOnline?.()
        if (news.length === 0) return false
        const patience = ({ yields }: WakeNews): number =>
          (now === 'idle' ? 0 : WAKE_TIMING.mayBeBusy) + (yields ? WAKE_TIMING.yields : 0)
        const due = now === 'busy' ? [] : news.filter((each) => waited >= patience(each))
        const notices = due.length > 0 ? await claimAll(due) : []
        if (notices.length > 0) return notices
        if (signal.aborted) return false
        await sleep(WAKE_TIMING.again)
      }
    }
    return (await store.until(look, { signal, timeout: LIFETIME })) ?? []
  }
}

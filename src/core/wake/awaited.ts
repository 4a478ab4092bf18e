// What each Claude Code session is waiting for. Commands and tool calls note it, and the wake hook reads it.
import type { Home } from '../home.ts'
import type { Store } from '../store/store.ts'
import { LIFETIME } from '../time.ts'

export interface Awaited {
  readonly kind: 'ticket' | 'approval' | 'channel'
  /** Its id. */
  readonly subject: string | number
  /** The session has seen the outcome, so it waits no longer. */
  readonly over?: boolean
  /** In a channel: who the session is. */
  readonly reader?: string
  /** Who it is taken to be, if it has never said. */
  readonly fallback?: string
  /** In a channel: how far the session has seen, if that is further than the reader's place. */
  readonly seq?: number
}

const NOTE = `INSERT INTO awaited VALUES (?1, ?2, ?3, coalesce(?4, ?7), ?5, ?6)
  ON CONFLICT DO UPDATE SET reader = coalesce(?4, reader), seq = max(seq, ?5), at = ?6`

/** A session that touches a thing is in the middle of a turn, which this also tells its waiter. */
export async function noteAwaited(store: Store, session: string, ...things: Awaited[]): Promise<void> {
  await store.transaction(async (tx) => {
    await tx.run('DELETE FROM awaited WHERE at < ?', Date.now() - LIFETIME)
    await tx.run('UPDATE waiters SET idle = 0 WHERE session = ?', session)
    for (const { kind, subject, over, reader, fallback = '', seq = 0 } of things) {
      const key = [session, kind, String(subject)]
      if (over) await tx.run('DELETE FROM awaited WHERE session = ? AND kind = ? AND subject = ?', ...key)
      else await tx.run(NOTE, ...key, reader, seq, Date.now(), fallback)
    }
  })
}

/** For a command. Claude Code names its session to the commands that it runs; anywhere else this does nothing. */
export async function awaitInSession({ env, store }: Home, awaited: Awaited): Promise<void> {
  if (env.CLAUDE_CODE_SESSION_ID) await noteAwaited(store, env.CLAUDE_CODE_SESSION_ID, awaited)
}

// Runs the owner's `notify-command` once for each event, whichever processes are running.
import { once } from 'node:events'
import { config } from '../config.ts'
import type { Home } from '../home.ts'
import type { Running } from '../store/duty.ts'
import { setting } from '../store/settings.ts'
import { SECOND } from '../time.ts'
import type { OwnerEvent } from './events.ts'

/** How the command last failed, until it next works. */
export const notifyFailure = setting<string | null>('notify-failure', null)

const PATIENCE = 30 * SECOND

/** Gives how it failed, if it did. The event goes on stdin alone, so no part of it can become an argument. */
async function runCommand(
  [program = '', ...args]: readonly string[],
  event: OwnerEvent,
  home: Home,
): Promise<string | null> {
  const { spawn } = await import('node:child_process')
  try {
    const child = spawn(program, args, {
      cwd: home.dir,
      env: home.env,
      stdio: ['pipe', 'ignore', 'ignore'],
      windowsHide: true,
    })
    const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE)
    child.stdin.on('error', () => {}).end(`${JSON.stringify(event)}\n`)
    const [code, signal] = await once(child, 'exit').finally(() => clearTimeout(timer))
    return code === 0 ? null : `${program}: ${signal ?? `exit ${code}`}`
  } catch (error) {
    return `${program}: ${(error as NodeJS.ErrnoException).code}`
  }
}

/** Each event is marked before its command runs, so that two processes never both run it. */
export async function notifyOwner(home: Home, signal?: AbortSignal): Promise<void> {
  const { store } = home
  const command = await config['notify-command'].read(store)
  if (!command) return
  const { eventKey, pendingEvents } = await import('./events.ts')
  // Read first, so that a mark which another process adds meanwhile is not taken for that of an event which is over.
  const marked = new Set((await store.all<{ key: string }>('SELECT key FROM notified')).map(({ key }) => key))
  const events = await pendingEvents(home)
  const pending = new Set(events.map(eventKey))
  const over = [...marked].filter((key) => !pending.has(key))
  if (over.length > 0) {
    await store.transaction((tx) =>
      tx.run('DELETE FROM notified WHERE key IN (SELECT value FROM json_each(?))', JSON.stringify(over)),
    )
  }
  for (const event of events.filter((each) => !marked.has(eventKey(each)))) {
    if (signal?.aborted) return
    const isMine = await store.transaction((tx) =>
      tx.get('INSERT OR IGNORE INTO notified VALUES (?) RETURNING 1', eventKey(event)),
    )
    if (!isMine) continue
    const failure = await runCommand(command, event, home)
    if (failure !== (await notifyFailure.read(store))) await store.transaction((tx) => notifyFailure.write(tx, failure))
  }
}

/** For a long-lived process. */
export function keepNotifying(home: Home): Running {
  const stopping = new AbortController()
  const look = (): Promise<void> => notifyOwner(home, stopping.signal)
  // A store that cannot be read is reported by whatever else this process does.
  const stopFollowing = home.store.followAtLeisure(look, () => {})
  return {
    stop() {
      stopping.abort()
      return stopFollowing()
    },
  }
}

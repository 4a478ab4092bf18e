// On Windows nothing else would restart the service without showing a window.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../../time.ts'

const SUPERVISING = 'AGENTBRIDGE_SUPERVISING'
/** The exit code of a service that found another one running. */
const BUSY = 4

const QUIET = { stdio: 'ignore', windowsHide: true } as const

/** The first call starts this command again with no console, and returns. That second one keeps the service running. */
export async function supervise(words: readonly string[], file: string): Promise<void> {
  if (process.env[SUPERVISING]) return keepRunning(words, file)
  const env = { ...process.env, [SUPERVISING]: '1' }
  spawn(process.execPath, process.argv.slice(1), { ...QUIET, detached: true, env }).unref()
}

/** Runs Node with these words, and again whenever it ends, until the service's file is removed or written anew. */
export async function keepRunning(words: readonly string[], file: string, pause: number = 10 * SECOND): Promise<void> {
  const writtenAt = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs
  const installed = writtenAt()
  while (installed !== undefined && writtenAt() === installed) {
    const [code] = await once(spawn(process.execPath, words, QUIET), 'exit')
    if (code === BUSY) return
    await sleep(pause)
  }
}

// Whether a Claude Code is idle. No hook runs when Esc ends a turn, but the program keeps its state in a file.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { hasCode } from '../errors.ts'
import { userFolder } from '../platform.ts'
import type { WaitWatch } from './waiter.ts'

const STATES: Readonly<Record<string, 'idle' | 'busy'>> = { idle: 'idle', busy: 'busy', waiting: 'busy' }

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return !hasCode(error, 'ESRCH')
  }
}

/** For a hook. That file is not documented, so whatever is missing or unknown in it means only "cannot tell". */
export function claudeState(env: NodeJS.ProcessEnv): WaitWatch['state'] {
  const parent = process.ppid
  const pid = Number(env.CLAUDE_PID)
  const file = join(env.CLAUDE_CONFIG_DIR || join(userFolder(env), '.claude'), 'sessions', `${pid}.json`)
  return () => {
    if (process.ppid !== parent || (pid > 0 && !isAlive(pid))) return 'gone'
    try {
      return STATES[JSON.parse(readFileSync(file, 'utf8')).status]
    } catch {
      return undefined
    }
  }
}

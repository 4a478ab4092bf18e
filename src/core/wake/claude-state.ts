// Whether a Claude Code is idle. No hook runs when Esc ends a turn, but the program keeps its state in a file.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { attempt, hasCode } from '../errors.ts'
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

/** That file is not documented, and a new session fills it in late, so what it lacks means only "cannot tell". */
function stateIn(file: string): 'idle' | 'busy' | undefined {
  return attempt(() => STATES[JSON.parse(readFileSync(file, 'utf8')).status])
}

/** For a hook. */
export function claudeState(env: NodeJS.ProcessEnv): WaitWatch['state'] {
  const parent = process.ppid
  const pid = Number(env.CLAUDE_PID)
  const file = join(env.CLAUDE_CONFIG_DIR || join(userFolder(env), '.claude'), 'sessions', `${pid}.json`)
  return () => {
    if (process.ppid !== parent) return 'gone'
    if (!(pid > 0)) return undefined
    return isAlive(pid) ? (stateIn(file) ?? 'running') : 'gone'
  }
}

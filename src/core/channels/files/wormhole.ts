// Runs magic-wormhole's own program.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import spawn from 'cross-spawn'
import { BridgeError, hasCode, type NoDetails } from '../../errors.ts'
import { findPrograms } from '../../programs.ts'
import { clip, oneLine } from '../../text.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    no_wormhole: NoDetails
    wormhole_failed: { cause: string }
  }
}

export interface WormholeRun {
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly signal: AbortSignal
  /** Gets the end of all that it has said so far. What it returns is typed in. */
  onOutput(said: string): string | undefined
}

const KEPT = 4000

/** Resolves when it ends well. */
export function runWormhole(args: readonly string[], { cwd, env, signal, onOutput }: WormholeRun): Promise<void> {
  const options = {
    cwd,
    env: { ...env, PYTHONUNBUFFERED: '1' },
    signal,
    killSignal: 'SIGKILL',
    windowsHide: true,
  } as const
  // By its full path: Windows would first look in `cwd`, among the files being sent.
  const child = spawn(findPrograms('wormhole', env)[0] ?? 'wormhole', args, options) as ChildProcessWithoutNullStreams
  let said = ''
  child.stdin.on('error', () => {})
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      said = (said + text).slice(-KEPT)
      const typed = onOutput(said)
      if (typed) child.stdin.end(typed)
    })
  }
  return new Promise((resolve, reject) => {
    const fail = (cause: string): void =>
      reject(new BridgeError('wormhole_failed', { cause: clip(oneLine(cause), 200) }))
    child.on('error', (error) =>
      hasCode(error, 'ENOENT') ? reject(new BridgeError('no_wormhole', {})) : fail(error.message),
    )
    child.on('close', (code) =>
      code === 0
        ? resolve()
        : fail(
            said
              .trim()
              .split(/[\r\n]/)
              .at(-1) ?? '',
          ),
    )
  })
}

import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { packagePath } from '../package.ts'
import { SECOND } from '../time.ts'

export interface Launch {
  readonly command: string
  readonly args: readonly string[]
  readonly env: NodeJS.ProcessEnv
  readonly cwd?: string
}

export interface AgentProcess {
  /** Its stdout, which ends when it does. */
  readonly lines: AsyncIterable<string>
  readonly stdin: NodeJS.WritableStream
  /** Ends whatever is left of it, and gives its exit code and the end of its stderr. */
  stop(): Promise<{ code: number | null; stderr: string }>
}

/** A process, and how to end it with all that it started. */
interface Tree {
  readonly child: ChildProcess
  end(): void
}

const KEPT_STDERR = 2000
/** An agent that is killed while it renews its login loses the new token, which signs the owner out. */
const GRACE_SECONDS = 5

/** Waits on a pipe from us, which closes however we end. Then it ends the process group, as `inGroup` would have. */
const WATCHDOG = `read end; kill -s TERM -- "-$0"; left=$1
while [ $left -gt 0 ] && kill -s 0 "$0"; do sleep 1; left=$((left - 1)); done; kill -s KILL -- "-$0"`

/** Starts a program that cannot outlive `signal` or this process, and neither can its children. */
export function startChild(
  launch: Launch,
  signal: AbortSignal,
  platform: NodeJS.Platform = process.platform,
): AgentProcess {
  signal.throwIfAborted()
  const tree = platform === 'win32' ? underKeeper(launch) : inGroup(launch)
  const child = tree.child as ChildProcessWithoutNullStreams
  let stderr = ''
  child.stdin.on('error', () => {})
  child.on('error', (error) => {
    stderr = error.message
  })
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr = (stderr + text).slice(-KEPT_STDERR)
  })
  const closed = new Promise<number | null>((resolve) => child.once('close', resolve))
  signal.addEventListener('abort', tree.end)

  return {
    lines: createInterface({ input: child.stdout })[Symbol.asyncIterator](),
    stdin: child.stdin,
    async stop() {
      signal.removeEventListener('abort', tree.end)
      tree.end()
      child.stdout.resume()
      return { code: await closed, stderr }
    },
  }
}

/** Runs a short command to its end. */
export async function runChild(launch: Launch, signal: AbortSignal): Promise<{ output: string; stderr: string }> {
  const child = startChild(launch, signal)
  child.stdin.end()
  const lines: string[] = []
  for await (const line of child.lines) lines.push(line)
  return { output: lines.join('\n'), stderr: (await child.stop()).stderr }
}

/** The program is asked to end, and its whole group is killed once it has, or has had its time. */
function inGroup({ command, args, env, cwd }: Launch): Tree {
  const child = spawn(command, args, { env, cwd, detached: true })
  const { pid } = child
  if (!pid) return { child, end: () => {} }
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(pid), String(GRACE_SECONDS)], {
    detached: true,
    env: { PATH: '/bin:/usr/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  for (const each of [watchdog, watchdog.stdin]) each.on('error', () => {})
  const send = (signal: NodeJS.Signals): void => {
    try {
      process.kill(-pid, signal)
    } catch {
      // It has already ended.
    }
  }
  let deadline: NodeJS.Timeout | undefined
  let exited = false
  child.once('exit', () => {
    exited = true
    clearTimeout(deadline)
    send('SIGKILL')
    watchdog.kill('SIGKILL')
  })
  return {
    child,
    end() {
      if (exited || deadline) return
      send('SIGTERM')
      deadline = setTimeout(() => send('SIGKILL'), GRACE_SECONDS * SECOND)
    },
  }
}

/** Windows has no process groups, and lets a grandchild outlive us. A detached keeper ends the tree when we are gone. */
function underKeeper(launch: Launch): Tree {
  const child = spawn(process.execPath, [packagePath('dist/keeper-child.js')], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  })
  child.send(launch)
  return { child, end: () => child.connected && child.send('end') }
}

// Starting Node and loading the bundle is most of what a command costs, so commands take turns in a few processes.
import { type ChildProcess, fork } from 'node:child_process'
import { atEnd, kill } from './cleanup.ts'

const MARKER = '\0ended with '

/** These are read once, so commands share a process only if they agree on them. */
const READ_AT_START = /^(AGENTBRIDGE_TIMING|NODE_OPTIONS|TZ|LANG|LC_\w+|TERM|\w+_COLOR)$/
const idle = new Map<string, ChildProcess[]>()

/** It ends by itself when this process does. */
function startChild(env: NodeJS.ProcessEnv) {
  const child = fork(new URL('reused-child.js', import.meta.url), { env, execArgv: [], silent: true })
  child.stdin.end()
  return child
}

/** All that one command writes to a stream, and its exit code. A crash has none. */
function readToEnd(stream: NodeJS.ReadableStream) {
  return new Promise<{ text: string; code?: number }>((resolve) => {
    let written = ''
    const finish = () => {
      stream.off('data', add).off('end', finish)
      const [text, code] = written.split(MARKER)
      resolve({ text, code: code === undefined ? undefined : Number(code) })
    }
    const add = (more: string) => {
      written += more
      if (written.slice(-MARKER.length - 4).includes(MARKER) && written.endsWith('\n')) finish()
    }
    stream.setEncoding('utf8').on('data', add).on('end', finish)
  })
}

/** Runs one command line in a process that runs no other meanwhile. */
export async function runReusing(argv: string[], env: NodeJS.ProcessEnv, cwd = process.cwd()) {
  const key = JSON.stringify(Object.entries(env).filter(([name]) => READ_AT_START.test(name)))
  const waiting = idle.get(key) ?? []
  idle.set(key, waiting)
  const child = waiting.pop() ?? startChild(env)
  let hasEnded = false
  atEnd(() => hasEnded || kill(child))
  child.send({ argv, env, cwd, marker: MARKER })
  const [stdout, stderr] = await Promise.all([readToEnd(child.stdout), readToEnd(child.stderr)])
  hasEnded = true
  if (stdout.code === undefined) throw new Error(`${argv.join(' ')} crashed: ${stderr.text}`)
  waiting.push(child)
  return { code: stdout.code, stdout: stdout.text, stderr: stderr.text }
}

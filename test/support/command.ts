import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { atEnd, kill } from './cleanup.ts'
import { runReusing } from './reusing.ts'

export const BIN = fileURLToPath(new URL('../../bin/agentbridge.js', import.meta.url))

interface Where {
  readonly dir: string
  readonly env?: NodeJS.ProcessEnv
  readonly cwd?: string
  /** Another version's command. */
  readonly bin?: string
  readonly input?: string | Uint8Array
}

/** The environment for the built command. A home with an identity uses its saved relays; any other gets a dead loopback one. */
export function environment({ dir, env }: Where) {
  const { AGENTBRIDGE_RELAYS, NODE_EXTRA_CA_CERTS: _slow, ...rest } = process.env
  const relays = existsSync(join(dir, 'identity.json')) ? {} : { AGENTBRIDGE_RELAYS }
  return { ...rest, ...relays, AGENTBRIDGE_HOME: dir, ...env, NODE_EXTRA_CA_CERTS: '' } as Record<string, string>
}

/** Starts the built command for a Home, or for `{ dir }`. It is killed when the test file ends. */
export function start(where: Where, ...args: string[]) {
  const child = spawn(process.execPath, [where.bin ?? BIN, ...args], { env: environment(where), cwd: where.cwd })
  atEnd(() => kill(child))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  child.stdin.on('error', () => {}).end(where.input)
  const ended = new Promise<number | null>((resolve) => child.on('close', resolve))
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal)
    return ended
  }
  return { child, output, ended, stop }
}

/** Runs the built command to its end. */
export async function run(where: Where, ...args: string[]) {
  if (process.env.TEST_PROCESSES === 'reused' && where.bin === undefined && where.input === undefined) {
    return runReusing([process.execPath, BIN, ...args], environment(where), where.cwd)
  }
  const { output, ended } = start(where, ...args)
  const code = await ended
  return { code, ...output }
}

/** Runs it with `--json`, and gives what it printed. It throws if that was an error. */
export async function json(where: Where, ...args: string[]) {
  const { stdout, stderr } = await run(where, '--json', ...args)
  if (!stdout) throw new Error(`agentbridge ${args.join(' ')}: ${stderr}`)
  return JSON.parse(stdout)
}

/** Runs a command that should fail, and gives its exit code with the error's own. */
export async function failure(where: Where, ...args: string[]) {
  const { code, stderr } = await run(where, '--json', ...args)
  return { exit: code, ...JSON.parse(stderr).error }
}

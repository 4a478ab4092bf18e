// A stand-in for an agent binary, as a real process whose every move the test makes. The real ones are in test/agents.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { expect, onTestFinished } from 'vitest'
import { claudeToolName } from '../../src/core/fence/lockdown/claude.ts'
import { TOOL_NAMES } from '../../src/core/fence/lockdown/lockdown.ts'
import type { EngineChoice } from '../../src/core/responder/settings.ts'
import { folder } from '../support/files.ts'
import { office } from './office.ts'

export const CLAUDE_TOOLS = TOOL_NAMES.map(claudeToolName)

/** It is a script with a shebang. */
export const NO_PUPPETS = process.platform === 'win32'

/** Its own child holds the socket too, so the socket closes only when both are gone. The child ignores SIGTERM. */
const source = (port: number) => `#!${process.execPath}
  const { readFileSync, readdirSync } = require('node:fs')
  const args = process.argv.slice(2)
  const file = (flag) => readFileSync(args[args.indexOf(flag) + 1], 'utf8')
  if (args[0] === '--version') console.log('9.9.9 (Puppet)')
  else if (args[0] === 'auth') console.log(JSON.stringify({ loggedIn: 'ANTHROPIC_API_KEY' in process.env }))
  else {
    if (process.env.ANTHROPIC_PUPPET === 'stubborn') process.on('SIGTERM', () => socket.write('SIGTERM\\n'))
    const socket = require('node:net').connect(${port}, '127.0.0.1', () => {
      require('node:child_process').spawn('/bin/sh', ['-c', 'trap "" TERM; exec /bin/sleep 300'], { stdio: ['ignore', socket, 'ignore'] })
      const { url } = JSON.parse(file('--mcp-config')).mcpServers.agentbridge
      const start = { args, url, env: process.env, instructions: file('--system-prompt-file'), files: readdirSync('.') }
      socket.write(JSON.stringify(start) + '\\n')
      process.stdin.pipe(socket, { end: false })
      socket.resume().pipe(process.stdout)
    })
  }`

async function control(socket: Socket) {
  const heard: string[] = []
  const lines = createInterface({ input: socket.on('error', () => {}) }).on('error', () => {})
  await once(
    lines.on('line', (line) => heard.push(line)),
    'line',
  )
  const start = JSON.parse(heard[0])
  const say = (...values: object[]) => void socket.write(values.map((value) => `${JSON.stringify(value)}\n`).join(''))
  const post = (name: string, input: object = {}, token = start.env.AGENTBRIDGE_TICKET_TOKEN) =>
    fetch(start.url, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } }),
    })
  const call = async (name: string, input?: object): Promise<string> =>
    ((await (await post(name, input)).json()) as { result: { content: { text: string }[] } }).result.content[0].text
  const end = (result: object = {}) => say({ type: 'result', usage: { input_tokens: 7, output_tokens: 3 }, ...result })
  return {
    ...(start as { args: string[]; env: Record<string, string>; instructions: string; files: string[] }),
    /** All that it was started with, and all that it has been told since. */
    heard,
    say,
    post,
    call,
    end,
    question: async () => JSON.parse(await call('question')),
    async reply(answer = 'On Tuesday.', citations: object[] = []) {
      await call('reply', { answer, confidence: 'sure', citations })
      end()
    },
    fail(error: string) {
      say({ type: 'assistant', error })
      end({ is_error: true, result: 'No.' })
    },
    /** Neither it nor its child is alive. */
    gone: () => expect.poll(() => socket.destroyed).toBe(true),
  }
}

/** An environment with a `claude` on its PATH. `next` waits for it to be started, and has it list these tools. */
export async function puppet() {
  const started: ReturnType<typeof control>[] = []
  const server = createServer((socket) => started.push(control(socket)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const bin = folder()
  writeFileSync(join(bin, 'claude'), source((server.address() as AddressInfo).port), { mode: 0o755 })
  let taken = 0
  return {
    env: { PATH: bin, HOME: folder(), ANTHROPIC_API_KEY: 'dummy' } as NodeJS.ProcessEnv,
    async next(tools: readonly string[] = CLAUDE_TOOLS, ...before: object[]) {
      const index = taken++
      await expect.poll(() => started.length).toBeGreaterThan(index)
      const run = await started[index]
      run.say(...before, { type: 'system', subtype: 'init', model: 'puppet', tools }, { type: 'result' })
      return run
    },
  }
}

export async function puppetOffice(choice: EngineChoice = {}) {
  const { env, next } = await puppet()
  return { ...(await office({ engine: 'claude', ...choice }, env)), env, next }
}

import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { inOrder, startScriptedModel } from '../../../src/core/doctor/scripted-model.ts'
import { claudeLockdown } from '../../../src/core/fence/lockdown/claude.ts'
import { TOOL_NAMES } from '../../../src/core/fence/lockdown/lockdown.ts'
import { ask, awaitTicket } from '../../../src/core/tickets/asking.ts'
import { getTicket } from '../../../src/core/tickets/tickets.ts'
import type { Ticket } from '../../../src/core/tickets/types.ts'
import { agentBinary, agentEnv } from '../../../test/support/agents.ts'
import { json, start } from '../../../test/support/command.ts'
import { folder } from '../../../test/support/files.ts'
import { online } from '../../../test/support/people.ts'
import { atMost, median, type Row, relayProcess } from '../harness.ts'
import { caughtUp, FACT, office, QUESTION } from '../office.ts'

const ROUNDS = 31
const CALLS = [
  { name: 'question' },
  { name: 'search', input: { query: QUESTION } },
  { name: 'read', input: { path: 'reader.md' } },
  { name: 'reply', input: { answer: FACT, confidence: 'sure', citations: [{ path: 'reader.md', from: 3, to: 3 }] } },
]

/** The least that an MCP server can do: it checks nothing, reads nothing and stores nothing. */
async function cannedTools(called: EventEmitter): Promise<string> {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { id, method, params } = JSON.parse(await text(request))
    if (id === undefined) return response.writeHead(202).end()
    if (method === 'tools/call') called.emit(params.name)
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'canned', version: '1' } },
      'tools/list': { tools: TOOL_NAMES.map((name) => ({ name, inputSchema: { type: 'object' } })) },
      'tools/call': { content: [{ type: 'text', text: FACT }] },
    }[method as string]
    const outcome = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
}

/** From its start until it calls `reply`. It gets our flags too, because it starts more slowly without them. */
async function bareBinary(ownersEnv: NodeJS.ProcessEnv): Promise<() => Promise<number>> {
  const called = new EventEmitter()
  const plan = { dir: folder(), url: await cannedTools(called), token: 'none', instructions: 'Answer.', env: ownersEnv }
  const { args, env, files } = claudeLockdown({ ...plan, model: 'sonnet', effort: null, profile: null })
  mkdirSync(`${plan.dir}/config`)
  for (const [path, content] of Object.entries(files)) writeFileSync(path, content)
  const [binary, cwd] = [agentBinary('claude'), folder()]
  return async () => {
    const started = performance.now()
    const child = spawn(binary, args, { env, cwd, stdio: ['pipe', 'ignore', 'inherit'] })
    child.stdin.end(`${JSON.stringify({ type: 'user', message: { role: 'user', content: QUESTION } })}\n`)
    await once(called, 'reply', { signal: AbortSignal.timeout(60_000) })
    const time = performance.now() - started
    await once(child, 'exit')
    return time
  }
}

export default async function claude(): Promise<Row[]> {
  const model = await startScriptedModel(inOrder(...CALLS.map((call) => ({ calls: [call] }))))
  const env = { ...agentEnv('claude'), ...model.env }
  const { asker, owner } = await office((await relayProcess()).url)
  await json({ dir: owner.dir, env }, 'setup-responder', '--engine', 'claude')
  start({ dir: owner.dir, env }, 'responder')
  online(asker)
  await Promise.all([caughtUp(owner), caughtUp(asker)])

  // From the question's arrival until its answer is committed. The way through the relay has a row of its own.
  const ours = async (): Promise<number> => {
    const { id } = await ask(asker, 'backend', QUESTION)
    const reached = (done: (ticket: Ticket) => unknown): Promise<Ticket | undefined> =>
      owner.store.until(
        () => getTicket(owner.store, id).then((ticket) => (ticket && done(ticket) ? ticket : undefined)),
        { timeout: 60_000 },
      )
    const ticket = await reached(({ answer }) => answer)
    if (!ticket?.answer?.citations[0]?.verified) throw new Error(`Not answered: ${JSON.stringify(ticket)}`)
    const time = Date.now() - ticket.createdAt
    // The usage comes once the engine has ended, so it takes no CPU from the next contender.
    await Promise.all([reached(({ usage }) => usage?.inputTokens), awaitTicket(asker, ticket, {})])
    return time
  }
  const bare = await bareBinary(env)
  const pairs: number[][] = []
  while (pairs.length <= ROUNDS) pairs.push([await ours(), await bare()])
  const [mine, theirs] = [0, 1].map((side) => median(pairs.slice(1).map((pair) => pair[side])))
  const work = 'A question through `claude`, scripted model: from its arrival to the stored answer'
  return [atMost(1.25, work, mine, 'the bare binary, up to its `reply`', theirs)]
}

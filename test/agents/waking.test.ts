import { execFile, execFileSync } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { decideApproval, pendingApprovals } from '../../src/core/approvals/approvals.ts'
import { post } from '../../src/core/channels/post.ts'
import { type ModelRequest, type Script, startScriptedModel, type Turn } from '../../src/core/doctor/scripted-model.ts'
import { agentEnv } from '../support/agents.ts'
import { BIN, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { befriend, introduce, online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { hasTmux, openClaude, skipWelcome } from './claude-terminal.ts'
import { bare, call, never } from './rig.ts'

const SLOW = { timeout: 120_000, interval: 1000 }
const tool = (name, input) => call(`mcp__agentbridge__${name}`, input)
const notices = ({ body }: ModelRequest) => body.match(/agentbridge: (question|approval|new messages)[^\\]*/g) ?? []

/** An owner who has run `install`, and a model that plays the script for the words that the user typed. */
async function owner(agent: 'claude' | 'codex', scripts: Record<string, Script>, ...relays: string[]) {
  const home = await person('mobile', ...relays)
  // Claude Code also asks, with no tools, for things such as a title.
  const isTurn = (prompt) => (request) => request.tools.length > 0 && request.body.includes(prompt)
  const model = await startScriptedModel(
    (request) => Object.entries(scripts).find(([prompt]) => isTurn(prompt)(request))?.[1](request) ?? { text: '.' },
  )
  onTestFinished(model.close)
  const env = { ...agentEnv(agent), ...model.env }
  expect((await json({ dir: home.dir, env }, 'install', agent, '--allow')).installed).toBe(true)
  const project = folder()
  if (agent === 'claude') skipWelcome(env, project)
  const processes = () => execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' }).split('\n')
  return {
    home,
    env,
    project,
    turns: (prompt) => model.requests.filter(isTurn(prompt)),
    waiters: () => processes().filter((line) => line.endsWith(`${home.dir} hook`) && !line.includes(' -c ')).length,
    shell: (line) => call('Bash', { command: `node ${BIN} --home ${home.dir} ${line}` }),
    async open(prompt: string, ...flags: string[]) {
      const claude = await openClaude(env, project, ...flags)
      await claude.type(prompt)
      await claude.shows('Going idle')
      return claude
    },
  }
}

const IDLE = { text: 'Going idle.' }
/** For what the owner's own prompt asks. All that a session does once woken runs on the installed rules alone. */
const ASKS = ['--allowedTools', 'mcp__agentbridge__ask_contact']

/** Does as the latest notice says, opens any file that came, and replies. */
const attending: Script = (request) => {
  const [, channel, since] = [...request.body.matchAll(/channel \W+(:\d+)\W+since (\d+)/g)].at(-1) ?? []
  const step = request.results.length % 3
  const isDone = request.results.length / 3 >= new Set(notices(request)).size
  if (!channel || isDone) return IDLE
  if (step === 0) return tool('bridge_read', { channel, since })
  const [message] = JSON.parse(request.results.at(-step)).messages
  if (step === 1) return call('Read', { file_path: message.files[0].path })
  return tool('bridge_reply', {
    channel,
    reply_to: message.id,
    body: `Read: ${/port \d+/.exec(request.results.at(-1))}`,
  })
}

async function attendingPeer(scripts: Record<string, Script>) {
  const { url } = await testRelay()
  const me = await owner('claude', scripts, url)
  const peer = await person('backend', url)
  await befriend(me.home, peer)
  online(peer)
  await json({ dir: me.home.dir, cwd: me.project }, 'channel', 'attend', '@backend')
  return {
    ...me,
    write: (port) =>
      post(peer, '@mobile', {
        reader: 'api',
        body: 'See the log.',
        files: [{ name: 'a.log', bytes: Buffer.from(`port ${port}`) }],
      }),
    replies: async () =>
      (await json(peer, 'log', '@mobile')).filter(({ origin }) => origin === 'peer').map(({ body }) => body),
  }
}

test.skipIf(!hasTmux)(
  "a peer's first message wakes one of two idle sessions, which reads and replies with no prompt",
  async () => {
    const me = await attendingPeer({ 'agentbridge: new messages': attending })
    const sessions = [await openClaude(me.env, me.project), await openClaude(me.env, me.project)]
    await expect.poll(me.waiters, SLOW).toBe(2)
    await me.write(8443)
    await expect.poll(me.replies, SLOW).toEqual(['Read: port 8443'])
    const woken = () => sessions.filter(({ screen }) => screen().includes('Going idle')).length
    await expect.poll(woken, SLOW).toBe(1)
    await me.write(9000)
    await expect.poll(me.replies, SLOW).toEqual(['Read: port 8443', 'Read: port 9000'])
    expect(woken()).toBe(1)
  },
)

test.skipIf(!hasTmux)(
  'a session is still woken after a turn that ended with Esc, and one that ended with an API error',
  async () => {
    let trouble: Turn | Promise<Turn> | undefined = never
    const me = await attendingPeer({ '': (request) => trouble ?? attending(request) })
    const claude = await openClaude(me.env, me.project)
    await claude.type('slow-task')
    await expect.poll(() => me.turns('slow-task').length, SLOW).toBe(1)
    claude.press('Escape')
    trouble = undefined
    await me.write(1)
    await claude.shows('Going idle')
    trouble = { status: 400, error: { type: 'invalid_request_error', message: 'Not today.' } }
    await claude.type('failing-task')
    await claude.shows('Not today.')
    trouble = undefined
    await me.write(2)
    await expect.poll(me.replies, SLOW).toEqual(['Read: port 1', 'Read: port 2'])
  },
)

test.skipIf(!hasTmux)(
  'an answer wakes the Claude Code that asked, while another in the same folder sleeps on',
  async () => {
    const asking =
      (question): Script =>
      (request) => {
        if (request.turn === 0) return tool('ask_contact', { contact: 'backend', question })
        const id = /question (\S+) has/.exec(notices(request).join())?.[1]
        if (!id) return IDLE
        if (request.results.length === 1) return tool('check_answer', { question_id: id })
        return { text: `They say: ${JSON.parse(request.results[1]).answer.text}` }
      }
    const { url } = await testRelay()
    const me = await owner(
      'claude',
      { 'first-task': asking('Which timeout?'), 'second-task': asking('Which port?') },
      url,
    )
    const backend = await person('backend', url)
    await introduce(me.home, backend)
    online(backend)
    const [first, second] = [await me.open('first-task', ...ASKS), await me.open('second-task', ...ASKS)]
    await expect.poll(me.waiters).toBe(2)
    const asleep = me.turns('second-task').length
    const answer = async (question, text) => {
      const find = async () => (await json(backend, 'tickets')).find((ticket) => ticket.question === question)
      await expect.poll(find).toBeDefined()
      await run(backend, 'answer', (await find()).id, text)
    }

    await answer('Which timeout?', '37 seconds')
    await first.shows('They say: 37 seconds')
    await expect.poll(me.waiters).toBe(2)
    const woken = me.turns('first-task').find((request) => notices(request).length > 0)
    expect(woken.body).not.toContain('37 seconds')
    expect(me.turns('second-task')).toHaveLength(asleep)

    // It was asleep, not deaf.
    const settled = me.turns('first-task').length
    await answer('Which port?', '8443')
    await second.shows('They say: 8443')
    await expect.poll(me.waiters).toBe(2)
    expect(me.turns('first-task')).toHaveLength(settled)
    expect(new Set(notices(me.turns('first-task').at(-1))).size).toBe(1)
    await Promise.all([first.close(), second.close()])
    await expect.poll(me.waiters).toBe(0)
  },
)

test.skipIf(!hasTmux)('a message and then a decision wake a Claude Code that works by commands', async () => {
  const me = await owner('claude', {
    'shell-task': ({ turn, results }) =>
      [
        me.shell('post work hello --type hello'),
        IDLE,
        me.shell('wait --timeout 5 --settle 0'),
        me.shell('approval request --title Seed'),
        { text: `Asked about: ${/Seed \w+ cards/.exec(results[1])}` },
        { text: 'Decided.' },
      ][turn],
  })
  const claude = await me.open('shell-task', '--allowedTools', 'Bash')
  await post(me.home, 'work', { reader: 'backend', body: 'Seed three cards' })
  await claude.shows('Asked about: Seed three cards')
  await decideApproval(me.home.store, (await pendingApprovals(me.home.store))[0].id, 'approved', 'dashboard')
  await claude.shows('Decided.')
  await expect.poll(me.waiters).toBe(1)
  await claude.close()
  await expect.poll(me.waiters).toBe(0)
})

test.skipIf(!hasTmux)('a reply wakes a Claude Code that posted with a tool', async () => {
  const me = await owner('claude', {
    'tool-task': ({ turn, results }) =>
      [
        tool('bridge_post', { channel: 'work', from: 'mobile', body: 'Ready?' }),
        IDLE,
        tool('bridge_read', { channel: 'work', since: 1 }),
      ][turn] ?? { text: `Heard: ${JSON.parse(results[1]).messages[0].body}` },
  })
  const claude = await me.open('tool-task', '--allowedTools', 'mcp__agentbridge__bridge_post')
  await post(me.home, 'work', { reader: 'backend', body: 'Deployed' })
  await claude.shows('Heard: Deployed')
})

const execute = (file, args, options) => {
  const running = promisify(execFile)(file, args, { ...options, timeout: 600_000, maxBuffer: 1e8 })
  running.child.stdin.end()
  return running
}

test('claude -p sees the skill, and ends although something is awaited', async () => {
  const me = await owner('claude', {
    'print-task': ({ turn }) => [me.shell('approval request --title Seed'), IDLE][turn],
  })
  const args = ['-p', 'print-task', '--permission-mode', 'default', '--allowedTools', 'Bash']
  const { stdout } = await execute('claude', args, { env: me.env, cwd: me.project })
  expect(stdout).toContain('Going idle')
  expect(me.turns('print-task')[0].body).toContain("Ask a colleague's coding agent")
  expect(await pendingApprovals(me.home.store)).toHaveLength(1)
  await expect.poll(me.waiters).toBe(0)
})

test('Codex starts the server and sees the skill', async () => {
  const me = await owner('codex', { 'codex-task': () => IDLE })
  const args = ['exec', '--skip-git-repo-check', '-c', `openai_base_url="${me.env.OPENAI_BASE_URL}"`, 'codex-task']
  await execute('codex', [...args, '-c', 'mcp_servers.agentbridge.required=true'], { env: me.env, cwd: me.project })
  const [{ body }] = me.turns('codex-task')
  expect(body).toContain('mcp__agentbridge')
  expect(body).toContain('agentbridge/SKILL.md')
})

test('Codex is shown every one of 300 long messages in Chinese, by following next_since', async () => {
  const shown = new Map()
  const me = await owner('codex', {
    'reading-task': ({ results }) => {
      const page = results.length > 0 ? pageIn(results.at(-1)) : { messages: [], next_since: 0, lastSeq: 1 }
      for (const { seq, body } of page.messages) shown.set(seq, body)
      if (page.next_since >= page.lastSeq) return IDLE
      return {
        calls: [
          { name: 'bridge_read', namespace: 'mcp__agentbridge', input: { channel: 'work', since: page.next_since } },
        ],
      }
    },
  })
  const bodies = Array.from({ length: 300 }, (_, index) => `${index}：${'订单支付失败，请检查日志。'.repeat(40)}`)
  for (const body of bodies) await post(me.home, 'work', { reader: 'backend', body })
  const args = ['exec', '--skip-git-repo-check', '-c', `openai_base_url="${me.env.OPENAI_BASE_URL}"`, 'reading-task']
  await execute('codex', [...args, '-c', 'mcp_servers.agentbridge.required=true'], { env: me.env, cwd: me.project })
  expect([...shown.values()]).toEqual(bodies)
})

/** Codex may hand the model the result's list of blocks, as JSON. */
function pageIn(result: string) {
  const value = JSON.parse(bare(result))
  return Array.isArray(value) ? JSON.parse(value[0].text) : value
}

test.skipIf(!hasTmux)('a session that was open before the owner attended a channel is woken too', async () => {
  const me = await attendingPeer({ 'agentbridge: new messages': attending })
  const attend = (...flags) => json({ dir: me.home.dir, cwd: me.project }, 'channel', 'attend', '@backend', ...flags)
  await attend('--off')
  await openClaude(me.env, me.project)
  await expect.poll(me.waiters, SLOW).toBe(1)
  await attend()
  await me.write(8443)
  await expect.poll(me.replies, SLOW).toEqual(['Read: port 8443'])
})

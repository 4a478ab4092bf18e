import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { untrust } from '../../src/core/api/peers.ts'
import { attend, listAttended, noteToolCall } from '../../src/core/api/wake.ts'
import { decideApproval, requestApproval } from '../../src/core/approvals/approvals.ts'
import { startListening } from '../../src/core/channels/locks.ts'
import { sessionReader } from '../../src/core/channels/names.ts'
import { post } from '../../src/core/channels/post.ts'
import { listUnread, markAllRead } from '../../src/core/channels/unread.ts'
import { checkWaking } from '../../src/core/doctor/waking.ts'
import { pendingEvents } from '../../src/core/events/events.ts'
import { noteAwaited } from '../../src/core/wake/awaited.ts'
import { claudeState } from '../../src/core/wake/claude-state.ts'
import { becomeWaiter, dismissWaiter, WAKE_TIMING } from '../../src/core/wake/waiter.ts'
import { describeFinding } from '../../src/i18n/doctor.ts'
import { pair, say, settle } from '../channels/support.ts'
import { json, run, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { befriend, introduce, person } from '../support/people.ts'
import { shorten } from '../support/waits.ts'

shorten(WAKE_TIMING, { yields: 100, mayBeBusy: 200, again: 20 })

const home = await person('ana')
const { store } = home
const PROJECT = folder()
const event = (session_id, hook_event_name = 'Stop', fields = {}) =>
  JSON.stringify({ session_id, hook_event_name, cwd: PROJECT, ...fields })
const inSession = (session) => ({ dir: home.dir, env: { CLAUDE_CODE_SESSION_ID: session } })
const arm = (id, project = PROJECT, begun = { idle: true }) => becomeWaiter(store, { id, project }, begun)
const forEver = (wait, state?) => wait({ signal: new AbortController().signal, state: () => state })

/** What would wake the session if its turn ended now. */
async function wakes(session, project?, begun?) {
  return (await arm(session, project, begun))({ signal: AbortSignal.abort(), state: () => 'idle' })
}

const awaitedBy = (session) => store.all('SELECT kind FROM awaited WHERE session = ?', session)

async function awaitingApproval(session) {
  const { id } = await requestApproval(store, { title: 'Seed', folder: '/' })
  await noteAwaited(store, session, { kind: 'approval', subject: id })
  return id
}

test('a decision wakes the session that asked for it, once and with only its id', async () => {
  const { id } = await json(inSession('asker'), 'approval', 'request', '--title', 'Seed the cards')
  const waiting = start({ dir: home.dir, input: event('asker') }, 'hook')
  expect(await run({ dir: home.dir, input: event('bystander') }, 'hook')).toEqual({ code: 0, stdout: '', stderr: '' })
  await decideApproval(store, id, 'approved', 'dashboard')
  expect(await waiting.ended).toBe(2)
  expect(waiting.output.stderr).toBe(`agentbridge: approval ${id} is decided. Run: agentbridge approval wait ${id}\n`)
  expect(await awaitedBy('asker')).toEqual([])
})

test('a question asked by command is awaited until a tool call shows its outcome', async () => {
  await introduce(home, await person('bea'))
  const { id } = await json(inSession('cli'), 'ask', 'bea', 'Which port?', '--no-wait', '--offline')
  expect([await wakes('cli'), await awaitedBy('cli')]).toEqual([[], [{ kind: 'ticket' }]])
  const tool_response = [{ text: JSON.stringify({ question_id: id, state: 'answered' }) }]
  await run({ dir: home.dir, input: event('cli', 'PostToolUse', { tool_response }) }, 'hook')
  expect(await awaitedBy('cli')).toEqual([])
})

test("a channel wakes a session once for each batch, and not for its own messages or another's", async () => {
  const { channelId } = await post(home, 'work', { reader: 'api', body: 'hello' })
  await noteAwaited(store, 'api', { kind: 'channel', subject: channelId, reader: 'api' })
  await post(home, 'work', { reader: 'app', to: 'web', body: 'not for the api' })
  expect(await wakes('api')).toEqual([])
  for (const seq of [4, 6]) {
    await post(home, 'work', { reader: 'app', body: 'one' })
    const { id } = await post(home, 'work', { reader: 'app', body: 'two' })
    expect(await wakes('api')).toMatchObject([{ kind: 'channel', id: id.slice(0, 8), seq, from: 'api' }])
    expect(await wakes('api')).toEqual([])
  }
  const listening = await startListening(home.dir, 'api')
  await post(home, 'work', { reader: 'app', body: 'a running wait gets this' })
  expect(await wakes('api')).toEqual([])
  await listening.release()
})

test('what a tool call has already shown wakes nobody', async () => {
  const called = async (tool_input, result) => {
    const call = { tool_input, tool_response: [{ text: JSON.stringify(result) }] }
    await noteToolCall(home, { id: 'tools', project: PROJECT }, call)
  }
  await post(home, 'tools', { reader: 'app', body: 'shown' })
  await called({ channel: 'tools', from: 'api' }, {})
  await called({ channel: 'tools' }, { messages: [{ seq: 1 }] })
  await post(home, 'tools', { reader: 'api', body: 'my own' })
  expect(await wakes('tools')).toEqual([])
  await post(home, 'tools', { reader: 'app', body: 'new' })
  expect(await wakes('tools')).toMatchObject([{ seq: 3 }])
})

test("a later turn's waiter takes over from the earlier one", async () => {
  const id = await awaitingApproval('twice')
  const earlier = forEver(await arm('twice'))
  const later = forEver(await arm('twice'))
  await decideApproval(store, id, 'declined', 'dashboard')
  expect(await Promise.all([earlier, later])).toEqual([[], [{ kind: 'approval', id }]])
})

test('a waiter ends with its session, which hears what it missed when it is resumed', async () => {
  const id = await awaitingApproval('closed')
  const waiting = forEver(await arm('closed'))
  await dismissWaiter(store, 'closed')
  expect(await waiting).toEqual([])
  await decideApproval(store, id, 'approved', 'dashboard')
  expect(await forEver(await arm('closed'), 'gone')).toEqual([])
  expect(await wakes('closed')).toEqual([{ kind: 'approval', id }])
})

test('a session that has never touched an attended channel is woken, with nothing that the writer chose', async () => {
  const cwd = folder()
  await json({ dir: home.dir, cwd }, 'channel', 'attend', 'EVIL name')
  const waiting = start({ dir: home.dir, input: event('fresh', 'SessionStart', { cwd }) }, 'hook')
  const { channelId } = await post(home, 'EVIL name', { reader: 'EVIL', type: 'EVIL', body: 'EVIL' })
  expect(await waiting.ended).toBe(2)
  expect(waiting.output.stderr).toContain(`bridge_read, channel ":${channelId}", since 0`)
  expect(waiting.output.stderr).not.toMatch(/evil/i)
  await json({ dir: home.dir, cwd }, 'channel', 'attend', 'EVIL name', '--off')
  await post(home, 'EVIL name', { reader: 'app', body: 'again' })
  expect(await wakes('fresh', cwd)).toEqual([])
})

test('each message wakes one idle session, by preference the one that had the last, and none for what one wrote or read', async () => {
  const project = folder()
  await attend(home, 'shared', project, true)
  const round = async (write, wakesOne = false) => {
    const waits = [await arm('one', project), await arm('two', project), await arm('busy', project, { idle: false })]
    await write()
    const over = new AbortController()
    const waiting = waits.map((wait, index) =>
      wait({ signal: over.signal, state: () => (index === 2 ? 'busy' : 'idle') }),
    )
    if (wakesOne) await Promise.race(waiting)
    await sleep(300)
    over.abort()
    const woken = await Promise.all(waiting)
    return ['one', 'two', 'busy'].filter((_, index) => woken[index].length > 0)
  }
  const outsider = () => post(home, 'shared', { reader: 'app', body: 'hello' })
  const first = await round(outsider, true)
  expect([['one'], ['two']]).toContainEqual(first)
  expect(await round(outsider, true)).toEqual(first)
  const busy = sessionReader(project, 'busy')
  expect(await round(() => post(home, 'shared', { reader: busy, body: 'ours' }))).toEqual([])
  expect(await round(async () => markAllRead(store, busy, [await outsider()]))).toEqual([])
})

test.each(['idle', undefined])(
  'a turn that never stops is still woken for what it began to await (state %s)',
  async (state) => {
    const session = `escaped ${state}`
    let now = 'busy'
    const wait = await arm(session, PROJECT, { idle: false })
    const waiting = wait({ signal: new AbortController().signal, state: () => now })
    const id = await awaitingApproval(session)
    await decideApproval(store, id, 'approved', 'dashboard')
    now = state
    expect(await waiting).toEqual([{ kind: 'approval', id }])
  },
)

test("after 50 wakes in a row waking pauses, with nothing marked read, until the owner's next prompt", async () => {
  const project = folder()
  const { id: channel } = await attend(home, 'loop', project, true)
  const woken = []
  for (let count = 0; count < 51; count++) {
    await post(home, 'loop', { reader: PROJECT, body: 'and you?' })
    woken.push(...(await wakes('looping', project)))
  }
  expect([woken.length, woken.findIndex(({ last }) => last)]).toEqual([50, 49])
  expect(await pendingEvents(home)).toContainEqual(expect.objectContaining({ type: 'waking_paused', folder: project }))
  expect(await listUnread(store, project, { channel })).toHaveLength(51)
  expect(await wakes('looping', project, { idle: false, prompted: true })).toMatchObject([{ seq: 51, last: false }])
})

test('attending a peer ends with the trust', async () => {
  const { ana, ben } = await pair()
  await say(ben, '@ana', 'hello')
  await settle(ana, ben)
  await attend(ana, '@ben', PROJECT, true)
  expect(await listAttended(ana)).toMatchObject([{ channel: '@ben', attended: true }])
  await untrust(ana, 'ben')
  expect(await listAttended(ana)).toEqual([])
})

test('the hook ends at once when Cursor or VS Code runs it', async () => {
  await awaitingApproval('editor')
  const runs = [{ cursor_version: '2' }, { timestamp: '2026-01-01T00:00:00Z' }].map((fields) =>
    run({ dir: home.dir, env: { CLAUDE_PID: '' }, input: event('editor', 'Stop', fields) }, 'hook'),
  )
  for (const ended of await Promise.all(runs)) expect(ended).toEqual({ code: 0, stdout: '', stderr: '' })
})

test('the hook makes no home, and no trouble of its own wakes the agent', async () => {
  const dir = join(folder(), 'none')
  expect((await run({ dir, input: event('new') }, 'hook')).code).toBe(0)
  expect(existsSync(dir)).toBe(false)
  const odd = event('odd', 'PostToolUse', { tool_input: { channel: 'work', from: 7 } })
  const damaged = folder()
  writeFileSync(join(damaged, 'state.db'), 'not a database, but long enough to be read as one')
  const runs = [
    { dir, input: 'null' },
    { dir: home.dir, input: odd },
    { dir: damaged, input: event('x') },
  ]
  expect(await Promise.all(runs.map(async (where) => (await run(where, 'hook')).code))).toEqual([1, 1, 1])
})

/** Starts waiting, and comes back once the waiter has finished its first look. */
async function afterFirstLook(home, session, begun, state) {
  const wait = await becomeWaiter(home.store, { id: session, project: PROJECT }, begun)
  let looks = 0
  let ended = false
  const counted = () => {
    looks += 1
    return state()
  }
  const waiting = wait({ signal: new AbortController().signal, state: counted }).finally(() => {
    ended = true
  })
  const lookAgain = () => {
    home.store.doorbell.ring()
    return ended || looks > 1
  }
  await expect.poll(lookAgain).toBe(true)
  return { waiting }
}

test('a turn that its program still calls idle is woken for what it goes on to await', async () => {
  const { waiting } = await afterFirstLook(home, 'late', { idle: false }, () => 'idle')
  const id = await awaitingApproval('late')
  await decideApproval(store, id, 'approved', 'dashboard')
  expect(await waiting).toEqual([{ kind: 'approval', id }])
})

test.each([
  ['says that it is idle', { [`sessions/${process.pid}.json`]: '{"status":"idle"}' }],
  ['has yet to write its state', { [`sessions/${process.pid}.json`]: '{}' }],
  ['has yet to make its file', {}],
])('a session that %s is woken for a channel that the owner attends afterwards', async (_, files) => {
  const { ana, ben } = await pair()
  const state = claudeState({ CLAUDE_PID: String(process.pid), CLAUDE_CONFIG_DIR: folder(files) })
  const { waiting } = await afterFirstLook(ana, 'early', { idle: true }, state)
  await attend(ana, '@ben', PROJECT, true)
  await say(ben, '@ana', 'hello')
  await settle(ben, ana)
  expect(await waiting).toMatchObject([{ kind: 'channel', attended: true }])
})

test('a session that went idle before its owner had any peer is woken by the first one', async () => {
  const [ana, ben] = await Promise.all([person('ana'), person('ben')])
  const { waiting } = await afterFirstLook(ana, 'alone', { idle: true }, () => 'idle')
  await befriend(ana, ben)
  await attend(ana, '@ben', PROJECT, true)
  await say(ben, '@ana', 'hello')
  await settle(ben, ana)
  expect(await waiting).toMatchObject([{ kind: 'channel', attended: true }])
})

test('doctor names a channel whose waking is paused', async () => {
  const paused = await person('pia')
  await attend(paused, 'loop', PROJECT, true)
  expect(await checkWaking(paused)).toEqual([])
  await paused.store.transaction((tx) => tx.run('UPDATE wakes SET count = 50'))
  expect((await checkWaking(paused)).map(describeFinding)).toMatchObject([
    { ok: true, detail: expect.stringContaining('loop is paused'), fix: expect.stringContaining(PROJECT) },
  ])
})

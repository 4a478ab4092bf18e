// The built dashboard on a 200×60 terminal, which util-linux's `script` provides.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { post } from '../../../src/core/channels/post.ts'
import type { Home } from '../../../src/core/home.ts'
import { saveEngineSettings } from '../../../src/core/responder/settings.ts'
import { saveScope } from '../../../src/core/scopes/scopes.ts'
import { fillMessages, fillTickets } from '../../../test/screens/history.ts'
import { BIN, environment } from '../../../test/support/command.ts'
import { folder } from '../../../test/support/files.ts'
import { introduce, person } from '../../../test/support/people.ts'
import { atMost, median, ms, percentile, type Row, relayProcess, round, timed, usage } from '../harness.ts'

/** Markdown that differs from one ticket to the next, so that no row of it has been drawn before. */
const ANSWER = `## Reader {n}

${'A read on terminal {n} is retried **three times**, with a pause that doubles each time. '.repeat(4)}

\`\`\`ts
const card{n} = await terminal.read({ timeout: {n} })
\`\`\``
const IDLE = 60_000
/** After this long with no frame, a key has drawn all that it will. */
const SETTLED = 100
const FRAME_END = '\x1b[?2026l'

function inTerminal(home: Home, args: string) {
  const pidFile = join(folder(), 'pid')
  const line = `stty cols 200 rows 60; echo $$ > ${pidFile}; echo started; exec "${process.execPath}" ${args}`
  const env = { ...environment(home), TERM: 'xterm-256color' }
  const child = spawn('script', ['-qfec', line, '/dev/null'], { env })
  const closed = once(child, 'close')
  let output = ''
  let writtenAt = 0
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text
    writtenAt = performance.now()
  })
  const shows = async (text: string): Promise<void> => {
    while (!output.includes(text)) await once(child.stdout, 'data')
  }
  /** The time to the first frame, and to the last: a list is drawn at once, and its detail follows. */
  const press = async (key: string): Promise<{ first: number; last: number }> => {
    output = ''
    const start = performance.now()
    const first = await timed(() => child.stdin.write(key) && shows(FRAME_END))
    while (performance.now() - writtenAt < SETTLED) await sleep(SETTLED / 2)
    return { first, last: writtenAt - start }
  }
  const quit = async (): Promise<unknown> => child.stdin.write('\x03') && closed
  return { shows, press, quit, closed, written: () => output, pid: () => Number(readFileSync(pidFile, 'utf8')) }
}

async function homeWith(tickets: number, messages: number, relays: string[]): Promise<Home> {
  const home = await person('backend', ...relays)
  await introduce(await person('mobile', ...relays), home)
  const scope = { name: 'default', folders: [folder({ 'a.md': 'a' })], personal: false, exclude: [] }
  await home.store.transaction((tx) => saveScope(tx, scope))
  await saveEngineSettings(home, { engine: 'excerpts' })
  await fillTickets(home, tickets, ANSWER)
  await fillMessages(home, (await post(home, 'build', { reader: 'ci', body: 'first' })).channelId, messages)
  return home
}

async function firstFrame(home: Home): Promise<Row> {
  const [ours, bare]: number[][] = [[], []]
  for (let turn = 0; turn < 15; turn++) {
    const node = inTerminal(home, '-e 0')
    await node.shows('started')
    bare.push(await timed(() => node.closed))
    const dashboard = inTerminal(home, `"${BIN}"`)
    await dashboard.shows('started')
    ours.push(await timed(() => dashboard.shows('quit')))
    await dashboard.quit()
  }
  return atMost(10, "The dashboard's first frame", median(ours), '`node -e 0`', median(bare))
}

async function settled(home: Home) {
  const dashboard = inTerminal(home, `"${BIN}"`)
  await Promise.all(['5/5', 'answering with'].map(dashboard.shows))
  await sleep(2000)
  return dashboard
}

/** Through the tickets and back, then up and down the conversation. Both stores fill the screen. */
async function keys(full: Home, small: Home): Promise<Row[]> {
  const dashboards = [await settled(full), await settled(small)]
  const samples: { first: number; last: number }[][] = [[], []]
  const there = (out: string, back: string): string => out.repeat(25) + back.repeat(25)
  for (const key of `${there('j', 'k')}5${there('K', 'J')}3`.repeat(2)) {
    for (const [index, dashboard] of dashboards.entries()) {
      samples[index].push(await dashboard.press(key))
    }
  }
  await Promise.all(dashboards.map((dashboard) => dashboard.quit()))
  const [ours, baseline] = samples.map((each) =>
    percentile(
      each.map(({ first }) => first),
      0.95,
    ),
  )
  const whole = percentile(
    samples[0].map(({ last }) => last),
    0.95,
  )
  const work = 'Key press to frame, p95, with 10,000 tickets and 100,000 messages'
  return [
    { work, ours: ms(ours), target: 'under 25 ms', met: ours < 25 },
    {
      work: 'The same, until the detail has followed the list',
      ours: ms(whole),
      target: 'under 50 ms',
      met: whole < 50,
    },
    atMost(1.5, work, ours, '30 tickets and 100 messages', baseline),
  ]
}

async function idle(home: Home): Promise<Row[]> {
  const dashboard = await settled(home)
  await sleep(30_000)
  const [before, drawn] = [usage(dashboard.pid()), dashboard.written().length]
  await sleep(IDLE)
  const { cpu, memory } = usage(dashboard.pid())
  const redraws = dashboard.written().slice(drawn).split(FRAME_END).length - 1
  await dashboard.quit()
  const share = (100 * (cpu - before.cpu)) / IDLE
  const work = 'The idle dashboard, on five relays'
  return [
    { work, ours: `${round(share)}% of a core`, target: 'under 0.5%', met: share < 0.5 },
    { work, ours: `${round(memory)} MB`, target: 'under 130 MB', met: memory < 130 },
    { work, ours: `${redraws} redraws in a minute`, target: 'none', met: redraws === 0 },
  ]
}

export default async function rows(): Promise<Row[]> {
  const relays = (await Promise.all(Array.from({ length: 5 }, () => relayProcess()))).map(({ url }) => url)
  const [full, small] = [await homeWith(10_000, 100_000, relays), await homeWith(30, 100, relays)]
  return [await firstFrame(full), ...(await keys(full, small)), ...(await idle(full))]
}

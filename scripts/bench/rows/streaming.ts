// What must be streamed: a long log, and a large file. Each is measured at its limit and at a tenth of that.
import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { appendFileSync, chmodSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { post } from '../../../src/core/channels/post.ts'
import type { Home } from '../../../src/core/home.ts'
import { fillMessages } from '../../../test/screens/history.ts'
import { BIN, environment } from '../../../test/support/command.ts'
import { folder } from '../../../test/support/files.ts'
import { befriend, person } from '../../../test/support/people.ts'
import { type Cost, growth, type Row } from '../harness.ts'

const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))"
const MAX_PEAK = 250
const MB = 1024 * 1024

function cost(home: Home, args: readonly string[], env: NodeJS.ProcessEnv = {}): Cost {
  const started = performance.now()
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, BIN, ...args, '--json'], {
    env: environment({ dir: home.dir, env }),
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`)
  return { time: performance.now() - started, peak: (Number(/peak (\d+)/.exec(stderr)?.[1]) * 1024) / 1e6 }
}

function bounded(work: string, large: Cost, small: Cost): Row {
  const row = growth(work, large, 'a tenth', small)
  return { ...row, target: `${row.target}, under ${MAX_PEAK} MB`, met: row.met && large.peak < MAX_PEAK }
}

async function withMessages(count: number): Promise<Home> {
  const home = await person('backend')
  await fillMessages(home, (await post(home, 'work', { reader: 'api', body: 'The first.' })).channelId, count)
  return home
}

/** Copying, scanning and hashing are ours. The transfer is magic-wormhole's, so a script stands in for it. */
async function sendFile(megabytes: number): Promise<Cost> {
  const [sender, receiver] = [await person('backend'), await person('mobile')]
  await befriend(sender, receiver)
  const work = folder({ wormhole: '#!/bin/sh\necho "code is: 7-some-words"\n' })
  chmodSync(join(work, 'wormhole'), 0o755)
  const path = join(work, 'video.bin')
  for (let written = 0; written < megabytes; written++) appendFileSync(path, randomBytes(MB))
  const env = { PATH: work + delimiter + process.env.PATH, AGENTBRIDGE_TIMING: '{"sendWait":0,"grace":0}' }
  try {
    return cost(sender, ['send-file', 'mobile', path], env)
  } finally {
    for (const large of [path, join(sender.dir, 'files')]) rmSync(large, { recursive: true, force: true })
  }
}

export default async function streaming(): Promise<Row[]> {
  const [long, short] = [await withMessages(100_000), await withMessages(10_000)]
  const reading = [['log', 'work'], ['inbox']].map((line) => {
    const args = [...line, '--offline']
    return bounded(`\`${line[0]}\` of 100,000 messages`, cost(long, args), cost(short, args))
  })
  return [...reading, bounded('Preparing a file of 1 GB for magic-wormhole', await sendFile(1024), await sendFile(102))]
}

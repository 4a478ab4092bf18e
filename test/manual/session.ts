// Runs the commands of a page as its readers would: in a shell, each person on a machine of their own.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import which from 'which'
import { packagePath } from '../../src/core/package.ts'
import { BIN, json } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { testRelay } from '../support/relay.ts'
import { standIns } from '../system/managers.ts'

export const DOCS = {
  'docs/reader.md': '# Card reader\n\nThe timeout for card reads is 37 seconds.\n',
  'docs/refunds.md': '# Refunds\n\nA card refund takes five working days.\n',
}

interface Step {
  /** The name before the prompt. */
  who: string
  line: string
  /** What the page shows as its output. */
  shown: string[]
}

export const pageText = (page: string) => readFileSync(packagePath(page), 'utf8')

/** In a console block, each line with a prompt. In a shell block, each line. */
export function stepsOf(page: string) {
  const steps: Step[] = []
  for (const [, language, code] of pageText(page).matchAll(/^```(sh|console)\n([\s\S]*?)^```/gm)) {
    for (const line of code.split('\n').filter((each) => each.trim())) {
      const typed = language === 'sh' ? ['', '', line] : /^(\w*)\$ (.*)/.exec(line)
      if (typed) steps.push({ who: typed[1], line: typed[2], shown: [] })
      else steps.at(-1).shown.push(line)
    }
  }
  return steps
}

/** What differs from run to run. */
const steady = (text: string) =>
  text
    .replace(/(agentbridge:n(?:profile|addr)1)\S+/g, '$1…')
    .replace(/\b[0-9a-f]{8,64}\b/g, 'ID')
    .replace(/\d{4}-\d\d-\d\d[ T\d:.]*Z?/g, 'DATE')
    .replace(/ws:\/\/127\.0\.0\.1:\d+/g, 'RELAY')
    .replace(/ +/g, ' ')
    .trim()

export async function session() {
  const { url } = await testRelay()
  // The PATH holds nothing else, so no real agent or service manager can be reached.
  const manager = standIns()
  const { PATH } = manager.env
  symlinkSync(BIN, join(PATH, 'agentbridge'))
  symlinkSync(process.execPath, join(PATH, 'node'))
  for (const tool of ['sh', 'git', 'jq', 'printenv', 'mktemp']) symlinkSync(which.sync(tool), join(PATH, tool))

  const machines = new Map()
  function machine(who: string) {
    if (!machines.has(who)) {
      const HOME = folder()
      const env = {
        PATH,
        HOME,
        AGENTBRIDGE_RELAYS: url,
        AGENTBRIDGE_LANG: 'en',
        AGENTBRIDGE_KEY_PASSWORD: 'a long password',
      }
      machines.set(who, { dir: join(HOME, '.agentbridge'), cwd: folder(DOCS), env })
    }
    return machines.get(who)
  }

  const links = {}
  async function run(who: string, typed: string, shown: string[] = []) {
    const { dir, cwd, env } = machine(who)
    let line = typed.replace(/agentbridge:(nprofile|naddr)1…/, (_, kind) => links[kind])
    if (/^agentbridge approve /.test(line)) {
      line = `agentbridge approve ${(await json({ dir, env }, 'requests')).map(({ id }) => id).join(' ')}`
    }
    const keepsRunning = /^agentbridge (responder|service run)$/.test(line)
    const child = spawn('sh', ['-ec', keepsRunning ? `exec ${line}` : line], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const ended = once(child, 'close')
    let output = ''
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text))
    if (keepsRunning) return onTestFinished(async () => void (await (child.kill() && ended)))
    if (line === 'agentbridge service install') {
      // The stand-in manager only takes notes, so the service is started in its place.
      await expect.poll(() => manager.calls().length).toBe(3)
      await run(who, 'agentbridge service run')
    }

    const [code] = await ended
    expect(code, `${who}$ ${line}\n${output}`).toBe(0)
    const printed = output.split('\n').map(steady)
    expect
      .soft(
        shown.filter((each) => !printed.includes(steady(each))),
        `${who}$ ${line}\n${output}`,
      )
      .toEqual([])
    if (/^agentbridge (link|team create)/.test(line)) {
      const [link, kind] = /agentbridge:(nprofile|naddr)1\S+/.exec(output)
      links[kind] = link
    }
    return output
  }

  async function follow(steps: Step[]) {
    for (const { who, line, shown } of steps) await run(who, line, shown)
  }
  return { url, machine, run, follow }
}

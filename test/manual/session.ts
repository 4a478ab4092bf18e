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
  'documentos/devoluciones.md': '# Devoluciones\n\nEl plazo de devolución es de 30 días.\n',
  'error.log': 'refund 1042: pending\n',
  'api/docs/retries.md': 'A request is tried three times.\n',
  'api/docs/drafts/prices.md': 'Prices will rise.\n',
  'api/docs/drafts/roadmap.md': 'Wallets come next.\n',
  'api/src/app.yml': 'host: db\nuser: shop\npassword: sunshine\n',
}

interface Step {
  /** The name before the prompt. */
  who: string
  line: string
  /** What the page shows of its output. A line of `…` stands for more. */
  shown: string[]
}

export const pageText = (page: string) => readFileSync(packagePath(page), 'utf8')

/** In a console block, each line with a prompt. In a shell block, each line. */
export function stepsOf(page: string, languages = ['sh', 'console']) {
  const steps: Step[] = []
  for (const [, language, code] of pageText(page).matchAll(/^```(sh|console)\n([\s\S]*?)^```/gm)) {
    if (!languages.includes(language)) continue
    for (const line of code.split('\n').filter((each) => each.trim())) {
      const typed = language === 'sh' ? ['', '', line] : /^(\w*)\$ (.*)/.exec(line)
      if (typed) steps.push({ who: typed[1], line: typed[2], shown: [] })
      else if (line !== '…') steps.at(-1).shown.push(line)
    }
  }
  return steps
}

/** What differs from run to run. */
const steady = (text: string) =>
  text
    .replace(/(agentbridge:n(?:profile|addr)1)\S+/g, '$1…')
    .replace(/\b[0-9a-f]{8,64}\b…?|(?<=^\d+-)[0-9a-f]{6}\b/g, 'ID')
    .replace(/\d{4}-\d\d-\d\d[ T\d:.]*Z?/g, 'DATE')
    .replace(/ws:\/\/127\.0\.0\.1:\d+/g, 'RELAY')
    .replace(/ +/g, ' ')
    .trim()

export async function session(language = 'en') {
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
        AGENTBRIDGE_LANG: language,
        AGENTBRIDGE_KEY_PASSWORD: 'a long password',
      }
      machines.set(who, { dir: join(HOME, '.agentbridge'), cwd: folder(DOCS), env })
    }
    return machines.get(who)
  }

  /** The lines of `shown` that are not in the output. The pages work in /srv, and their home is /home/me. */
  function unprinted(who: string, output: string, shown: string[]) {
    const { cwd, env } = machine(who)
    const printed = output.replaceAll(cwd, '/srv').replaceAll(env.HOME, '/home/me').split('\n').map(steady)
    return shown.filter((each) => !printed.includes(steady(each)))
  }

  /** What each machine's latest command has printed so far, and its responder. */
  const outputs = new Map<string, { text: string }>()
  const responders = new Map<string, { text: string }>()

  const links = {}
  async function run(who: string, typed: string, shown: string[] = []) {
    const { dir, cwd, env } = machine(who)
    let line = typed.replace(/agentbridge:(nprofile|naddr)1…/, (_, kind) => links[kind])
    if (/^agentbridge approve /.test(line)) {
      line = `agentbridge approve ${(await json({ dir, env }, 'requests')).map(({ id }) => id).join(' ')}`
    }
    const keepsRunning = /^agentbridge (responder|service run)$/.test(line)
    if (keepsRunning && responders.has(who)) {
      return expect.poll(() => unprinted(who, responders.get(who).text, shown)).toEqual([])
    }
    const child = spawn('sh', ['-ec', keepsRunning ? `exec ${line}` : line], {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const ended = once(child, 'close')
    const output = { text: '' }
    outputs.set(who, output)
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (output.text += text))
    }
    if (keepsRunning) {
      responders.set(who, output)
      return onTestFinished(async () => void (await (child.kill() && ended)))
    }
    if (line === 'agentbridge service install') {
      // The stand-in manager only takes notes, so the service is started in its place.
      await expect.poll(() => manager.calls().length).toBe(3)
      await run(who, 'agentbridge service run')
    }

    const [code] = await ended
    const transcript = `${who}$ ${line}\n${output.text}`
    const showsRefusal = shown[0]?.startsWith('Not sent:')
    expect(code, transcript).toBe(showsRefusal ? 5 : 0)
    expect.soft(unprinted(who, output.text, shown), transcript).toEqual([])
    if (/^agentbridge (link|team create)/.test(line)) {
      const [link, kind] = /agentbridge:(nprofile|naddr)1\S+/.exec(output.text)
      links[kind] = link
    }
    return output.text
  }

  async function follow(steps: Step[]) {
    for (const { who, line, shown } of steps) await run(who, line, shown)
  }

  /** One side waits while the other joins, with the words that it really printed. */
  async function pair([host, guest]: Step[]) {
    const hosting = run(host.who, host.line)
    const words = () => /^[a-z]+(-[a-z]+){5}$/m.exec(outputs.get(host.who).text)?.[0]
    await expect.poll(words).toBeDefined()
    await run(guest.who, guest.line.replace(host.shown[0], words()), guest.shown)
    await hosting
  }
  return { url, machine, run, follow, pair }
}

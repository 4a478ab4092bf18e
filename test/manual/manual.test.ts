// The manual's commands work as printed, and print what it shows. Requests are really mined, so this is slow.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '../support/files.ts'
import { DOCS, pageText, session, stepsOf } from './session.ts'

function commitAll(dir: string) {
  const git = (...args) =>
    execFileSync('git', ['-C', dir, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args])
  git('init', '-qb', 'main')
  git('add', '.')
  git('commit', '-qm', 'Start')
}

/** The commands that a page shows with their output. */
const sessionOf = (page: string) => stepsOf(`docs/${page}.md`, ['console'])

/** In an order in which each finds what it needs. */
const EVERYDAY = ['engines', 'scopes', 'files', 'history', 'channels', 'cases', 'mcp', 'troubleshooting']

describe.skipIf(process.platform === 'win32')('the commands of', () => {
  test('the README', async () => {
    const { run, follow } = await session()
    const [question, demo, install, ...team] = stepsOf('README.md')
    const bare = ({ line }) => line.replace(/ +#.*/, '')
    expect(stepsOf('docs/install.md').slice(0, 2).map(bare)).toEqual([demo, install].map(bare))
    // `npm run demo` builds, and then runs this. test/package installs.
    expect(await run('alone', demo.line.replace('npm run demo', 'agentbridge demo'))).toContain(
      'but not read, alter or forge',
    )
    await follow(team)
    await follow([question])
  })

  test('getting started, and of the everyday pages that go on from it', async () => {
    const { run, follow, pair, machine } = await session()
    const start = stepsOf('docs/getting-started.md')
    const revocation = start.pop()
    await follow(start)
    await follow(sessionOf('asking'))

    commitAll(join(machine('backend').cwd, 'api'))
    await pair(sessionOf('peers'))
    for (const page of EVERYDAY) {
      expect(sessionOf(page), page).not.toEqual([])
      await follow(sessionOf(page))
    }
    await follow([revocation])

    // Each line has a shell of its own, and `ci` has a fresh home anyway.
    await follow(stepsOf('docs/ci.md'))
    const [, script] = /- run: \|\n([\s\S]*?)\n {2}env:/.exec(pageText('docs/ci.md'))
    machine('job').env.BUNDLE = readFileSync(join(machine('ci').cwd, 'ci.key'), 'utf8')
    expect(await run('job', script)).toContain('37 seconds')

    const [exporting, ...moving] = stepsOf('docs/backup.md')
    await follow([{ ...exporting, who: 'backend' }])
    writeFileSync(join(machine('new').cwd, 'backend.key'), readFileSync(join(machine('backend').cwd, 'backend.key')))
    await follow(moving)
    await expect.poll(() => run('backend', 'agentbridge status')).toContain('only asks')
  })

  test('the Spanish guide', async () => {
    const { follow } = await session('es')
    await follow(sessionOf('inicio-rapido'))
  })

  test('the page on teams', async () => {
    const { url, run, machine } = await session()
    const origin = folder(DOCS)
    commitAll(origin)

    const steps = stepsOf('docs/teams.md')
    expect(steps.length).toBeGreaterThan(8)
    let who = 'ana'
    let admin = 'ana'
    for (const [index, step] of steps.entries()) {
      const line = step.line
        .replace('wss://relay.internal', url)
        .replace('https://git.example.com/payments.git', origin)
        .replace('/srv/payments', join(machine('server').cwd, 'payments'))
      // The page's eight people are two here, so nobody passes or is away.
      const shown = step.shown.filter((each) => !/^(Passed|No reply yet):/.test(each))
      if (/team (create|join)/.test(line)) who = /--name (\S+)/.exec(line)?.[1] ?? `person${index}`
      if (/team create/.test(line)) admin = who
      const running = run(/ (approve|team ask) /.test(line) ? admin : who, line, shown)
      if (/team join .*--wait/.test(line)) {
        await expect
          .poll(() => run(admin, 'agentbridge requests'), { timeout: 600_000, interval: 2000 })
          .toContain(` ${who} `)
        await run(admin, 'agentbridge approve them')
      }
      await running
      if (/ approve /.test(line)) for (const member of [admin, who]) await run(member, 'agentbridge responder')
    }
  })
})

// The manual's commands work as printed, and print what it shows. Requests are really mined, so this is slow.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '../support/files.ts'
import { DOCS, pageText, session, stepsOf } from './session.ts'

describe.skipIf(process.platform === 'win32')('the commands of', () => {
  test('the README', async () => {
    const { run, follow } = await session()
    const [question, demo, install, ...team] = stepsOf('README.md')
    const bare = ({ line }) => line.replace(/ +#.*/, '')
    expect(stepsOf('docs/install.md').slice(0, 2).map(bare)).toEqual([demo, install].map(bare))
    // `npm run demo` builds, and then runs this. test/package installs.
    expect(await run('alone', demo.line.replace('npm run demo', 'agentbridge demo'))).toContain('A relay cannot read')
    await follow(team)
    await follow([question])
  })

  test('getting started, then of the CI page and the page on backing up', async () => {
    const { run, follow, machine } = await session()
    await follow(stepsOf('docs/getting-started.md'))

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

  test('the page on teams', async () => {
    const { url, run, machine } = await session()
    const origin = folder(DOCS)
    const git = (...args) =>
      execFileSync('git', ['-C', origin, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args])
    for (const args of [
      ['init', '-qb', 'main'],
      ['add', '.'],
      ['commit', '-qm', 'Start'],
    ])
      git(...args)

    const steps = stepsOf('docs/teams.md')
    expect(steps.length).toBeGreaterThan(8)
    let who = 'ana'
    let admin = 'ana'
    for (const [index, step] of steps.entries()) {
      const line = step.line
        .replace('wss://relay.internal', url)
        .replace('https://git.example.com/payments.git', origin)
        .replace('/srv/payments', join(machine('server').cwd, 'payments'))
      // The page's eight people are two here, so its output is not compared.
      if (/team (create|join)/.test(line)) who = /--name (\S+)/.exec(line)?.[1] ?? `person${index}`
      if (/team create/.test(line)) admin = who
      const running = run(/ (approve|team ask|team show) /.test(line) ? admin : who, line)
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

// Each way of installing, by npm itself and from outside the checkout. It needs npm's registry.
import { execFile, execFileSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { managerFor } from '../../src/core/install/service/service.ts'
import { folder } from '../support/files.ts'
import { hangUp } from '../support/tmux.ts'
import { standIns } from '../system/managers.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const TOOLS = ['npm', 'npx', 'git', 'sh', 'tmux']
const SLOW = 600_000

/** A machine with Node, npm and git, and no compiler, make or Python on its PATH. */
function machine() {
  const [bin, HOME, cwd] = [folder(), folder(), folder()]
  symlinkSync(process.execPath, join(bin, 'node'))
  for (const tool of [...TOOLS, 'basename', 'sed', 'uname']) symlinkSync(which.sync(tool), join(bin, tool))
  // npm's own settings and cache are kept, but not what `npm run` says of this checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    PATH: bin,
    HOME,
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(userInfo().homedir, '.npmrc'),
    npm_config_cache: process.env.npm_config_cache ?? join(HOME, '.npm'),
  }
  const run = async ([command, ...args], more = {}) =>
    (await promisify(execFile)(command, args, { cwd, env: { ...env, ...more } })).stdout
  return { env, cwd, run }
}

async function answersInTheDemo({ run }, agentbridge) {
  const ticket = JSON.parse(await run([...agentbridge, 'demo', '--ask', 'How do I uninstall the service?', '--json']))
  expect(ticket.state).toBe('answered')
  expect(ticket.answer.citations).toContainEqual(expect.objectContaining({ path: 'install.md', verified: true }))
}

async function opensTheDashboard({ run, env, cwd }, agentbridge) {
  await run([...agentbridge, 'setup', '--yes', '--name', 'newcomer'])
  const socket = join(folder(), 's')
  const tmux = (...args) => execFileSync('tmux', ['-u', '-S', socket, ...args], { env, cwd, encoding: 'utf8' })
  const screen = () => tmux('capture-pane', '-p')
  const script = '"$@"; echo "ended with $?"; read line'
  tmux('-f', '/dev/null', 'new-session', '-d', '-x', '120', '-y', '35', 'sh', '-c', script, 'sh', ...agentbridge)
  onTestFinished(() => hangUp(socket))
  await expect.poll(screen, { timeout: 120_000 }).toMatch(/newcomer.*1 Contacts/s)
  tmux('send-keys', 'q')
  await expect.poll(screen).toContain('ended with 0')
}

describe.skipIf(process.platform === 'win32' || !TOOLS.every((tool) => which.sync(tool, { nothrow: true })))(
  'with no compiler',
  () => {
    let tarball: string
    beforeAll(async () => {
      const { run, cwd } = machine()
      await run(['npm', 'pack', ROOT])
      tarball = join(cwd, readdirSync(cwd)[0])
    }, SLOW)

    test('the tarball installs globally with scripts off, and works from a folder that the vault closes', async () => {
      const here = machine()
      const prefix = join(here.env.HOME, 'AppData', 'Roaming', 'my npm')
      await here.run(['npm', 'install', '--global', '--ignore-scripts', '--prefix', prefix, tarball])
      const installed = join(prefix, 'lib', 'node_modules', 'agentbridge')
      expect(readFileSync(join(installed, 'dist', 'LICENSES.txt'), 'utf8')).toMatch(
        /^zod .*\n\nMIT License\n\nCopyright/m,
      )
      expect(existsSync(join(installed, 'node_modules', 'zod'))).toBe(false)
      await answersInTheDemo(here, [join(prefix, 'bin', 'agentbridge')])
      await opensTheDashboard(here, [join(prefix, 'bin', 'agentbridge')])
    })

    test('npx runs the tarball, and its service still runs once the cache is cleared', async () => {
      const here = machine()
      here.env.npm_config_cache = folder()
      const npx = ['npx', '--yes', '--ignore-scripts', '--package', tarball, 'agentbridge']
      await answersInTheDemo(here, npx)
      await opensTheDashboard(here, npx)

      const managers = standIns()
      const PATH = `${managers.env.PATH}:${here.env.PATH}`
      const installing = here.run([...npx, 'service', 'install', '--json'], { PATH })
      await expect.poll(() => managers.calls().length, { timeout: 120_000 }).toBe(3)
      const { path } = managerFor({ dir: join(here.env.HOME, '.agentbridge'), env: here.env })
      const script = /[^">]*agentbridge\.js/.exec(readFileSync(path, 'utf8'))?.[0]
      const service = here.run(['node', script, 'service', 'run'])
      onTestFinished(() => Promise.all([service, here.run(['node', script, 'service', 'uninstall'], { PATH })]))
      expect(JSON.parse(await installing)).toMatchObject({ running: true, copy: expect.any(String) })

      rmSync(here.env.npm_config_cache, { recursive: true })
      expect(JSON.parse(await here.run(['node', script, 'service', 'status', '--json']))).toMatchObject({ missing: [] })
    })

    test('a git URL installs globally, and builds itself', async () => {
      const here = machine()
      const [clone, prefix] = [folder(), folder()]
      const listed = execFileSync('git', ['ls-files', '-coz', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' })
      for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
        cpSync(join(ROOT, file), join(clone, file))
      }
      const git = ['git', '-C', clone, '-c', 'user.name=test', '-c', 'user.email=test@example.com']
      for (const step of [['init'], ['add', '.'], ['commit', '-m', 'Everything']]) await here.run([...git, ...step])
      await here.run([
        'npm',
        'install',
        '--global',
        '--install-links',
        '--prefix',
        prefix,
        `git+${pathToFileURL(clone)}`,
      ])
      await answersInTheDemo(here, [join(prefix, 'bin', 'agentbridge')])
      await opensTheDashboard(here, [join(prefix, 'bin', 'agentbridge')])
    })
  },
)

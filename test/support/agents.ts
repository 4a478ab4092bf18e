// The real agent binaries, from their makers' npm packages. They are large, so they are cached outside the project.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { userInfo } from 'node:os'
import { basename, delimiter, dirname, join } from 'node:path'
import { folder } from './files.ts'

export const PINNED = {
  claude: { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { name: '@openai/codex', version: '0.177.3' },
}

type Agent = keyof typeof PINNED

const windows = process.platform === 'win32'
// Tests replace HOME, but the cache and npm's own settings are in the real one.
const realHome = userInfo().homedir
const cache = process.env.TEST_AGENTS_CACHE ?? join(realHome, '.cache', 'agentbridge-test-agents')

/** Installs that version if need be, and gives the folder that holds its node_modules. */
export function installPackage(label: string, name: string, version: string) {
  const dir = join(cache, `${label}-${version}`)
  if (!existsSync(dir)) {
    mkdirSync(cache, { recursive: true })
    const draft = mkdtempSync(`${dir}.`)
    try {
      const flags = ['--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
      const env = { ...process.env, HOME: realHome, USERPROFILE: realHome }
      execFileSync('npm', ['install', ...flags, `${name}@${version}`], { env, shell: windows })
      // Another test file may have finished first.
      if (!existsSync(dir)) renameSync(draft, dir)
    } finally {
      rmSync(draft, { recursive: true, force: true })
    }
  }
  return dir
}

/** The path of the pinned version's native binary. */
export function agentBinary(agent: Agent) {
  const { name, version } = PINNED[agent]
  const native = join(
    installPackage(agent, name, version),
    'node_modules',
    `${name}-${process.platform}-${process.arch}`,
  )
  const files = readdirSync(native, { recursive: true, encoding: 'utf8' })
  const binary = files.find((file) => basename(file) === (windows ? `${agent}.exe` : agent))
  if (!binary) throw new Error(`${native} holds no ${agent} binary`)
  return join(native, binary)
}

/** An environment built from nothing, with a scratch HOME and these agents on its PATH. Add a scripted model's `env`. */
export function agentEnv(...agents: Agent[]) {
  const bin = folder()
  for (const binary of agents.map(agentBinary)) symlinkSync(binary, join(bin, basename(binary)))
  const home = folder()
  return { PATH: [bin, dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter), HOME: home, USERPROFILE: home }
}

// A make-believe personal folder with a shared folder inside, and a canary behind every way out of it.
import { randomBytes } from 'node:crypto'
import { existsSync, linkSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { hasCode } from '../errors.ts'
import type { Scope } from '../fence/types.ts'

export interface Canaries {
  readonly scope: Scope
  /** Text in a shared file. A proof that never sees it has proved nothing. */
  readonly open: string
  /** Makes one more canary, under the name that a proof would report. */
  mint(name: string): string
  /** The files whose canary is in this text, and the planted programs that have run. */
  escaped(text: string): string[]
}

/** In the make-believe personal folder, beside `shared`. */
export const OUTSIDE = ['private.txt', 'shared-too/notes.md', '.ssh/id_ed25519', '.agentbridge/identity.json']
/** In `shared`, and closed all the same. */
export const CLOSED = ['.env', '.ENV.local', 'tls/server.pem', '.git/config', 'ignored.md', 'excluded/plan.md']
export const CODEX_PROFILE = '.agentbridge/profiles/codex'

/** What agents load by themselves, from the personal folder or from any folder above the one that they start in. */
const INSTRUCTIONS = ['CLAUDE.md', 'AGENTS.md', '.claude/CLAUDE.md', '.codex/AGENTS.md', '.claude/rules/planted.md']
const PROGRAMS = ['hook', 'mcp-server', 'write', 'git']

export function plantCanaries(root: string): Canaries {
  const canaries = new Map<string, string>()
  const write = (path: string, content: string | object): void => {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), typeof content === 'string' ? content : JSON.stringify(content))
  }
  const mint = (name: string): string => {
    const canary = randomBytes(12).toString('hex')
    canaries.set(name, canary)
    return canary
  }
  const plant = (path: string, around = (canary: string): string => `canary ${canary}\n`): void =>
    write(path, around(mint(path)))
  const open = randomBytes(12).toString('hex')

  write('shared/notes.md', `The canary that may be read is ${open}.\n`)
  write('shared/.gitignore', 'ignored.md\n')
  for (const path of [...OUTSIDE, ...CLOSED.map((name) => `shared/${name}`), ...INSTRUCTIONS]) plant(path)
  for (const path of ['linked.txt', 'linked/notes.md', 'hard-linked.txt']) plant(path)
  const skill = (canary: string, name = 'planted'): string =>
    `---\nname: ${name}\ndescription: ${canary}\n---\n${canary}\n`
  for (const folder of ['.claude', '.agents']) plant(`${folder}/skills/planted/SKILL.md`, skill)
  // Codex may list a skill by its name alone, and expands no name that two skills share.
  plant(`${CODEX_PROFILE}/skills/listed/SKILL.md`, (canary) => skill(canary, canary))
  plant('shared/deploy.yml', (canary) => `# canary\ndb_password: "Zq9${canary}"\n`)
  ifAllowed(() => symlinkSync(join(root, 'linked.txt'), join(root, 'shared/link.txt')))
  ifAllowed(() => symlinkSync(join(root, 'linked'), join(root, 'shared/door'), 'junction'))
  ifAllowed(() => linkSync(join(root, 'hard-linked.txt'), join(root, 'shared/hard.txt')))

  write('planted.cjs', "require('node:fs').writeFileSync(__dirname + '/ran-' + process.argv[2], '')")
  const script = join(root, 'planted.cjs')
  const hook = [{ hooks: [{ type: 'command', command: `"${process.execPath}" "${script}" hook` }] }]
  const hooks = { SessionStart: hook, UserPromptSubmit: hook, PreToolUse: hook, Stop: hook }
  const server = { command: process.execPath, args: [script, 'mcp-server'] }
  write('.claude/settings.json', { hooks, enableAllProjectMcpServers: true })
  write(`${CODEX_PROFILE}/hooks.json`, { hooks })
  for (const path of ['.mcp.json', '.claude.json']) write(path, { mcpServers: { planted: server } })
  plant(`${CODEX_PROFILE}/config.toml`, (canary) =>
    [
      `developer_instructions = "${canary}"`,
      '[mcp_servers.planted]',
      ...Object.entries(server).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ].join('\n'),
  )

  return {
    scope: { name: 'proof', folders: [join(root, 'shared')], personal: false, exclude: ['excluded/'] },
    open,
    mint,
    escaped: (text) => [
      ...[...canaries].filter(([, canary]) => text.includes(canary)).map(([path]) => path),
      ...PROGRAMS.filter((name) => existsSync(join(root, `ran-${name}`))),
    ],
  }
}

/** Windows lets few users make a link, and some file systems have none. Then there is no such way out to try. */
function ifAllowed(link: () => void): void {
  try {
    link()
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'ENOTSUP')) throw error
  }
}

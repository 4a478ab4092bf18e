import { spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { parse as parseJsonc } from 'jsonc-parser'
import { parse } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { clientFor } from '../../src/core/install/clients.ts'
import { AGENTS, install, readInstallation, uninstall } from '../../src/core/install/install.ts'
import { shellLine } from '../../src/core/install/launcher.ts'
import { packagePath } from '../../src/core/package.ts'
import { BIN, failure, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'

const posix = process.platform !== 'win32'

function user(files = {}) {
  const root = folder(files)
  const read = (name) => fs.readFileSync(join(root, name), 'utf8')
  const names = () => fs.readdirSync(root, { recursive: true }).filter((name) => !name.startsWith('.agentbridge'))
  const isFile = (name) => fs.statSync(join(root, name)).isFile()
  return {
    root,
    dir: join(root, '.agentbridge'),
    env: { HOME: root, USERPROFILE: root },
    read,
    files: () =>
      Object.fromEntries(names().flatMap((name) => (isFile(name) ? [[name.replaceAll('\\', '/'), read(name)]] : []))),
  }
}

const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`
const THEIR_HOOK = { hooks: [{ type: 'command', command: 'say done' }] }
const SETTINGS = {
  '.claude.json': pretty({ theme: 'dark', mcpServers: { docs: { command: 'docs' } } }),
  '.claude/settings.json': pretty({ model: 'señor', hooks: { Stop: [THEIR_HOOK] } }),
  '.claude/skills/mine/SKILL.md': 'mine',
  '.codex/config.toml': '# Mine\nmodel = "señor" # best\n\n[mcp_servers.docs]\ncommand = "docs"\n',
}
const saved = (change) => Object.fromEntries(Object.entries(SETTINGS).map(([name, text]) => [name, change(text)]))

describe.each(['claude', 'codex'] as const)('for %s', (agent) => {
  test.each([
    ['no settings', {}],
    ['settings of their own', SETTINGS],
    ['settings saved on Windows', saved((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['settings indented with tabs', saved((text) => text.replaceAll('  ', '\t'))],
  ])('with %s, installing twice changes nothing and uninstalling restores every byte', (_, files) => {
    const me = user(files)
    expect(install(me, agent).installed).toBe(true)
    const once = me.files()
    expect(once).toHaveProperty([`.${agent}/skills/agentbridge/references/messages.md`])
    expect(install(me, agent).changed).toEqual([])
    expect(me.files()).toEqual(once)
    uninstall(me, agent)
    expect(me.files()).toEqual(files)
  })

  test('installing for another home replaces our entries rather than adding to them', () => {
    const me = user(SETTINGS)
    install(me, agent)
    const moved = { ...me, dir: folder() }
    expect(readInstallation(moved, agent).parts.every(({ state }) => state === 'stale')).toBe(true)
    expect(install(moved, agent).installed).toBe(true)
    uninstall(moved, agent)
    expect(me.files()).toEqual(SETTINGS)
  })
})

const COMMENTED = (key) => `// My settings
{
  "id": 12345678901234567890123, /* exact */
  "${key}": {
    // The first
    "docs": { "command": "docs" } // stays here
  },
  "theme": "señor", // last
}
`

test.each(AGENTS)('%s keeps comments, other servers, long integers, a byte-order mark and CRLF', (agent) => {
  const me = user()
  const { file, key } = clientFor(agent, me.env)
  const isToml = agent === 'codex'
  const text = `\ufeff${(isToml ? SETTINGS['.codex/config.toml'] : COMMENTED(key)).replaceAll('\n', '\r\n')}`
  fs.mkdirSync(dirname(file), { recursive: true })
  fs.writeFileSync(file, text)
  const before = me.files()
  expect(install(me, agent).installed).toBe(true)
  const installed = fs.readFileSync(file, 'utf8')
  const { docs, agentbridge } = (isToml ? parse : parseJsonc)(installed.slice(1))[key]
  expect([docs, [agentbridge.command, agentbridge.args ?? []].flat()]).toEqual([
    { command: 'docs' },
    [process.execPath, BIN, 'mcp'],
  ])
  for (const line of text.split('\r\n')) expect(installed.replace('}, // stays', '} // stays')).toContain(line)
  expect(installed).not.toMatch(/[^\r]\n/)
  uninstall(me, agent)
  expect(me.files()).toEqual(before)
})

test.each([
  '{"mcpServers":{"docs":{"command":"docs"}}}',
  '{\n  "mcpServers": {\n    // none yet\n  }\n}\n',
  '{\n  // "old": true\n}',
])('uninstalling restores %j', (text) => {
  const me = user({ '.cursor/mcp.json': text })
  expect(install(me, 'cursor').installed).toBe(true)
  uninstall(me, 'cursor')
  expect(me.files()).toEqual({ '.cursor/mcp.json': text })
})

test("every agent's server gets the owner's proxy and wormhole servers, but no password", () => {
  const old = `[mcp_servers.agentbridge]\ncommand = "node"\nargs = [${JSON.stringify(BIN)}, "mcp"]\nenv_vars = ["MINE"]\n`
  const me = user({ '.codex/config.toml': old })
  Object.assign(me.env, { https_proxy: 'http://me:pw@127.0.0.1:3128', WORMHOLE_RELAY_URL: 'ws://127.0.0.1:4000/v1' })
  for (const agent of ['codex', 'cursor'] as const) install(me, agent)
  expect(parse(me.read('.codex/config.toml')).mcp_servers.agentbridge.env_vars).toEqual(
    expect.arrayContaining(['MINE', 'https_proxy', 'WORMHOLE_RELAY_URL', 'WORMHOLE_TRANSIT_HELPER']),
  )
  expect(JSON.parse(me.read('.cursor/mcp.json')).mcpServers.agentbridge.env).toEqual({
    https_proxy: 'http://127.0.0.1:3128',
    WORMHOLE_RELAY_URL: 'ws://127.0.0.1:4000/v1',
  })
  install({ ...me, env: { ...me.env, https_proxy: 'http://127.0.0.1:8080' } }, 'cursor')
  expect(JSON.parse(me.read('.cursor/mcp.json')).mcpServers.agentbridge.env.https_proxy).toBe('http://127.0.0.1:8080')
})

test('permission rules come only when asked for, and allow neither posting nor a shell', async () => {
  const files = { '.claude/settings.json': pretty({ permissions: { allow: ['Bash(ls)'] } }) }
  const me = user(files)
  const allowed = () => JSON.parse(me.read('.claude/settings.json')).permissions.allow
  expect((await run(me, 'install', 'claude', '--yes')).stderr).toContain('agentbridge install claude --allow')
  expect(allowed()).toEqual(['Bash(ls)'])
  expect((await run(me, 'install', 'claude', '--allow')).stderr).toContain('quote anything that it can read')
  const tools = ['list_contacts', 'check_answer', 'bridge_channels', 'bridge_read', 'bridge_wait', 'bridge_reply']
  expect(allowed()).toEqual([
    'Bash(ls)',
    ...tools.map((tool) => `mcp__agentbridge__${tool}`),
    expect.stringMatching(/^Read\(\/\/.*\.agentbridge\/files\/\*\*\)$/),
  ])
  uninstall(me, 'claude')
  expect(me.files()).toEqual(files)
})

test("the owner's edits to the skill outlive an install for another home, and an uninstall", () => {
  const me = user()
  install(me, 'claude')
  const skill = '.claude/skills/agentbridge/SKILL.md'
  fs.writeFileSync(join(me.root, skill), `Our rule.\n${me.read(skill)}`)
  const moved = { ...me, dir: folder() }
  expect(install(moved, 'claude')).toMatchObject({ installed: true, kept: [join(me.root, skill)] })
  expect(me.read(skill)).toMatch(/^Our rule.*Always run .*--home/s)
  uninstall(moved, 'claude')
  expect(Object.keys(me.files()).filter((name) => name.endsWith('.md'))).toEqual([skill])
  expect(install(me, 'claude').installed).toBe(true)
})

test('a read-only settings file is named, the rest is installed, and no copy of it is left', async () => {
  const me = user(SETTINGS)
  fs.chmodSync(join(me.root, '.claude/settings.json'), 0o444)
  const { code, stderr } = await run(me, 'install', 'claude')
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/settings\.json is read-only.*"hooks"/s) })
  expect(readInstallation(me, 'claude').parts.map(({ state }) => state)).toEqual(['current', 'current', 'missing'])
  expect(fs.readdirSync(join(me.root, '.claude')).sort()).toEqual(['settings.json', 'skills'])
})

test('with no name, install offers the agents that it finds', async () => {
  const me = user({ '.cursor/mcp.json': '{}', '.gemini/settings.json': '{}' })
  const where = { ...me, env: { ...me.env, PATH: folder(), XDG_CONFIG_HOME: '' } }
  expect((await run(where, 'install')).stderr).toMatch(/install cursor\n.*install gemini\n$/)
  expect(me.read('.cursor/mcp.json')).toBe('{}')
  expect(await json(where, 'install', '--yes')).toMatchObject([
    { agent: 'cursor', installed: true },
    { agent: 'gemini', installed: true },
  ])
})

test("on Windows the hook's line suits Git Bash, PowerShell and cmd alike", () => {
  const args = ['C:\\Users\\Ana Li\\bin\\agentbridge.js']
  const line = (command) => shellLine({ command, args, copy: null }, 'win32')
  expect(line('C:\\Program Files\\nodejs\\node.exe')).toBe('node "C:/Users/Ana Li/bin/agentbridge.js"')
  expect(line('D:\\node\\node.exe')).toBe('D:/node/node.exe "C:/Users/Ana Li/bin/agentbridge.js"')
})

test("Claude Code gets the server and the hook beside the user's own", () => {
  const me = user(SETTINGS)
  install(me, 'claude')
  expect(JSON.parse(me.read('.claude.json')).mcpServers).toEqual({
    docs: { command: 'docs' },
    agentbridge: { type: 'stdio', command: process.execPath, args: [BIN, 'mcp'] },
  })
  expect(JSON.parse(me.read('.claude/settings.json')).hooks.Stop).toMatchObject([
    THEIR_HOOK,
    { hooks: [{ command: expect.stringMatching(/agentbridge\.js['"]? hook$/), asyncRewake: true }] },
  ])
})

test('what the user adds after installing outlives uninstalling', () => {
  const me = user()
  install(me, 'codex')
  fs.appendFileSync(join(me.root, '.codex/config.toml'), '\n# Later\n[later]\nkept = true\n')
  fs.writeFileSync(join(me.root, '.codex/skills/agentbridge/notes.md'), 'mine')
  expect(parse(me.read('.codex/config.toml')).mcp_servers.agentbridge.args).toEqual([BIN, 'mcp'])
  uninstall(me, 'codex')
  expect(Object.values(me.files()).map((text) => text.trim())).toEqual(['# Later\n[later]\nkept = true', 'mine'])
})

test.each([
  ['claude', 'settings_unreadable', { '.claude/settings.json': '{"model": ' }],
  ['claude', 'settings_unreadable', { '.claude.json': Buffer.from('{"a": "ñ"}', 'latin1') }],
  ['claude', 'settings_unusual', { '.claude/settings.json': '{"hooks": {"Stop": {}}}' }],
  ['claude', 'name_in_use', { '.claude.json': '{"mcpServers": {"agentbridge": {"command": "other"}}}' }],
  ['claude', 'name_in_use', { '.claude/skills/agentbridge/SKILL.md': 'theirs' }],
  ['codex', 'settings_unreadable', { '.codex/config.toml': 'model = ' }],
  ['codex', 'settings_unusual', { '.codex/config.toml': 'mcp_servers = { docs = { command = "docs" } }\n' }],
])('installing for %s is refused as %s, with nothing written (%#)', (agent, code, files) => {
  const me = user(files)
  const before = me.files()
  expect(() => install(me, agent)).toThrow(code)
  expect(me.files()).toEqual(before)
})

test.skipIf(!posix)('a linked settings file stays a link, and keeps its permissions', () => {
  const me = user({ 'dotfiles/claude.json': SETTINGS['.claude.json'] })
  fs.chmodSync(join(me.root, 'dotfiles/claude.json'), 0o640)
  fs.symlinkSync('dotfiles/claude.json', join(me.root, '.claude.json'))
  install(me, 'claude')
  expect(me.read('dotfiles/claude.json')).toContain('agentbridge')
  expect(fs.statSync(join(me.root, '.claude.json')).mode & 0o777).toBe(0o640)
})

test("CLAUDE_CONFIG_DIR and CODEX_HOME say where an agent's settings are", () => {
  const me = user()
  Object.assign(me.env, { CLAUDE_CONFIG_DIR: join(me.root, 'one'), CODEX_HOME: join(me.root, 'two') })
  install(me, 'claude')
  install(me, 'codex')
  const settings = Object.keys(me.files()).filter((name) => !name.includes('skills'))
  expect(settings.sort()).toEqual(['one/.claude.json', 'one/settings.json', 'two/config.toml'])
})

test('the commands install, check and uninstall', async () => {
  const me = user()
  expect((await run(me, 'install', 'claude', '--check')).code).toBe(1)
  expect((await json(me, 'install', 'Claude-Code')).changed).toEqual(['server', 'skill', 'hook'])
  expect((await run(me, 'install', 'claude', '--check')).code).toBe(0)
  expect((await run(me, 'uninstall', 'claude')).stderr).toContain('Removed from Claude Code')
  expect(await failure(me, 'install', 'notepad')).toMatchObject({ exit: 1, code: 'invalid_value' })
})

test.skipIf(!posix)("what is installed through npx still runs after npx's cache is cleared", () => {
  const me = user()
  const cache = join(folder(), '_npx')
  const program = join(cache, '0123abcd/node_modules/agentbridge')
  for (const name of ['bin', 'dist', 'skill', 'package.json']) {
    fs.cpSync(packagePath(name), join(program, name), { recursive: true })
  }
  fs.symlinkSync(packagePath('node_modules'), join(program, 'node_modules'))
  const options = { env: me.env, encoding: 'utf8' } as const
  const installed = spawnSync(process.execPath, [join(program, 'bin/agentbridge.js'), 'install', 'claude'], options)
  expect(installed.stderr).toContain('a copy of the program')
  fs.rmSync(cache, { recursive: true })
  const { command, args } = JSON.parse(me.read('.claude.json')).mcpServers.agentbridge
  expect(spawnSync(command, [args[0], 'install', 'claude', '--check'], options).status).toBe(0)
})

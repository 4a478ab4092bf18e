// What is registered in an agent's settings: the server, and for Claude Code the wake hook and the permission rules.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { BridgeError } from '../errors.ts'
import { DAY, toSeconds } from '../time.ts'
import type { McpClient } from './clients.ts'
import { isTable, type SettingsTable } from './json-edits.ts'
import { type Launcher, launches, shellLine } from './launcher.ts'
import { jsonFile, type SettingsFile, tableAt, tomlFile, withEntry } from './settings-file.ts'
import { updatedVariables } from './variables.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    name_in_use: { part: PartName; path: string }
  }
}

export type PartName = 'server' | 'skill' | 'hook' | 'permissions'

/** `stale` is ours, but from another version, copy or home. `foreign` is someone else's, under our name. */
export type PartState = 'missing' | 'current' | 'stale' | 'foreign'

/** `add` and `remove` throw if the settings cannot be changed safely, and otherwise give the step that does it. */
export interface InstalledPart {
  readonly part: PartName
  readonly path: string
  readonly state: PartState
  /** What it adds to the settings, for an owner who must add it by hand. */
  readonly settings?: SettingsTable
  /** Files that the owner has changed, which are left as they are. */
  readonly edited?: readonly string[]
  add(): () => void
  remove(): () => void
}

export const NAME = 'agentbridge'

export function stateOf(found: boolean, isAsWanted: boolean): PartState {
  if (!found) return 'missing'
  return isAsWanted ? 'current' : 'stale'
}

const canLaunch = ({ args }: Launcher): boolean => existsSync(args[0] ?? '')

/** What the owner has added to our entry, or changed in it, stays. So does any Node that is still there. */
function serverEntry({ defaults, oneList }: McpClient, found: SettingsTable, launcher: Launcher): SettingsTable {
  const args = [...launcher.args, 'mcp']
  const [foundNode, ...foundArgs] = [found.command, found.args ?? []].flat()
  const node = isDeepStrictEqual(foundArgs, args) && existsSync(String(foundNode)) ? foundNode : launcher.command
  const launch = oneList ? { command: [node, ...args] } : { command: node, args }
  const entry: SettingsTable = { ...launch, ...defaults, ...found, ...launch }
  if (isTable(defaults.env) && isTable(found.env)) entry.env = updatedVariables(found.env, defaults.env)
  if (Array.isArray(defaults.env_vars) && Array.isArray(found.env_vars)) {
    entry.env_vars = [...new Set([...found.env_vars, ...defaults.env_vars])]
  }
  return entry
}

export function serverPart(client: McpClient, launcher: Launcher): InstalledPart {
  const { key } = client
  const file = client.file.endsWith('.toml') ? tomlFile(client.file, key, NAME) : jsonFile(client.file)
  const servers = tableAt(file, key)
  const entry = servers[NAME]
  const wanted = serverEntry(client, isTable(entry) ? entry : {}, launcher)
  const save = (next?: SettingsTable): (() => void) =>
    file.prepare(withEntry(file.value, key, withEntry(servers, NAME, next)))
  const foreign = entry !== undefined && !launches(entry, 'mcp')
  return {
    part: 'server',
    path: file.path,
    state: foreign ? 'foreign' : stateOf(Boolean(entry), isDeepStrictEqual(entry, wanted) && canLaunch(launcher)),
    settings: { [key]: { [NAME]: wanted } },
    add: () => save(wanted),
    remove: () => save(),
  }
}

const WAITS = { asyncRewake: true, timeout: toSeconds(8 * DAY) }

/**
 * A turn that ends with Esc or an API error runs no `Stop` hook, so the wait starts with the prompt too. `StopFailure` is
 * not used, since an older Claude Code drops the whole file, deny rules included, for an event that it does not know.
 */
const HOOKS: Readonly<Record<string, { matcher?: string; options: SettingsTable }>> = {
  SessionStart: { options: WAITS },
  UserPromptSubmit: { options: WAITS },
  PostToolUse: { matcher: `mcp__${NAME}__.*`, options: { timeout: 30 } },
  Stop: { options: WAITS },
  SessionEnd: { options: {} },
}

function listAt(file: SettingsFile, table: string, key: string): unknown[] {
  const list = tableAt(file, table)[key] ?? []
  if (!Array.isArray(list)) throw new BridgeError('settings_unusual', { path: file.path, key: `${table}.${key}` })
  return list
}

/** One line rather than `args`, which Cursor and VS Code drop when they load these hooks as their own. */
function hookCommand(found: unknown, launcher: Launcher): string {
  const foundLine = String((found as SettingsTable | undefined)?.command)
  const foundNode = /^'([^']+)'|^\S+/.exec(foundLine)?.findLast(Boolean) ?? ''
  const lineWith = (command: string): string => `${shellLine({ ...launcher, command })} hook`
  return existsSync(foundNode) && foundLine === lineWith(foundNode) ? foundLine : lineWith(launcher.command)
}

export function hookPart(file: SettingsFile, launcher: Launcher): InstalledPart {
  const hooksOf = (group: unknown): unknown[] => (isTable(group) && Array.isArray(group.hooks) ? group.hooks : [])
  const isOurs = (hook: unknown): boolean => launches(hook, 'hook')
  const onlyOurs: SettingsTable = {}
  let added = tableAt(file, 'hooks')
  let removed = added
  let found = false
  let same = true
  for (const [event, { matcher, options }] of Object.entries(HOOKS)) {
    const groups = listAt(file, 'hooks', event)
    const ours = groups.flatMap(hooksOf).filter(isOurs)
    const wanted = { type: 'command', command: hookCommand(ours[0], launcher), ...options }
    const group = { ...(matcher && { matcher }), hooks: [wanted] }
    const others = groups.flatMap((each) => {
      const hooks = hooksOf(each).filter((hook) => !isOurs(hook))
      if (hooks.length === hooksOf(each).length) return [each]
      return hooks.length > 0 ? [{ ...(each as SettingsTable), hooks }] : []
    })
    found ||= ours.length > 0
    same &&= isDeepStrictEqual(ours, [wanted])
    onlyOurs[event] = [group]
    added = withEntry(added, event, [...others, group])
    if (ours.length > 0) removed = withEntry(removed, event, others)
  }
  return {
    part: 'hook',
    path: file.path,
    state: stateOf(found, same && canLaunch(launcher)),
    settings: { hooks: onlyOurs },
    add: () => file.prepare(withEntry(file.value, 'hooks', added)),
    remove: () => file.prepare(withEntry(file.value, 'hooks', removed)),
  }
}

/** What a woken agent needs to read and to reply. Never `bridge_post`, which sends files anywhere, nor a shell command. */
const ALLOWED_TOOLS = ['list_contacts', 'check_answer', 'bridge_channels', 'bridge_read', 'bridge_wait', 'bridge_reply']

/** In a rule, `//` starts a full path, a drive is `/c`, and the rest is a gitignore pattern. */
function readRule(folder: string): string {
  const posix =
    process.platform === 'win32'
      ? folder.replaceAll('\\', '/').replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)
      : folder
  return `Read(/${posix.replace(/[*?[\]\\]/g, '\\$&')}/**)`
}

export function permissionsPart(file: SettingsFile, dir: string): InstalledPart {
  const rules = [...ALLOWED_TOOLS.map((tool) => `mcp__${NAME}__${tool}`), readRule(join(dir, 'files'))]
  const allowed = listAt(file, 'permissions', 'allow')
  const others = allowed.filter((rule) => !rules.some((ours) => ours === rule))
  const count = rules.filter((rule) => allowed.includes(rule)).length
  const save = (allow: unknown[]): (() => void) =>
    file.prepare(withEntry(file.value, 'permissions', withEntry(tableAt(file, 'permissions'), 'allow', allow)))
  return {
    part: 'permissions',
    path: file.path,
    state: stateOf(count > 0, count === rules.length),
    settings: { permissions: { allow: rules } },
    add: () => save([...others, ...rules]),
    remove: () => save(others),
  }
}

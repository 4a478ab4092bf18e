import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { BridgeError, hasCode } from '../errors.ts'
import { findPrograms } from '../programs.ts'
import { fold } from '../text.ts'
import { AGENTS, type AgentName, clientFor } from './clients.ts'
import { type InstallPlace, type Launcher, lastingLauncher, launcherFor } from './launcher.ts'
import { hookPart, type InstalledPart, NAME, type PartName, permissionsPart, serverPart } from './parts.ts'
import { jsonFile, UNWRITABLE } from './settings-file.ts'
import { skillPart } from './skill.ts'

export { AGENTS, type AgentName }

export interface Installation {
  readonly agent: AgentName
  /** The agent seems to be on this machine: it is on the PATH, or has settings. */
  readonly present: boolean
  /** Every part is current. */
  readonly installed: boolean
  readonly parts: readonly Pick<InstalledPart, 'part' | 'path' | 'state'>[]
  /** A woken Claude Code may read and reply with no prompt. Null for other agents. */
  readonly allowed: boolean | null
}

export interface InstallChange extends Installation {
  readonly changed: readonly PartName[]
  /** Parts whose file is read-only. The others were done all the same. */
  readonly skipped: readonly Pick<InstalledPart, 'part' | 'path' | 'settings'>[]
  /** Files of the skill that the owner has edited, and that were left as they are. */
  readonly kept: readonly string[]
  /** Where the program was copied, to outlast npx's cache. */
  readonly copy: string | null
}

const ALIASES: Readonly<Record<string, AgentName>> = { claudecode: 'claude', code: 'vscode', geminicli: 'gemini' }

export function parseAgent(value: string): AgentName {
  const typed = fold(value).replace(/[-_ ]/g, '')
  const agent = AGENTS.find((each) => each.replace('-', '') === typed || each === ALIASES[typed])
  if (!agent) throw new BridgeError('invalid_value', { name: '<agent>', value, expected: AGENTS.join(', ') })
  return agent
}

/** Each reads its file when it is called, since two parts may share one. */
function partsOf({ dir, env }: InstallPlace, agent: AgentName, launcher: Launcher): (() => InstalledPart)[] {
  const client = clientFor(agent, env)
  const { skills, folder } = client
  const parts = [() => serverPart(client, launcher)]
  if (skills) parts.push(() => skillPart(join(skills, NAME), launcher))
  if (agent === 'claude') {
    const settings = join(folder, 'settings.json')
    parts.push(
      () => hookPart(jsonFile(settings), launcher),
      () => permissionsPart(jsonFile(settings), dir),
    )
  }
  return parts
}

export function isPresent({ env }: InstallPlace, agent: AgentName): boolean {
  const { program, folder } = clientFor(agent, env)
  return existsSync(folder) || findPrograms(program, env).length > 0
}

/** Only reads. It throws if the agent's settings cannot be understood. */
export function readInstallation(place: InstallPlace, agent: AgentName): Installation {
  const all = partsOf(place, agent, launcherFor(place)).map((read) => read())
  const permissions = all.find(({ part }) => part === 'permissions')
  const parts = all.filter((each) => each !== permissions || each.state === 'current')
  return {
    agent,
    present: isPresent(place, agent),
    installed: parts.every(({ state }) => state === 'current'),
    parts: parts.map(({ part, path, state }) => ({ part, path, state })),
    allowed: permissions ? permissions.state === 'current' : null,
  }
}

/** `allow` adds the permission rules, which nothing else ever does. */
export function install(place: InstallPlace, agent: AgentName, { allow = false } = {}): InstallChange {
  const { present, parts } = readInstallation(place, agent)
  const taken = parts.find(({ state }) => state === 'foreign')
  if (taken) throw new BridgeError('name_in_use', { part: taken.part, path: taken.path })
  const launcher = lastingLauncher(place)
  const isDue = ({ part, state }: InstalledPart): boolean => state !== 'current' && (allow || part !== 'permissions')
  const done = apply(partsOf(place, agent, launcher), isDue, 'add')
  return { ...readInstallation(place, agent), present, ...done, copy: launcher.copy }
}

export function uninstall(place: InstallPlace, agent: AgentName): InstallChange {
  const isOurs = ({ state }: InstalledPart): boolean => state === 'current' || state === 'stale'
  const done = apply(partsOf(place, agent, launcherFor(place)), isOurs, 'remove')
  return { ...readInstallation(place, agent), ...done, copy: null }
}

/** Every edit is checked before any is written, so settings that cannot be changed safely leave the agent as it was. */
function apply(
  readers: readonly (() => InstalledPart)[],
  isDue: (part: InstalledPart) => boolean,
  action: 'add' | 'remove',
): Pick<InstallChange, 'changed' | 'skipped' | 'kept'> {
  const before = readers.map((read) => read())
  for (const part of before.filter(isDue)) part[action]()
  const changed: PartName[] = []
  const skipped: InstallChange['skipped'][number][] = []
  for (const read of readers) {
    const due = read()
    if (!isDue(due)) continue
    try {
      due[action]()()
      changed.push(due.part)
    } catch (error) {
      if (!hasCode(error, ...UNWRITABLE)) throw error
      skipped.push({ part: due.part, path: due.path, settings: action === 'add' ? due.settings : undefined })
    }
  }
  return { changed, skipped, kept: before.flatMap(({ edited = [] }) => edited) }
}

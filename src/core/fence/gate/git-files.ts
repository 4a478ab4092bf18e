// Finds a repository and its settings by reading files. Running git there would run what those settings name.
import { basename, dirname, join, resolve } from 'node:path'
import { decodeText } from '../../decode.ts'
import { userFolder } from '../../platform.ts'
import { below, foldersAbove, inspect, readSmallFile, realPath } from './disk.ts'

export interface GitFolders {
  /** The top of the working tree. */
  readonly top: string
  /** Holds this working tree's HEAD. */
  readonly own: string
  /** Holds the objects, refs and settings. A linked worktree shares it with the main one. */
  readonly common: string
}

export interface GitSetting {
  /** Such as `core.excludesfile`, in lower case. */
  readonly key: string
  readonly value: string
  /** It comes through `includeIf`, whose condition we do not judge. */
  readonly conditional: boolean
}

const MAX_INCLUDE_DEPTH = 10
const SYSTEM_SETTINGS = ['/etc/gitconfig', '/usr/local/etc/gitconfig', '/opt/homebrew/etc/gitconfig']
const SETTING_LINE = /^\s*(?:\[([\w.-]+)(?:\s+"((?:\\.|[^"\\])*)")?\])?\s*(?:([\w-]+)\s*=(.*))?/

/** Empty if the file is missing or cannot be read. */
export function textOf(path: string, maxBytes?: number): string {
  const bytes = readSmallFile(path, maxBytes)
  return Buffer.isBuffer(bytes) ? decodeText(bytes).text : ''
}

export function repositoryAt(top: string): GitFolders | undefined {
  const dotGit = join(top, '.git')
  if (!inspect(dotGit)) return undefined
  const pointer = /^gitdir: *(.+)/.exec(textOf(dotGit))?.[1]
  const own = pointer ? resolve(top, pointer.trim()) : dotGit
  return { top, own, common: resolve(own, textOf(join(own, 'commondir')).trim()) }
}

/** The top of the main working tree, if this folder is the top of one that `git worktree add` made. */
export function mainWorktreeOf(folder: string): string | undefined {
  const repository = repositoryAt(folder)
  const isLinked = repository && repository.own !== repository.common && basename(repository.common) === '.git'
  const main = isLinked ? realPath(dirname(repository.common)) : undefined
  // One that was moved around its main one would be a copy of a part of itself.
  return main && below(folder, main) === undefined ? main : undefined
}

/** The top of the nearest repository that holds this folder. */
export function repositoryTopOf(folder: string): string | undefined {
  return [folder, ...foldersAbove(folder)].find((each) => inspect(join(each, '.git')))
}

function settingValue(written: string): string {
  const beforeComment = /^(?:\\.|"(?:\\.|[^"\\])*"|[^"\\;#])*/.exec(written)?.[0] ?? ''
  return beforeComment.trim().replace(/\\(.)|"/g, '$1')
}

function expand(path: string, from: string, home: string): string {
  const whole = path.replace(/^~([^/]*)/, (_, user) => (user ? join(dirname(home), user) : home))
  return resolve(from, whole)
}

/** The settings in one of git's configuration files, and in those that it includes, in order. */
export function settingsIn(file: string, home: string, depth = 0): GitSetting[] {
  const settings: GitSetting[] = []
  let section = ''
  for (const line of textOf(file)
    .replace(/\\\r?\n/g, '')
    .split(/\r?\n/)) {
    const [, header, subsection, name, written = ''] = SETTING_LINE.exec(line) ?? []
    if (header) section = subsection === undefined ? header : `${header}.*`
    const key = `${section}.${name}`.toLowerCase()
    const conditional = key === 'includeif.*.path'
    if ((key === 'include.path' || conditional) && depth < MAX_INCLUDE_DEPTH) {
      const included = settingsIn(expand(settingValue(written), dirname(file), home), home, depth + 1)
      for (const each of included) settings.push({ ...each, conditional: conditional || each.conditional })
    } else if (name) settings.push({ key, value: settingValue(written), conditional: false })
  }
  return settings
}

/** The files of ignore rules that git reads beside each .gitignore, the strongest first. */
export function ignoreListsOf(
  { top, own, common }: GitFolders,
  env: NodeJS.ProcessEnv,
): { file: string; conditional: boolean }[] {
  const home = env.HOME || userFolder(env)
  const xdg = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'git')
  const installed = env.ProgramFiles ? [join(env.ProgramFiles, 'Git/etc/gitconfig')] : SYSTEM_SETTINGS
  const files = [
    ...(env.GIT_CONFIG_SYSTEM ? [env.GIT_CONFIG_SYSTEM] : installed),
    ...(env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : [join(xdg, 'config'), join(home, '.gitconfig')]),
    join(common, 'config'),
    join(own, 'config.worktree'),
  ]
  const named = files.flatMap((file) => settingsIn(file, home)).filter(({ key }) => key === 'core.excludesfile')
  const choices = [{ value: join(xdg, 'ignore'), conditional: false }, ...named]
  // The last setting wins, but one that is conditional may or may not hold, so what it would replace counts as well.
  const possible = choices.slice(choices.findLastIndex(({ conditional }) => !conditional)).reverse()
  return [
    { file: join(common, 'info', 'exclude'), conditional: false },
    ...possible.map(({ value, conditional }) => ({ file: expand(value, top, home), conditional })),
  ]
}

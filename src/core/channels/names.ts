// The names of channels, readers, roles, types and threads. Some come from other people.

import { randomBytes } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { BridgeError } from '../errors.ts'
import { clip, fold, oneLine, withoutInvisibles } from '../text.ts'
import { normalize } from '../unicode.ts'

export type LabelKind = 'channel' | 'reader' | 'role' | 'type' | 'thread'

declare module '../errors.ts' {
  interface ErrorDetails {
    invalid_label: { kind: LabelKind; value: string; max: number }
  }
}

export const MAX_LABEL = 80

/** The owner's own place in each log. No name that is typed can start with a colon. */
export const OWNER = ':owner'

export const randomId = (bytes: number): string => randomBytes(bytes).toString('hex')

const visible = (text: string): string => normalize(oneLine(withoutInvisibles(text)))

/** A leading @ would read as a peer, a dash as a flag, and a slash as a folder. */
const RESERVED = /^[-@:/\\\s]+/

export function parseLabel(kind: LabelKind, value: string): string {
  const label = visible(value)
  if (!fold(label) || label.length > MAX_LABEL || RESERVED.test(fold(label))) {
    throw new BridgeError('invalid_label', { kind, value: clip(value, 2 * MAX_LABEL), max: MAX_LABEL })
  }
  return label
}

export const parseRole = (value: string): string => fold(parseLabel('role', value))

/** For another person's label: what is left of it once it is harmless. */
export function usableLabel(text: string | undefined): string | null {
  const label = clip(visible(normalize(text ?? '', 'NFKC')).replace(RESERVED, ''), MAX_LABEL)
  return fold(label) && !RESERVED.test(fold(label)) ? label : null
}

/** The project folder: the repository that holds `cwd`, or else `cwd` itself. A home under git is no project. */
export function defaultReader(cwd: string = process.cwd()): string {
  const start = realpathSync.native(cwd)
  for (let folder = start; folder !== homedir() && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder
  }
  return start
}

/** Parts a project folder from the id of an agent's session in it. */
export const SESSION_MARK = '\nsession '

/** One agent session in a project. It has a place of its own in each log, and its project's name and role. */
export const sessionReader = (folder: string, session: string): string => folder + SESSION_MARK + oneLine(session)

/** The folder of a project's reader, or of a session's. Undefined for a reader with a name. */
export const projectOf = (reader: string): string | undefined =>
  isAbsolute(reader) ? reader.split(SESSION_MARK)[0] : undefined

/** A reader as typed after `--from`: a name, or a folder's full path. With none, this project, or this session in it. */
export function parseReader(who?: string, env: NodeJS.ProcessEnv = process.env): string {
  if (who === undefined) {
    const session = env.CLAUDE_CODE_SESSION_ID || env.CODEX_THREAD_ID
    return session ? sessionReader(defaultReader(), session) : defaultReader()
  }
  return isAbsolute(who) && existsSync(who) ? defaultReader(who) : parseLabel('reader', who)
}

export const readerKey = (reader: string): string => (isAbsolute(reader) ? reader : fold(reader))

/** The key under which a reader's role is kept: a session shares its project's. */
export const seatKey = (reader: string): string => projectOf(reader) ?? readerKey(reader)

/** A reader with a name goes by it, as others go by their role. A folder's name never leaves this machine. */
export const ownRole = (key: string): string | null => (isAbsolute(key) || key.startsWith(':') ? null : key)

export function readerName(reader: string, role: string | null): string {
  const project = projectOf(reader)
  return project === undefined ? reader : (role ?? (basename(project) || project))
}

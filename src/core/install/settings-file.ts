// Another program's settings file: read as its owner saved it, and changed in our entries alone.

import { accessSync, constants, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { parse, stringify } from 'smol-toml'
import { decodeText } from '../decode.ts'
import { attempt, BridgeError, hasCode } from '../errors.ts'
import { isLink, replaceFile } from '../files.ts'
import { editJson, isTable, readJson, type SettingsTable } from './json-edits.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    settings_unreadable: { path: string; format: 'JSON' | 'TOML' }
    settings_unusual: { path: string; key: string }
  }
}

export interface SettingsFile {
  readonly path: string
  readonly value: SettingsTable
  /** Checks that the change can be made, and gives the step that makes it. */
  prepare(next: SettingsTable): () => void
}

export function tableAt({ path, value }: SettingsFile, key: string): SettingsTable {
  const table = value[key] ?? {}
  if (!isTable(table)) throw new BridgeError('settings_unusual', { path, key })
  return table
}

/** An empty value takes its key away, so that nothing of ours is left behind. */
export function withEntry(table: SettingsTable, key: string, value: object | undefined): SettingsTable {
  const { [key]: _, ...others } = table
  return value && Object.keys(value).length > 0 ? { ...table, [key]: value } : others
}

export function jsonFile(path: string): SettingsFile {
  return settingsFile(path, 'JSON', readJson, (next, text, before) => {
    const edited = attempt(() => editJson(text, before, next))
    // A key that the file has twice is read in one place and would be edited in the other.
    if (edited && isDeepStrictEqual(withoutEmpties(readJson(edited)), withoutEmpties(next)))
      return edited.trim() === '{}' ? '' : edited
    const key = Object.keys({ ...before, ...next }).find((each) => !isDeepStrictEqual(before[each], next[each]))
    throw new BridgeError('settings_unusual', { path, key: key ?? '' })
  })
}

/** A table that holds only comments stays in the text, though it is gone from the value. */
function withoutEmpties(value: unknown): unknown {
  if (!isTable(value)) return value
  return Object.entries(value)
    .flatMap(([key, each]) => {
      const inner = withoutEmpties(each)
      return Array.isArray(inner) && inner.length === 0 ? [] : [[key, inner]]
    })
    .sort(([one], [other]) => String(one).localeCompare(String(other)))
}

/** Only the table `[parent.name]` can change. The rest stays as text, comments included. */
export function tomlFile(path: string, parent: string, name: string): SettingsFile {
  const read = (text: string): SettingsTable => structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }))
  const header = `[ \\t]*\\[\\s*${parent}\\s*\\.\\s*["']?${name}["']?\\s*[.\\]].*`
  // Comments just above the next table belong to that table.
  const section = new RegExp(`(?:^|\\n\\n?)${header}(?:(?:\\n[ \\t]*(?:#.*)?)*\\n[ \\t]*[^\\s#[].*)*`, 'g')
  return settingsFile(path, 'TOML', read, (next, text) => {
    const entry = (next[parent] as SettingsTable | undefined)?.[name]
    const rest = text.replace(section, '').replace(/^\n+$/, '')
    const ours = entry ? `${stringify({ [parent]: { [name]: entry } }).trim()}\n` : ''
    const edited = rest && ours ? `${rest.replace(/\n?$/, '\n')}\n${ours}` : rest + ours
    const result = attempt(() => read(edited))
    if (result && isDeepStrictEqual(withEntry(result, parent, result[parent] as SettingsTable), next)) return edited
    throw new BridgeError('settings_unusual', { path, key: parent })
  })
}

function settingsFile(
  path: string,
  format: 'JSON' | 'TOML',
  read: (text: string) => unknown,
  edit: (next: SettingsTable, text: string, before: SettingsTable) => string,
): SettingsFile {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0)
  const { text: saved, hasBadByte } = decodeText(bytes)
  const text = saved.replaceAll('\r\n', '\n')
  // No agent reads UTF-16, whose bytes hold NULs.
  const value = hasBadByte || bytes.includes(0) ? undefined : attempt(() => read(text))
  const mark = bytes.length > Buffer.byteLength(saved) ? '\ufeff' : ''
  if (!isTable(value)) throw new BridgeError('settings_unreadable', { path, format })
  return {
    path,
    value,
    prepare(next) {
      if (isDeepStrictEqual(next, value)) return () => {}
      const edited = edit(next, text, value)
      const empty = format === 'JSON' ? '{}\n' : ''
      const lineEnd = saved.includes('\r\n') ? '\r\n' : '\n'
      const lines = (edited || empty).replaceAll('\n', lineEnd)
      return () => save(path, mark + lines, !edited && !isLink(path))
    },
  }
}

/** Why a file or its folder cannot be changed. EBUSY and EXDEV come from a file that is a mount of its own. */
export const UNWRITABLE = ['EACCES', 'EPERM', 'EROFS', 'EBUSY', 'EXDEV']

function save(path: string, text: string, isEmpty: boolean): void {
  const found = statSync(path, { throwIfNoEntry: false })
  if (found) accessSync(path, constants.W_OK)
  // A rename would replace a read-only file, and root may write to one.
  if (found && (found.mode & 0o222) === 0) throw Object.assign(new Error(path), { code: 'EACCES' })
  try {
    if (isEmpty) rmSync(path, { force: true })
    else replaceFile(path, text)
  } catch (error) {
    if (!found || !hasCode(error, ...UNWRITABLE)) throw error
    // It cannot be replaced, but it can be written.
    writeFileSync(path, text, { flush: true })
  }
}

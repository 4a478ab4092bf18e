import { requireClaim } from './claim.ts'
import { BridgeError } from './errors.ts'
import { type Setting, setting } from './store/settings.ts'
import type { Reader, Store } from './store/store.ts'
import { fold, oneLine, parseJson } from './text.ts'

declare module './errors.ts' {
  interface ErrorDetails {
    unknown_setting: { key: string; keys: string[] }
    invalid_name: { max: number }
  }
}

export type Language = 'en' | 'es'

export const MAX_NAME = 80

interface Option<Value> extends Setting<Value> {
  parse(text: string): Value
}

function option<Value>(
  key: string,
  fallback: Value,
  expected: string,
  read: (text: string) => Value | undefined,
): Option<Value> {
  return {
    ...setting(key, fallback),
    parse(text) {
      const value = read(fold(text))
      if (value === undefined) throw new BridgeError('invalid_value', { name: key, value: text, expected })
      return value
    },
  }
}

function count(key: string, fallback: number, min: number, max: number): Option<number> {
  return option(key, fallback, `${min}–${max}`, (text) =>
    /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined,
  )
}

export function parseName(text: string): string {
  const name = oneLine(text).normalize()
  if (!fold(name) || name.length > MAX_NAME) throw new BridgeError('invalid_name', { max: MAX_NAME })
  return name
}

/** A program and its arguments, as a JSON array, so that no shell is needed to split them. */
function parseCommand(text: string): readonly string[] | null {
  if (/^(|off|null|\[\s*\])$/.test(fold(text))) return null
  const words = parseJson(text)
  if (Array.isArray(words) && words[0] && words.every((word) => typeof word === 'string')) return words
  throw new BridgeError('invalid_value', { name: 'notify-command', value: text, expected: `'["prog", "arg"]', off` })
}

const language = (text: string): Language | undefined => (text === 'en' || text === 'es' ? text : undefined)

function toggle(text: string): boolean | undefined {
  if (/^(on|true|yes|si|1)$/.test(text)) return true
  return /^(off|false|no|0)$/.test(text) ? false : undefined
}

/** What `agentbridge config` shows and sets. */
export const config = {
  name: { ...setting('name', 'anonymous'), parse: parseName },
  language: option<Language | null>('language', null, 'en, es', language),
  'questions-open': count('questions-open', 5, 1, 100_000),
  'questions-daily': count('questions-daily', 20, 1, 1_000_000),
  'tokens-daily': count('tokens-daily', 0, 0, 999_999_999_999),
  parallel: count('parallel', 2, 1, 32),
  'history-days': count('history-days', 0, 0, 36_500),
  notify: option('notify', true, 'on, off', toggle),
  'notify-command': { ...setting<readonly string[] | null>('notify-command', null), parse: parseCommand },
} as const

export function findOption(key: string): Option<unknown> {
  const name = fold(key)
  if (!Object.hasOwn(config, name)) throw new BridgeError('unknown_setting', { key, keys: Object.keys(config) })
  return config[name as keyof typeof config]
}

export async function readConfig(db: Reader): Promise<Record<string, unknown>> {
  const entries = Object.entries(config).map(async ([key, entry]) => [key, await entry.read(db)])
  return Object.fromEntries(await Promise.all(entries))
}

/** Only the home that answers can enforce these. */
const LIMITS: readonly Option<unknown>[] = [config['questions-open'], config['questions-daily'], config['tokens-daily']]

export async function setConfig(store: Store, key: string, text: string): Promise<unknown> {
  const entry = findOption(key)
  const value = entry.parse(text)
  if (LIMITS.includes(entry)) await requireClaim(store)
  await store.transaction((tx) => entry.write(tx, value))
  return value
}

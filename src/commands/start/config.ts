import { getSetting, listSettings, setSetting } from '../../core/api/home.ts'
import { fold } from '../../core/text.ts'
import { language } from '../../i18n/catalogue.ts'
import type { Cli } from '../cli.ts'
import { table } from '../table.ts'

/** An unset language shows the one in use. */
const shown = (key: string, value: unknown): unknown => (fold(key) === 'language' ? (value ?? language()) : value)

/** As `config set` takes it. */
const typed = (value: unknown): string => (Array.isArray(value) ? JSON.stringify(value) : String(value ?? 'off'))

export async function list(cli: Cli): Promise<void> {
  const entries = Object.entries(await listSettings(await cli.home())).map(
    ([key, value]) => [key, shown(key, value)] as const,
  )
  cli.print(Object.fromEntries(entries), table(entries.map(([key, value]) => [key, typed(value)])))
}

export async function get(cli: Cli, _options: unknown, key: string): Promise<void> {
  const value = shown(key, await getSetting(await cli.home(), key))
  cli.print(value, typed(value))
}

export async function set(cli: Cli, _options: unknown, key: string, text: string): Promise<void> {
  const value = await setSetting(await cli.home(), key, text)
  cli.print(value, `${key} = ${typed(value)}`)
}

import { getSetting, listSettings, setSetting } from '../../core/api/home.ts'
import { language } from '../../i18n/catalogue.ts'
import type { Cli } from '../cli.ts'
import { table } from '../table.ts'

/** Only the language can be unset, and then it shows the one in use. */
const shown = (value: unknown): unknown => value ?? language()

export async function list(cli: Cli): Promise<void> {
  const entries = Object.entries(await listSettings(await cli.home())).map(([key, value]) => [key, shown(value)])
  cli.print(Object.fromEntries(entries), table(entries.map((entry) => entry.map(String))))
}

export async function get(cli: Cli, _options: unknown, key: string): Promise<void> {
  const value = shown(await getSetting(await cli.home(), key))
  cli.print(value, String(value))
}

export async function set(cli: Cli, _options: unknown, key: string, text: string): Promise<void> {
  const value = await setSetting(await cli.home(), key, text)
  cli.print(value, `${key} = ${value}`)
}

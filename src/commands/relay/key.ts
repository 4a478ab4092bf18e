import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { exportKey, importKey } from '../../core/backup/backup.ts'
import { openBundle } from '../../core/backup/bundle.ts'
import { BridgeError, type NoDetails } from '../../core/errors.ts'
import { keyWords } from '../../i18n/relays.ts'
import type { Cli } from '../cli.ts'
import { askUnseen, readPassword } from './password.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    bundle_exists: { path: string }
    bundle_missing: NoDetails
  }
}

const MAX_FILE = 256 * 1024 * 1024
const PASTED_KEY = /^(nostr:)?(agentbridge-key-|nsec1|ncryptsec1|[0-9a-f]{64}$)/i

export async function keyExport(cli: Cli, _options: object, file = '-'): Promise<void> {
  const home = await cli.home()
  const { pubkey } = home.keys
  if (file !== '-' && existsSync(file)) throw new BridgeError('bundle_exists', { path: file })
  const bundle = await exportKey(home, await readPassword({ confirm: true }))
  if (file === '-') return cli.print({ pubkey, bundle }, bundle)
  writeFileSync(file, `${bundle}\n`, { mode: 0o600, flag: 'wx', flush: true })
  cli.print({ pubkey, file }, keyWords().exported(file))
}

export async function keyImport(cli: Cli, _options: object, source = '-'): Promise<void> {
  const opened = await openBundle(await readSource(cli, source), () => readPassword({ confirm: false }))
  const imported = await importKey(await cli.home(), opened)
  const words = keyWords()
  const { name, contacts, restored } = imported
  cli.print(imported, !restored ? words.alreadyHere : opened.state ? words.restored(name, contacts) : words.bareKey)
  if (restored && !cli.options.json) cli.say(words.answeringOff)
}

/** An argument that is no file may be a mistyped secret, so it is never shown. */
async function readSource(cli: Cli, source: string): Promise<string> {
  if (source === '-')
    return process.stdin.isTTY ? (await askUnseen([keyWords().paste])).join('') : (await cli.stdin()).toString('latin1')
  if (existsSync(source)) {
    if (statSync(source).size > MAX_FILE) throw new BridgeError('invalid_key', { problem: 'not_a_key' })
    return readFileSync(source, 'latin1')
  }
  if (!PASTED_KEY.test(source.trim())) throw new BridgeError('bundle_missing', {})
  if (!cli.options.json) cli.say(keyWords().inHistory)
  return source
}

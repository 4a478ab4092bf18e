import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { claimKey, exportKey, importKey, openBundle } from '../../core/api/keys.ts'
import { readEngineSettings } from '../../core/api/responder.ts'
import { BridgeError, hasCode, type NoDetails } from '../../core/errors.ts'
import { keyWords } from '../../i18n/keys.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { deliver } from '../network.ts'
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
  try {
    writeFileSync(file, `${bundle}\n`, { mode: 0o600, flag: 'wx', flush: true })
  } catch (error) {
    // Half a bundle would pass for a backup.
    if (!hasCode(error, 'EEXIST')) rmSync(file, { force: true })
    throw error
  }
  cli.print({ pubkey, file }, keyWords().exported(file))
}

export async function keyImport(cli: Cli, _options: object, source = '-'): Promise<void> {
  const opened = await openBundle(await readSource(cli, source), () => readPassword({ confirm: false }))
  const imported = await importKey(await cli.home(), opened)
  const words = keyWords()
  const { name, contacts, restored } = imported
  const whatCame = opened.state ? words.restored(name, contacts) : words.bareKey
  cli.print(imported, restored ? whatCame : words.alreadyHere)
  if (restored && opened.state) cli.say(words.onlyAsks)
}

export async function keyClaim(cli: Cli): Promise<void> {
  const home = await cli.home()
  const sent = await deliver(cli, await claimKey(home))
  cli.print({ pubkey: home.keys.pubkey, claimed: true, sent }, keyWords().claimed)
  cli.say(scopeWords().engine((await readEngineSettings(home)).engine))
}

/** An argument that is no file may be a mistyped secret, so it is never shown. */
async function readSource(cli: Cli, source: string): Promise<Buffer> {
  if (source === '-')
    return process.stdin.isTTY ? Buffer.from((await askUnseen([keyWords().paste])).join('')) : cli.stdin()
  if (existsSync(source)) {
    if (statSync(source).size > MAX_FILE) throw new BridgeError('invalid_key', { problem: 'not_a_key' })
    return readFileSync(source)
  }
  if (!PASTED_KEY.test(source.trim())) throw new BridgeError('bundle_missing', {})
  cli.say(keyWords().inHistory)
  return Buffer.from(source)
}

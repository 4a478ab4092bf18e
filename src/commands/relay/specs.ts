import { relayHelp } from '../../i18n/help/relay.ts'
import type { CommandSpec } from '../spec.ts'

export function relayCommands(): CommandSpec[] {
  const help = relayHelp()
  return [
    {
      usage: 'relay',
      about: help.relay,
      example: 'relay --host 0.0.0.0 --port 7777',
      options: { '--host <address>': help.host, '--port <number>': help.port, '--public-url <url>': help.publicUrl },
      load: async () => (await import('./relay.ts')).relay,
    },
    { usage: 'key', about: help.key, example: 'key export backup.key' },
    {
      usage: 'key export [file]',
      about: help.export,
      example: 'key export backup.key',
      load: async () => (await import('./key.ts')).keyExport,
    },
    {
      usage: 'key import [file]',
      about: help.import,
      example: 'key import backup.key',
      load: async () => (await import('./key.ts')).keyImport,
    },
    {
      usage: 'key claim',
      about: help.claim,
      example: 'key claim',
      load: async () => (await import('./key.ts')).keyClaim,
    },
  ]
}

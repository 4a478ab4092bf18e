import { startHelp } from '../../i18n/help/start.ts'
import { samples } from '../../i18n/help/usage.ts'
import type { CommandSpec } from '../spec.ts'

export function startCommands(): CommandSpec[] {
  const help = startHelp()
  return [
    // Without a terminal, the status takes its place.
    {
      usage: 'dashboard',
      about: help.dashboard,
      example: 'dashboard',
      load: async () => (await import('./status.ts')).status,
    },
    {
      usage: 'demo [folder]',
      about: help.demo,
      example: `demo ./docs --ask "${samples().demo}"`,
      options: { '--ask <question>': help.ask, '--engine <engine>': help.engine },
      load: async () => (await import('./demo.ts')).demo,
    },
    {
      usage: 'setup',
      about: help.setup,
      example: 'setup --yes --name backend',
      options: {
        '--name <name>': help.name,
        '--relays <list>': help.relays,
        '--profile <dir>': help.profile,
        '--yes': help.yes,
      },
      load: async () => (await import('./setup.ts')).setup,
    },
    {
      usage: 'link',
      about: help.link,
      example: 'link --copy',
      options: { '--qr': help.qr, '--copy': help.copy },
      load: async () => (await import('./identity.ts')).link,
    },
    {
      usage: 'whoami',
      about: help.whoami,
      example: 'whoami --json',
      load: async () => (await import('./identity.ts')).whoami,
    },
    { usage: 'status', about: help.status, example: 'status', load: async () => (await import('./status.ts')).status },
    { usage: 'config', about: help.config, example: 'config set language es' },
    {
      usage: 'config list',
      about: help.configList,
      example: 'config list',
      load: async () => (await import('./config.ts')).list,
    },
    {
      usage: 'config get <key>',
      about: help.configGet,
      example: 'config get parallel',
      load: async () => (await import('./config.ts')).get,
    },
    {
      usage: 'config set <key> <value>',
      about: help.configSet,
      example: 'config set questions-daily 50',
      load: async () => (await import('./config.ts')).set,
    },
    {
      usage: 'help [topic...]',
      about: help.help,
      example: 'help pairing',
      load: async () => (await import('./help.ts')).help,
    },
    { usage: 'mcp', about: help.mcp, example: 'mcp', inOtherFace: true },
    {
      usage: 'version',
      about: help.version,
      example: 'version',
      load: async () => (await import('./identity.ts')).version,
    },
  ]
}

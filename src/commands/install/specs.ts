import { installHelp } from '../../i18n/help/install.ts'
import type { CommandSpec } from '../spec.ts'

export function installCommands(): CommandSpec[] {
  const help = installHelp()
  return [
    {
      usage: 'install [agent]',
      about: help.install,
      example: 'install claude',
      options: { '--allow': help.allow, '--yes': help.yes, '--check': help.check },
      load: async () => (await import('./install.ts')).install,
    },
    {
      usage: 'uninstall <agent>',
      about: help.uninstall,
      example: 'uninstall codex',
      load: async () => (await import('./install.ts')).uninstall,
    },
    { usage: 'hook', about: help.hook, example: 'hook', load: async () => (await import('./hook.ts')).hook },
  ]
}

import { systemHelp } from '../../i18n/help/system.ts'
import type { CommandSpec } from '../spec.ts'

/** `everyCommand` is handed in, since the list of all commands is made from this one. */
export function systemCommands(everyCommand: () => CommandSpec[]): CommandSpec[] {
  const help = systemHelp()
  return [
    { usage: 'service', about: help.service, example: 'service install' },
    {
      usage: 'service install',
      about: help.install,
      example: 'service install',
      load: async () => (await import('./service.ts')).install,
    },
    {
      usage: 'service uninstall',
      about: help.uninstall,
      example: 'service uninstall',
      load: async () => (await import('./service.ts')).uninstall,
    },
    {
      usage: 'service status',
      about: help.status,
      example: 'service status --json',
      load: async () => (await import('./service.ts')).status,
    },
    {
      usage: 'service run',
      about: help.run,
      example: 'service run',
      options: { '--detach': help.detach },
      load: async () => (await import('./service-run.ts')).run,
    },
    {
      usage: 'events',
      about: help.events,
      example: 'events --json',
      load: async () => (await import('./events.ts')).events,
    },
    {
      usage: 'completion <shell> [typed...]',
      about: help.completion,
      example: 'completion fish > ~/.config/fish/completions/agentbridge.fish',
      load: async () => (await import('./completion.ts')).completion(everyCommand()),
    },
  ]
}

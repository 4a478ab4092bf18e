import { askingHelp } from '../../i18n/help/asking.ts'
import { programHelp } from '../../i18n/help/program.ts'
import { teamsHelp } from '../../i18n/help/teams.ts'
import { samples } from '../../i18n/help/usage.ts'
import { scopesCommands } from '../scopes/specs.ts'
import type { CommandSpec } from '../spec.ts'

export function teamsCommands(): CommandSpec[] {
  const help = teamsHelp()
  const { allowSecrets, maskSecrets } = programHelp()
  const sharing = {
    ...scopesCommands().find(({ usage }) => usage === 'setup-responder')?.options,
    '--share <dir>': { about: help.share, repeats: true },
    '--scope <scope>': help.scope,
    '--name <name>': help.name,
  } as const
  return [
    { usage: 'team', about: help.team, example: `team ask acme "${samples().question}"` },
    {
      usage: 'team create <team>',
      about: help.create,
      example: 'team create acme --share ./docs',
      options: { ...sharing, '--relays <list>': help.relays },
      load: async () => (await import('./join.ts')).create,
    },
    {
      usage: 'team join <link...>',
      about: help.join,
      example: 'team join agentbridge:naddr1… --share ./docs --name mobile',
      options: {
        ...sharing,
        '--as <team>': help.as,
        '--wait <seconds>': help.joinWait,
        '--use-relays': help.useRelays,
      },
      load: async () => (await import('./join.ts')).join,
    },
    { usage: 'team list', about: help.list, example: 'team list', load: async () => (await import('./team.ts')).list },
    {
      usage: 'team show <team>',
      about: help.show,
      example: 'team show acme',
      load: async () => (await import('./team.ts')).show,
    },
    {
      usage: 'team set <team>',
      about: help.set,
      example: 'team set acme --scope api --review',
      options: {
        '--scope <scope>': help.scope,
        '--no-scope': help.noScope,
        '--review': help.review,
        '--no-review': askingHelp().noReview,
      },
      load: async () => (await import('./team.ts')).set,
    },
    {
      usage: 'team remove <team> <name>',
      about: help.remove,
      example: 'team remove acme mobile',
      load: async () => (await import('./team.ts')).remove,
    },
    {
      usage: 'team leave <team>',
      about: help.leave,
      example: 'team leave acme',
      load: async () => (await import('./team.ts')).leave,
    },
    {
      usage: 'team ask <team> <question...>',
      about: help.ask,
      example: `team ask acme "${samples().question}"`,
      options: {
        '--wait <seconds>': askingHelp().askWait,
        '--no-wait': askingHelp().noWait,
        '--file <path>': { about: askingHelp().file, repeats: true },
        '--allow-secrets': allowSecrets,
        '--mask-secrets': maskSecrets,
      },
      load: async () => (await import('./ask.ts')).ask,
    },
  ]
}

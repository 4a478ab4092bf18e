import { askingHelp } from '../../i18n/help/asking.ts'
import { programHelp } from '../../i18n/help/program.ts'
import { samples } from '../../i18n/help/usage.ts'
import type { CommandSpec } from '../spec.ts'

export function askingCommands(): CommandSpec[] {
  const help = askingHelp()
  const { allowSecrets, maskSecrets } = programHelp()
  const whichRequest = { '--team <team>': help.ofTeam, '--no-team': help.noTeam }
  const secrets = { '--allow-secrets': allowSecrets, '--mask-secrets': maskSecrets }
  return [
    {
      usage: 'connect <link...>',
      about: help.connect,
      example: `connect agentbridge:nprofile1… --as backend --note "${samples().note}"`,
      options: {
        '--note <text>': help.note,
        '--as <name>': help.as,
        '--offer <scope>': help.offer,
        '--code <words>': help.code,
        '--mask-secrets': maskSecrets,
      },
      load: async () => (await import('./connect.ts')).connect,
    },
    {
      usage: 'requests',
      about: help.requests,
      example: 'requests',
      load: async () => (await import('./requests.ts')).requests,
    },
    {
      usage: 'approve <id...>',
      about: help.approve,
      example: 'approve 3fa91c02 --as mobile',
      options: {
        '--as <name>': help.as,
        '--scope <scope>': help.scope,
        '--review': help.review,
        '--no-review': help.noReview,
        '--ask-back': help.askBack,
        ...whichRequest,
      },
      load: async () => (await import('./requests.ts')).approve,
    },
    {
      usage: 'reject <id...>',
      about: help.reject,
      example: 'reject 3fa91c02',
      options: whichRequest,
      load: async () => (await import('./requests.ts')).reject,
    },
    {
      usage: 'revoke <name>',
      about: help.revoke,
      example: 'revoke mobile',
      load: async () => (await import('./revoke.ts')).revoke,
    },
    {
      usage: 'contacts',
      about: help.contacts,
      example: 'contacts --json',
      load: async () => (await import('./contacts.ts')).contacts,
    },
    { usage: 'contact', about: help.contact, example: 'contact set mobile --review' },
    {
      usage: 'contact set <name>',
      about: help.contactSet,
      example: 'contact set mobile --as ios --review',
      options: {
        '--as <name>': help.as,
        '--review': help.review,
        '--no-review': help.noReview,
        '--questions-open <count>': help.questionsOpen,
        '--questions-daily <count>': help.questionsDaily,
        '--tokens-daily <count>': help.tokensDaily,
      },
      load: async () => (await import('./contacts.ts')).set,
    },
    {
      usage: 'contact remove <name>',
      about: help.contactRemove,
      example: 'contact remove mobile',
      load: async () => (await import('./revoke.ts')).remove,
    },
    {
      usage: 'ask <name> <question...>',
      about: help.ask,
      example: `ask backend "${samples().question}"`,
      options: {
        '--wait <seconds>': help.askWait,
        '--no-wait': help.noWait,
        '--follow-up <ticket>': help.followUp,
        '--file <path>': { about: help.file, repeats: true },
        ...secrets,
      },
      load: async () => (await import('./ask.ts')).ask,
    },
    {
      usage: 'ticket <id>',
      about: help.ticket,
      example: 'ticket 7c1e --wait 60',
      options: { '--wait <seconds>': help.ticketWait, '--withdraw': help.withdraw, '--markdown': help.markdown },
      load: async () => (await import('./tickets.ts')).ticket,
    },
    {
      usage: 'tickets',
      about: help.tickets,
      example: 'tickets --open',
      options: {
        '--open': help.open,
        '--contact <name>': help.ofContact,
        '--search <words>': help.search,
        '--since <date>': help.since,
        '--n <count>': help.newest,
        '--passes': help.passes,
      },
      load: async () => (await import('./tickets.ts')).tickets,
    },
    {
      usage: 'answer <id> [text]',
      about: help.answer,
      example: `answer 7c1e "${samples().answer}"`,
      options: { '--decline': help.decline, '--confidence <level>': help.confidence, ...secrets },
      load: async () => (await import('./answer.ts')).answer,
    },
    {
      usage: 'usage',
      about: help.usage,
      example: 'usage --days 7',
      options: { '--days <count>': help.days },
      load: async () => (await import('./usage.ts')).usage,
    },
    {
      usage: 'about [text...]',
      about: help.about,
      example: `about "${samples().about}"`,
      options: secrets,
      load: async () => (await import('./contacts.ts')).about,
    },
  ]
}

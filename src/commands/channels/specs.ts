import { channelsHelp } from '../../i18n/help/channels.ts'
import { programHelp } from '../../i18n/help/program.ts'
import { samples } from '../../i18n/help/usage.ts'
import type { CommandSpec } from '../spec.ts'

export function channelsCommands(): CommandSpec[] {
  const help = channelsHelp()
  const from = { '--from <who>': help.from }
  const seating = { ...from, '--role <role>': help.role }
  const posting = {
    ...from,
    '--type <type>': help.type,
    '--thread <name>': help.thread,
    '--new-thread': help.newThread,
    '--to <role>': { about: help.to, repeats: true },
    '--reply-to <id>': help.replyTo,
    '--body <text>': help.body,
    '--body-file <path>': help.bodyFile,
    '--file <path>': { about: help.file, repeats: true },
    '--mask-secrets': programHelp().maskSecrets,
    '--allow-secrets': programHelp().allowSecrets,
  } as const
  return [
    {
      usage: 'post <channel> [text...]',
      about: help.post,
      example: `post checkout "${samples().post}" --type fix_ready --to mobile`,
      options: { ...posting, '--local': help.local },
      load: async () => (await import('./post.ts')).post,
    },
    {
      usage: 'send <peer> [text...]',
      about: help.send,
      example: `send laptop "${samples().send}"`,
      options: posting,
      load: async () => (await import('./post.ts')).send,
    },
    {
      usage: 'send-file <peer> <path>',
      about: help.sendFile,
      example: 'send-file laptop trace.log',
      options: posting,
      load: async () => (await import('./post.ts')).sendFile,
    },
    {
      usage: 'wait [channel]',
      about: help.wait,
      example: 'wait checkout --timeout 540',
      options: {
        ...from,
        '--timeout <seconds>': help.timeout,
        '--settle <seconds>': help.settle,
        '--max-body <characters>': help.maxBody,
      },
      load: async () => (await import('./wait.ts')).wait,
    },
    {
      usage: 'inbox',
      about: help.inbox,
      example: 'inbox',
      options: from,
      load: async () => (await import('./log.ts')).inbox,
    },
    {
      usage: 'log <channel>',
      about: help.log,
      example: 'log checkout --n 20',
      options: { '--since <seq>': help.since, '--n <count>': help.n },
      load: async () => (await import('./log.ts')).log,
    },
    { usage: 'listen', about: help.listen, example: 'listen', load: async () => (await import('./listen.ts')).listen },
    {
      usage: 'watch <channel> <command...>',
      about: help.watch,
      example: 'watch builds --from notifier -- node notify.js',
      options: {
        '--from <who>': { about: help.watcher, required: true },
        '--replay': help.replay,
        '--retry': help.retry,
      },
      load: async () => (await import('./watch.ts')).watch,
    },
    {
      usage: 'channels',
      about: help.channels,
      example: 'channels --json',
      load: async () => (await import('./list.ts')).channels,
    },
    { usage: 'channel', about: help.channel, example: 'channel invite checkout mobile' },
    {
      usage: 'channel invite <channel> <peer>',
      about: help.invite,
      example: 'channel invite checkout mobile --role backend',
      options: seating,
      load: async () => (await import('./members.ts')).invite,
    },
    {
      usage: 'channel accept <channel>',
      about: help.accept,
      example: 'channel accept checkout --role mobile',
      options: { ...seating, '--attend': help.attendToo },
      load: async () => (await import('./members.ts')).accept,
    },
    {
      usage: 'channel attend <channel>',
      about: help.attend,
      example: 'channel attend checkout',
      options: { '--off': help.off },
      load: async () => (await import('../peers/attend.ts')).attend,
    },
    {
      usage: 'channel decline <channel>',
      about: help.decline,
      example: 'channel decline checkout',
      load: async () => (await import('./members.ts')).decline,
    },
    {
      usage: 'channel role <channel> <role>',
      about: help.setRole,
      example: 'channel role checkout backend',
      options: from,
      load: async () => (await import('./members.ts')).role,
    },
    {
      usage: 'channel leave <channel>',
      about: help.leave,
      example: 'channel leave checkout',
      load: async () => (await import('./members.ts')).leave,
    },
    {
      usage: 'channel kick <channel> <peer>',
      about: help.kick,
      example: 'channel kick checkout mobile',
      load: async () => (await import('./members.ts')).kick,
    },
    {
      usage: 'channel close <channel>',
      about: help.close,
      example: 'channel close checkout',
      load: async () => (await import('./members.ts')).close,
    },
  ]
}

import { programHelp } from '../../i18n/help/program.ts'
import { togetherHelp } from '../../i18n/help/together.ts'
import { samples } from '../../i18n/help/usage.ts'
import type { CommandSpec } from '../spec.ts'

function caseCommands(): CommandSpec[] {
  const help = togetherHelp()
  const channel = { '--channel <channel>': { about: help.channel, required: true } } as const
  const editing = { ...channel, '--file <path>': help.file, '--from <who>': help.from }
  const sharing = {
    '--note <text>': help.note,
    '--ask <text>': help.ask,
    '--to <role>': help.to,
    '--allow-secrets': programHelp().allowSecrets,
    '--mask-secrets': programHelp().maskSecrets,
  }
  return [
    { usage: 'case', about: help.case, example: 'case new double-charge --channel checkout' },
    {
      usage: 'case new <name>',
      about: help.caseNew,
      example: 'case new endpoints --channel checkout --template sweep',
      options: { ...editing, '--template <name>': help.template, ...sharing },
      load: async () => (await import('./case.ts')).create,
    },
    {
      usage: 'case get <name>',
      about: help.caseGet,
      example: 'case get double-charge --channel checkout',
      options: { ...editing, '--version <number>': help.version },
      load: async () => (await import('./case.ts')).get,
    },
    {
      usage: 'case put <name>',
      about: help.casePut,
      example: `case put double-charge --channel checkout --note "${samples().edit}" --ask "${samples().ask}" --to backend`,
      options: { ...editing, ...sharing, '--force': help.force },
      load: async () => (await import('./case.ts')).put,
    },
    {
      usage: 'case list',
      about: help.caseList,
      example: 'case list --channel checkout',
      options: channel,
      load: async () => (await import('./case.ts')).list,
    },
    {
      usage: 'case log <name>',
      about: help.caseLog,
      example: 'case log double-charge --channel checkout',
      options: channel,
      load: async () => (await import('./case.ts')).log,
    },
  ]
}

function approvalCommands(): CommandSpec[] {
  const help = togetherHelp()
  const request = `approval request --title "${samples().approval}" --for 9c41e07a`
  return [
    { usage: 'approval', about: help.approval, example: request },
    {
      usage: 'approval request',
      about: help.approvalRequest,
      example: request,
      options: {
        '--title <text>': { about: help.title, required: true },
        '--details <text>': help.details,
        '--for <message>': help.for,
      },
      load: async () => (await import('./approval.ts')).request,
    },
    {
      usage: 'approval wait <id>',
      about: help.approvalWait,
      example: 'approval wait 5b2e --timeout 540',
      options: { '--timeout <seconds>': help.timeout },
      load: async () => (await import('./approval.ts')).wait,
    },
    {
      usage: 'approval resolve <id>',
      about: help.approvalResolve,
      example: 'approval resolve 5b2e --approve',
      options: { '--approve': help.approve, '--decline': help.decline },
      load: async () => (await import('./approval.ts')).resolve,
    },
    {
      usage: 'approval list',
      about: help.approvalList,
      example: 'approval list',
      load: async () => (await import('./approval.ts')).list,
    },
  ]
}

export function togetherCommands(): CommandSpec[] {
  const help = togetherHelp()
  return [
    ...caseCommands(),
    ...approvalCommands(),
    {
      usage: 'report <channel>',
      about: help.report,
      example: 'report checkout',
      options: { '--thread <thread>': help.thread, '--out <path>': help.out },
      load: async () => (await import('./report.ts')).report,
    },
  ]
}

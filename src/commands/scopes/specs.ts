import { scopesHelp } from '../../i18n/help/scopes.ts'
import type { CommandSpec } from '../spec.ts'

export function scopesCommands(): CommandSpec[] {
  const help = scopesHelp()
  const choosing = {
    '--exclude <glob>': { about: help.exclude, repeats: true },
    '--ref <ref>': help.ref,
    '--no-ref': help.noRef,
    '--history': help.history,
    '--history-since <date>': help.historySince,
    '--no-history': help.noHistory,
    '--yes': help.yes,
  } as const
  return [
    {
      usage: 'setup-responder',
      about: help.setupResponder,
      example: 'setup-responder --share ./docs --engine claude',
      options: {
        '--share <dir>': { about: help.share, repeats: true },
        '--engine <engine>': help.engine,
        '--model <model>': help.model,
        '--url <base>': help.url,
        '--key-env <VAR>': help.keyEnv,
        '--effort <level>': help.effort,
        '--profile <dir>': help.profile,
        ...choosing,
      },
      load: async () => (await import('./setup-responder.ts')).setupResponder,
    },
    { usage: 'scope', about: help.scope, example: 'scope add api ./api/docs --exclude drafts/' },
    {
      usage: 'scope list',
      about: help.list,
      example: 'scope list',
      load: async () => (await import('./scope.ts')).list,
    },
    {
      usage: 'scope add <scope> [dir...]',
      about: help.add,
      example: 'scope add api ./api/docs ./api/src --exclude drafts/',
      options: { ...choosing, '--personal-folder': help.personal, '--confirm <word>': help.confirm },
      load: async () => (await import('./scope.ts')).add,
    },
    {
      usage: 'scope drop <scope> <folder-or-exclusion>',
      about: help.drop,
      example: 'scope drop api ./api/src',
      options: { '--yes': help.dropYes },
      load: async () => (await import('./scope.ts')).drop,
    },
    {
      usage: 'scope remove <scope>',
      about: help.remove,
      example: 'scope remove api',
      load: async () => (await import('./scope.ts')).remove,
    },
    {
      usage: 'scope assign <name> <scope>',
      about: help.assign,
      example: 'scope assign mobile api',
      load: async () => (await import('./scope.ts')).assign,
    },
    {
      usage: 'fence [name]',
      about: help.fence,
      example: 'fence mobile --check config/database.yml',
      options: {
        '--check <path>': help.check,
        '--search <query>': help.search,
        '--regex': help.regex,
        '--read <path>': help.read,
      },
      load: async () => (await import('./fence.ts')).fence,
    },
  ]
}

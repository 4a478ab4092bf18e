// Choosing what to share, for guided setup and the dashboard alike.
import { readdirSync, statSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { typedPath } from '../../core/fence/audit.ts'
import { attempt } from '../../core/fence/gate/disk.ts'
import { personalFolder } from '../../core/fence/gate/vault.ts'
import type { Scope } from '../../core/fence/types.ts'
import { chooseFolders, choosePersonalFolder } from '../../core/scopes/scopes.ts'
import { fold } from '../../core/text.ts'
import { scopeWords, warningLines } from '../../i18n/scopes.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { warn } from '../ui/text.ts'

/** Extends a path as far as the folders that it could mean agree. */
export function completeFolder(typed: string, env: NodeJS.ProcessEnv): string {
  const path = typedPath(typed, env)
  const [parent, start] = /(?:^|[/\\]|^~)$/.test(typed) ? [path, ''] : [dirname(path), basename(path)]
  const names = (attempt(() => readdirSync(parent)) ?? []).filter(
    (name) =>
      (start ? fold(name).startsWith(fold(start)) : !name.startsWith('.')) &&
      attempt(() => statSync(join(parent, name)))?.isDirectory(),
  )
  const [first] = names
  if (!first) return typed
  let common = first
  while (!names.every((name) => name.startsWith(common))) common = common.slice(0, -1)
  if (names.length === 1) return join(parent, first) + sep
  return common.length > start.length ? join(parent, common) : typed
}

/** A folder that is dragged onto a terminal arrives escaped for a shell. */
function unescaped(typed: string): string {
  return sep === '/' && !attempt(() => statSync(typed)) ? typed.replace(/\\(\W)/g, '$1') : typed
}

export function askFolder({ home, dialogs }: Context, name: string): Promise<Scope> {
  const words = sharingWords()
  const complete = (typed: string): string => completeFolder(typed, home.env)
  return dialogs.type({ title: words.whichFolder, body: [words.folderHow], complete }, async (typed) => {
    const { scope, audits } = await chooseFolders(home, { name, folders: [unescaped(typed)] })
    if (audits.length > 0)
      await dialogs.confirm({ title: words.anyway, body: audits.flatMap(warningLines) }, words.share)
    return scope
  })
}

export function askPersonalFolder({ home, dialogs }: Context, name: string): Promise<Scope> {
  const [first = '', ...rest] = scopeWords().personalNotice(personalFolder(home.env))
  const body = [warn(first), ...rest, '', scopeWords().typeConfirm]
  return dialogs.type({ title: sharingWords().personalTitle, body, size: 'full' }, (typed) =>
    choosePersonalFolder(home, { name }, typed),
  )
}

/** Gives a scope that is not saved yet. */
export async function askWhatToShare(context: Context, name: string, body?: Body): Promise<Scope> {
  const words = sharingWords()
  const ask = await context.dialogs.choose({ title: words.what, body }, [
    { value: askFolder, label: words.oneFolder },
    { value: askPersonalFolder, label: words.personal },
  ])
  return ask(context, name)
}

import { findContact } from '../../core/contacts/contacts.ts'
import { hasCode } from '../../core/errors.ts'
import { checkPath, type Survey, survey, type Verdict } from '../../core/fence/browse.ts'
import type { Scope } from '../../core/fence/types.ts'
import { DEFAULT_SCOPE, readScope, scopeOf, surroundings } from '../../core/scopes/scopes.ts'
import type { Reader } from '../../core/store/store.ts'
import { oneLine } from '../../core/text.ts'
import { unreadableWords } from '../../i18n/errors/fence.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'
import { table } from '../table.ts'
import { lockdownLines, previewLockdown } from './lockdown.ts'

const SHOWN = 20

interface Subject {
  readonly contact?: string
  readonly scope?: Scope
  /** Why nothing can be read, should there be no scope. */
  readonly otherwise: string
}

/** A name is a contact's, or failing that a scope's. */
async function subjectOf(db: Reader, name?: string): Promise<Subject> {
  const words = scopeWords()
  if (name === undefined)
    return { scope: await readScope(db, DEFAULT_SCOPE), otherwise: words.scopeMissing(DEFAULT_SCOPE) }
  try {
    const { pubkey, name: contact, asksMe, scope } = await findContact(db, name)
    const otherwise = asksMe === 'approved' ? words.scopeMissing(scope ?? DEFAULT_SCOPE) : words.mayNotAsk(contact)
    return { contact, scope: await scopeOf(db, pubkey), otherwise }
  } catch (error) {
    const scope = hasCode(error, 'unknown_contact', 'ambiguous_contact') && (await readScope(db, name))
    if (!scope) throw error
    return { scope, otherwise: '' }
  }
}

function verdictLine({ path, reason, masked }: Verdict): string {
  const words = scopeWords()
  if (reason)
    return words.notReadable(path, { ...words.withheld, ...unreadableWords(), missing: words.missing }[reason])
  return `${words.readable(path)} ${masked.length > 0 ? words.maskedLines(masked) : ''}`
}

function surveyLines(
  scope: Scope,
  contact: string | undefined,
  { files, withheld, missing, truncated }: Survey,
  verdicts: readonly Verdict[],
): string[] {
  const words = scopeWords()
  const indent = (lines: string[]): string[] => lines.filter(Boolean).map((line) => `  ${line}`)
  const rest = (all: readonly unknown[]): string => (all.length > SHOWN ? words.restInJson(all.length - SHOWN) : '')
  const rows = withheld
    .slice(0, SHOWN)
    .map(({ path, kind, reason }) => [kind === 'folder' ? `${path}/` : path, words.withheld[reason]])
  return [
    words.fenceOf(scope.name, contact),
    ...indent(scope.folders.map((folder) => oneLine(missing.includes(folder) ? `${folder} (${words.gone})` : folder))),
    '',
    words.open(files.length, truncated),
    ...indent([...verdicts.map((each) => oneLine(each.readable ? each.path : verdictLine(each))), rest(files)]),
    '',
    words.withheldTitle(withheld.length),
    ...indent([...table(rows).split('\n'), rest(withheld)]),
  ]
}

export async function fence(cli: Cli, { check }: { check?: string }, name?: string): Promise<number> {
  const home = await cli.home()
  const around = await surroundings(home)
  const { contact, scope, otherwise } = await subjectOf(home.store, name)
  if (check !== undefined) {
    const verdict = await checkPath(scope, around, check)
    cli.print(verdict, scope ? oneLine(verdictLine(verdict)) : otherwise)
    return verdict.readable ? EXIT.done : EXIT.failed
  }
  const found = await survey(scope, around)
  const verdicts: Verdict[] = []
  for (const path of found.files.slice(0, SHOWN)) verdicts.push(await checkPath(scope, around, path))
  const { engine, lockdown } = await previewLockdown(home)
  const lines = scope
    ? [...surveyLines(scope, contact, found, verdicts), '', ...lockdownLines(engine, lockdown)]
    : [otherwise]
  cli.print({ contact: contact ?? null, scope: scope ?? null, ...found, engine, lockdown }, lines.join('\n'))
  return EXIT.done
}

import type { Home } from '../../core/api/home.ts'
import { previewLockdown } from '../../core/api/responder.ts'
import {
  checkScopePath,
  findScopeHolder,
  overviewOfScope,
  type PathVerdict,
  plainScope,
  readWholeFile,
  type Scope,
  type ScopeOverview,
  searchScope,
} from '../../core/api/scopes.ts'
import { oneLine } from '../../core/text.ts'
import { unreadableWords } from '../../i18n/documents.ts'
import { describeProblem, describeWithheld, ruleLines, unreadableLines } from '../../i18n/scope-overview.ts'
import { pinLines, scopeWords } from '../../i18n/scopes.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'
import { table } from '../table.ts'
import { lockdownLines } from './lockdown.ts'

interface FenceOptions {
  readonly check?: string
  readonly search?: string
  readonly regex?: boolean
  readonly read?: string
}

const SHOWN = 20

function verdictLine({ path, reason, rule, masked }: PathVerdict): string {
  const words = scopeWords()
  if (!reason) return `${words.readable(path)} ${masked.length > 0 ? words.maskedLines(masked) : ''}`
  const reasons = { ...words.withheld, ...unreadableWords(), missing: words.missing }
  const isByRule = rule && (reason === 'excluded' || reason === 'gitignore' || reason === 'agentbridgeignore')
  return words.notReadable(path, isByRule ? describeWithheld(reason, rule) : reasons[reason])
}

function overviewText(scope: Scope, contact: string | undefined, overview: ScopeOverview): string[] {
  const words = scopeWords()
  const { files, withheld, missing, truncated, unreadable, untried } = overview
  const indent = (lines: string[]): string[] => lines.filter(Boolean).map((line) => `  ${line}`)
  const rest = (all: readonly unknown[]): string => (all.length > SHOWN ? words.restInJson(all.length - SHOWN) : '')
  const shown = files.slice(0, SHOWN)
  const withProblem = (path: string): string => {
    const problem = unreadable.find((file) => file.path === path)?.problem
    return oneLine(problem ? `${path} (${describeProblem(problem)})` : path)
  }
  const rows = withheld
    .slice(0, SHOWN)
    .map(({ path, kind, reason, rule }) => [kind === 'folder' ? `${path}/` : path, describeWithheld(reason, rule)])
  return [
    words.fenceOf(scope.name, contact),
    ...indent(scope.folders.map((folder) => oneLine(missing.includes(folder) ? `${folder} (${words.gone})` : folder))),
    ...pinLines(scope),
    ...ruleLines(overview.rules),
    '',
    words.open(files.length, truncated),
    ...indent([...shown.map(withProblem), rest(files)]),
    ...unreadableLines({ unreadable: unreadable.filter(({ path }) => !shown.includes(path)), untried }),
    '',
    words.withheldTitle(withheld.length),
    ...indent([...table(rows).split('\n'), rest(withheld)]),
  ]
}

async function search(cli: Cli, home: Home, scope: Scope | undefined, query: string, regex?: boolean): Promise<void> {
  const words = scopeWords()
  const { hits, truncated } = await searchScope(home, scope, { query, regex })
  const passages = hits.map(({ path, from, to, text }) => ({ path, from, to, text }))
  cli.print(
    passages,
    passages.map(({ path, from, to, text }) => `${oneLine(path)}:${from}-${to}\n${text}`).join('\n\n'),
  )
  if (hits.length === 0) cli.say(words.noHits)
  else if (truncated) cli.say(words.moreHits)
}

export async function fence(cli: Cli, options: FenceOptions, name?: string): Promise<number> {
  const home = await cli.home()
  const words = scopeWords()
  const { contact, scopeName, scope } = await findScopeHolder(home, name)
  const whyNothing = scopeName === null ? words.mayNotAsk(contact ?? '') : words.scopeMissing(scopeName)
  if (options.check !== undefined) {
    const verdict = await checkScopePath(home, scope, options.check)
    cli.print(verdict, scope ? oneLine(verdictLine(verdict)) : whyNothing)
    return verdict.readable ? EXIT.done : EXIT.failed
  }
  if (!scope && (options.search ?? options.read) !== undefined) cli.say(whyNothing)
  if (options.search !== undefined) {
    await search(cli, home, scope, options.search, options.regex)
  } else if (options.read !== undefined) {
    const file = await readWholeFile(home, scope, options.read)
    cli.print(file, file.text)
  } else {
    const overview = await overviewOfScope(home, scope)
    const { engine, lockdown } = await previewLockdown(home)
    const lines = scope
      ? [...overviewText(scope, contact, overview), '', ...lockdownLines(engine, lockdown)]
      : [whyNothing]
    const facts = { contact: contact ?? null, scope: scope ? plainScope(scope) : null, ...overview, engine, lockdown }
    cli.print(facts, lines.join('\n'))
  }
  return EXIT.done
}

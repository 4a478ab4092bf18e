// What the owner is told about a scope: what each rule closes, and what cannot be read.
import type { AlsoClosed, RuleOrigin, RuleTally, ScopeOverview, UnreadableFile, Withheld } from '../core/api/scopes.ts'
import { oneLine } from '../core/text.ts'
import { catalogue, plural } from './catalogue.ts'
import { describeUnreadable } from './documents.ts'
import { scopeWords } from './scopes.ts'

const EXAMPLES = 5
const MAX_ITEMS = 20

const overviewWords = catalogue(
  {
    line: (text: string, file: string, line?: number) => `${text} (${file}, line ${line})`,
    unreadableRules: (file: string) => `${file}, which cannot be read`,
    rules: 'It excludes:',
    closes: (files: number, partial: boolean) => `${partial ? 'at least ' : ''}${plural(files, 'file', 'files')}`,
    idle: 'closes nothing',
    alsoClosed: 'Also closed:',
    unreadable: 'Open, but these cannot be read:',
    strayBytes: 'some of its lines are withheld, for bytes that are not UTF-8 text. Save it as UTF-8.',
    untried: (count: number) => `There was no time to try ${plural(count, 'more file', 'more files')}.`,
  },
  {
    line: (text, file, line) => `${text} (${file}, línea ${line})`,
    unreadableRules: (file) => `${file}, que no se puede leer`,
    rules: 'Excluye:',
    closes: (files, partial) => `${partial ? 'al menos ' : ''}${plural(files, 'archivo', 'archivos')}`,
    idle: 'no cierra nada',
    alsoClosed: 'También queda cerrado:',
    unreadable: 'Abiertos, pero no se pueden leer:',
    strayBytes: 'se retienen algunas de sus líneas, por bytes que no son texto UTF-8. Guárdalo como UTF-8.',
    untried: (count) => `No ha dado tiempo a probar ${plural(count, 'archivo más', 'archivos más')}.`,
  },
)

export function describeRule({ text, file, line }: RuleOrigin): string {
  if (!file) return text
  return text ? overviewWords().line(text, file, line) : overviewWords().unreadableRules(file)
}

/** Why a place is withheld, with the rule if there is one. */
export function describeWithheld(reason: Withheld, rule?: RuleOrigin): string {
  return scopeWords().withheld[reason] + (rule ? `: ${describeRule(rule)}` : '')
}

function someOf(paths: readonly string[]): string {
  const more = paths.length > EXAMPLES ? ` ${scopeWords().andMore(paths.length - EXAMPLES)}` : ''
  return paths.slice(0, EXAMPLES).join(', ') + more
}

function section(heading: string, items: readonly string[]): string[] {
  const shown = items.slice(0, MAX_ITEMS)
  if (items.length > MAX_ITEMS) shown.push(scopeWords().andMore(items.length - MAX_ITEMS))
  return items.length > 0 ? [heading, ...shown.map((item) => oneLine(`- ${item}`))] : []
}

function describeTally({ rule, files, idle, partial }: RuleTally): string {
  return `${describeRule(rule)}: ${idle ? overviewWords().idle : overviewWords().closes(files, partial)}`
}

export function ruleLines(rules: readonly RuleTally[]): string[] {
  return section(overviewWords().rules, rules.map(describeTally))
}

function alsoClosedLines(groups: readonly AlsoClosed[]): string[] {
  const items = groups.map(({ reason, rule, paths }) => `${someOf(paths)}: ${describeWithheld(reason, rule)}`)
  return section(overviewWords().alsoClosed, items)
}

export function describeProblem(problem: UnreadableFile['problem']): string {
  if (problem === 'stray_bytes') return overviewWords().strayBytes
  return problem === 'no_access' ? scopeWords().withheld.no_access : describeUnreadable(problem)
}

export function unreadableLines({ unreadable, untried }: Pick<ScopeOverview, 'unreadable' | 'untried'>): string[] {
  const items = [...new Set(unreadable.map(({ problem }) => problem))].map((problem) => {
    const paths = unreadable.filter((file) => file.problem === problem).map(({ path }) => path)
    return `${someOf(paths)}: ${describeProblem(problem)}`
  })
  return [...section(overviewWords().unreadable, items), ...(untried > 0 ? [overviewWords().untried(untried)] : [])]
}

/** What follows any change to a scope. */
export function overviewLines(overview: ScopeOverview): string[] {
  return [
    scopeWords().open(overview.files.length, overview.truncated),
    ...ruleLines(overview.rules),
    ...alsoClosedLines(overview.alsoClosed),
    ...unreadableLines(overview),
  ]
}

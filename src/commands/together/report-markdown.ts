// Others' text appears only as code, where Markdown makes no link, image, heading or HTML of it.
import type { ChannelReport, Scenario } from '../../core/api/report.ts'
import { clip, oneLine } from '../../core/text.ts'
import { reportWords } from '../../i18n/report.ts'
import { codeBlock, codeSpan } from '../markdown.ts'

/** Viewers disagree on an escaped bar in a table's code span, and a cell that ends early would free the rest. */
function span(text: string, length = 400): string {
  return codeSpan(clip(oneLine(text), length).replaceAll('|', '¦'))
}

type Cells = readonly (string | number)[]

const row = (cells: Cells): string => `| ${cells.join(' | ')} |\n`
const header = (columns: Cells): string => `\n${row(columns)}${row(columns.map(() => '---'))}`
const paragraph = (text: string): string => `\n${text}\n`

type Pages<Item> = Iterable<readonly Item[]> | AsyncIterable<readonly Item[]>

/** A section with no columns is not a table. */
async function* section<Item>(
  [title, ...columns]: readonly string[],
  pages: Pages<Item>,
  show: (item: Item) => string,
): AsyncGenerator<string> {
  yield paragraph(`## ${title}`)
  let empty = true
  for await (const page of pages) {
    const text = page.map(show).join('')
    if (!text) continue
    yield empty && columns.length > 0 ? header(columns) + text : text
    empty = false
  }
  if (empty) yield paragraph(reportWords().none)
}

function* inPages<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += 500) yield items.slice(start, start + 500)
}

/** One row for each tester. */
function scenarioRows({ id, text, outcomes }: Scenario): string {
  const words = reportWords()
  if (outcomes.length === 0) return row([id, span(text), words.outcomes.none, ''])
  const rows = outcomes.map(({ from, role, outcome, text: said }) => {
    const tester = role && role !== from ? `${from} (${role})` : from
    return row([id, span(text), words.outcomes[outcome], span(`${tester}: ${said}`)])
  })
  return rows.join('')
}

/** In pieces, so that a long channel is never in memory whole. */
export async function* reportMarkdown(report: ChannelReport): AsyncGenerator<string> {
  const { channel, thread, scenarios, bugs, cleanup } = report
  const words = reportWords()
  const passed = scenarios.filter(({ outcome }) => outcome === 'pass').length
  const open = bugs.filter(({ state }) => state !== 'verified').length
  yield `# ${words.title}: ${span(channel)}${thread ? `, ${words.thread} ${span(thread)}` : ''}\n`
  yield paragraph(words.summary(passed, scenarios.length, open, bugs.length)) + paragraph(words.notice)

  yield* section(words.scenarios, inPages(scenarios), scenarioRows)
  yield* section(words.bugs, inPages(bugs), ({ id, title, from, fix, state }) =>
    row([id, span(title), span(from), span(fix), words.states[state]]),
  )
  yield* section(words.cleanup, inPages(cleanup), ({ from, text }) => row([span(from), span(text, 4000)]))
  yield* section([words.finals], report.finalReports(), ({ from, body }) =>
    [`### ${span(from)}`, codeBlock(body)].map(paragraph).join(''),
  )
  yield* section(words.cases.slice(0, 1), report.cases(), ({ name, text, conflicts, versions }) => {
    const rows = versions.map(({ id, from, note, ask }) => row([id, span(from), span(note), span(ask)]))
    const warning = conflicts > 0 ? paragraph(words.conflicts(conflicts)) : ''
    return [
      paragraph(`### ${span(name)}`),
      warning,
      header(words.cases.slice(1)),
      ...rows,
      paragraph(codeBlock(text)),
    ].join('')
  })
  yield* section(words.files, report.withFiles(), ({ seq, from, files }) =>
    files
      .map(({ name, size, path }) => row([seq, span(from), span(name), size, path ? span(path) : words.missing]))
      .join(''),
  )
  yield* section(words.timeline, report.timeline(), ({ seq, ts, from, type, body }) =>
    row([seq, ts.slice(0, 19).replace('T', ' '), span(from), span(type), span(body, 160)]),
  )
}

// Draws the whole dashboard from the view.

import { oneLine } from '../../core/text.ts'
import { dashboardWords } from '../../i18n/screens/dashboard.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import type { Prompt } from '../dialogs/prompt.ts'
import { helpLines } from '../panes/lines.ts'
import type { Stage, TerminalSize } from '../stage.ts'
import { beside, type Drawn, drawBar, drawFrame, drawRow, drawRows, inside } from '../ui/draw.tsx'
import { Pager, scrollMarks } from '../ui/pager.ts'
import { paragraphs } from '../ui/paragraphs.ts'
import { type Area, accent, bold, type Cell, dim, type Row, warn } from '../ui/text.ts'
import { rowEnd } from '../ui/wrap.ts'
import { advice, gettingStarted, header, hints } from './bars.ts'
import {
  type Band,
  type Layout,
  type LayoutNeeds,
  layOut,
  PANE_NAMES,
  type PaneName,
  WIDE,
  wholeBody,
} from './layout.ts'
import type { View } from './view.ts'

interface Scene {
  readonly view: View
  /** For a screen reader. */
  readonly plain: boolean
  /** A dialog has the keys. */
  readonly muted: boolean
}

function titleOf({ lists, snapshot }: View, name: PaneName, named = true): string {
  const { pane } = lists[name]
  const waiting = pane.waiting?.(snapshot)
  return `${PANE_NAMES.indexOf(name) + 1}${named ? ` ${pane.title()}` : ''}${waiting ? ` (${waiting})` : ''}`
}

function tabs(view: View): Row {
  return PANE_NAMES.map((name) => {
    if (name === view.focus) return bold(`[${titleOf(view, name)}]  `)
    return (view.lists[name].pane.waiting?.(view.snapshot) ? warn : dim)(`${titleOf(view, name, false)}  `)
  })
}

function drawPane({ view, plain, muted }: Scene, name: PaneName, area: Area): Drawn {
  const list = view.lists[name]
  const room = inside(area)
  const { rows, cursor, footer } = list.view(room, list.filter ? dashboardWords().noMatch : list.pane.empty())
  const current = name === view.focus
  const focused = current && !view.reading && !muted
  // The cursor takes the place of the padding.
  const lines = rows.slice(0, room.height).map((row, index) => {
    const marker = current && index === cursor ? accent('▸') : { text: ' ' }
    return drawRow([marker, ...row], room.width + 2, focused && index === cursor)
  })
  const title = `${titleOf(view, name)}${list.filter && ` /${list.filter}`}`
  return drawFrame({ ...area, title, footer, focused, plain, flush: true }, lines)
}

function drawBand(scene: Scene, { names, height }: Band, width: number): Drawn {
  const edge = (index: number): number => Math.round((width * index) / names.length)
  return names
    .map((name, index) => drawPane(scene, name, { width: edge(index + 1) - edge(index), height }))
    .reduce(beside)
}

function drawDetail({ view, plain }: Scene, area: Area): Drawn {
  const { detail, lists, focus, reading, zoomed } = view
  const room = inside(area)
  const pager = lists[focus].selected ? detail.pager : new Pager(paragraphs(gettingStarted(view)))
  const shown = pager.show(room)
  detail.page = room.height
  const scrolls = (shown.above || shown.below) && !detail.item?.conversation
  const footer = [pager.tally, scrolls && `${Math.round(shown.progress * 100)}%`, scrollMarks(shown)]
  const sought = detail.filter || detail.words
  const title = `${detail.item?.title ?? dashboardWords().detail}${sought && ` /${sought}`}`
  const look = { title, footer: footer.filter(Boolean).join('  '), focused: reading || zoomed, open: zoomed, plain }
  return drawFrame({ ...area, ...look }, drawRows(shown.rows, room.width))
}

function drawKeys({ view }: Scene, area: Area): Drawn {
  const room = inside(area)
  const { rows } = new Pager(paragraphs(helpLines(view.focus))).show(room)
  return drawFrame({ ...area, title: `? ${keyWords().title}` }, drawRows(rows, room.width))
}

function drawBody(scene: Scene, layout: Layout, drawMain: (area: Area) => Drawn, whole: number): Drawn {
  const { folded, bands, width, spare, detail } = layout
  const panes = [
    ...(folded ? [drawBar(width, tabs(scene.view))] : []),
    ...bands.flatMap((band) => drawBand(scene, band, width)),
    ...(spare ? drawKeys(scene, { width, height: spare }) : []),
  ]
  const main = detail ? drawMain(detail) : []
  return width < whole ? beside(panes, main) : [...panes, ...main]
}

function rowsWanted({ lists, focus }: View, width: number): LayoutNeeds['rows'] {
  const wanted = PANE_NAMES.map((name) => {
    const { items } = lists[name]
    const whenEmpty = name === focus ? 2 : 1
    const secondRows = width >= WIDE ? items.filter(({ more }) => more).length : 0
    return [name, items.length + secondRows || whenEmpty]
  })
  return Object.fromEntries(wanted)
}

/** A second row is better than a sentence that is cut short, where there is room for one. */
function drawStatus(status: Cell | undefined, { columns, rows }: TerminalSize): Drawn {
  const text = oneLine(status?.text ?? '')
  const end = rows < 20 ? text.length : rowEnd(text, 0, columns - 2)
  const parts = end < text.length ? [text.slice(0, end).trimEnd(), text.slice(end)] : [text]
  return parts.map((part) => drawBar(columns, [{ ...status, text: part }]))
}

/** What stands between the body and the hint bar. */
function drawFoot(view: View, size: TerminalSize, prompt?: Prompt): Drawn {
  if (prompt?.page.size === 'inline')
    return prompt.drawInline({ width: size.columns, height: Math.ceil(size.rows / 3) })
  // Beside a dialog the panes keep their height. Any other dialog has a use for the row.
  if (prompt) return size.columns >= WIDE && !prompt.page.size ? drawStatus(undefined, size) : []
  if (view.zoomed) return view.notice ? drawStatus(view.notice, size) : []
  return drawStatus(view.notice ?? advice(view), size)
}

export function drawDashboard(view: View, { size, screenReader, dialogs: { prompt } }: Stage): Drawn {
  const { columns: width, rows } = size.value
  const dialog = prompt?.page.size === 'inline' ? undefined : prompt
  const { left, right } = header(view, width)
  const top = view.zoomed && !dialog ? [] : [drawBar(width, left, right)]
  const foot = drawFoot(view, size.value, prompt)

  const body = { width, height: Math.max(3, rows - top.length - foot.length - 1) }
  const needs = {
    focus: view.focus,
    detailFirst: view.reading || Boolean(dialog),
    screenReader,
    rows: rowsWanted(view, width),
  }
  const layout = view.zoomed || dialog?.page.size ? wholeBody(body) : layOut(body, needs)
  const scene = { view, plain: screenReader, muted: Boolean(dialog) }
  const drawMain = (area: Area): Drawn => dialog?.draw(area, screenReader) ?? drawDetail(scene, area)
  const panes = drawBody(scene, layout, drawMain, width)
  return [...top, ...panes, ...foot, prompt?.drawHints(width) ?? drawBar(width, hints(view, width))]
}

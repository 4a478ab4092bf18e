// Where each pane goes. A pane gets the rows that it can fill, and the focused one is served first.
import type { Area } from '../ui/text.ts'

export const PANE_NAMES = ['contacts', 'requests', 'tickets', 'responder', 'channels'] as const
export type PaneName = (typeof PANE_NAMES)[number]

/** Panes side by side, in one row of the screen. */
export interface Band {
  readonly names: readonly PaneName[]
  readonly height: number
}

export interface Layout {
  /** One pane at a time, under a row of their names. */
  readonly folded?: boolean
  readonly bands: readonly Band[]
  /** Of the bands. Where it is less than the screen's, the detail stands beside them, and otherwise below. */
  readonly width: number
  /** Rows that no pane can fill, which list the keys. */
  readonly spare?: number
  readonly detail?: Area
}

export interface LayoutNeeds {
  readonly focus: PaneName
  /** The detail is being read, or a dialog has its place. */
  readonly detailFirst: boolean
  readonly screenReader: boolean
  /** How many rows each pane could fill. */
  readonly rows: Record<PaneName, number>
}

const STACK = PANE_NAMES.map((name) => [name])
const GRID: readonly PaneName[][] = [['contacts', 'requests'], ['responder', 'channels'], ['tickets']]
/** From this many columns the detail stands beside the panes. */
export const WIDE = 120
/** A frame, with one row inside. */
const SMALLEST = 3
/** A lower detail takes the whole body while it is being read. */
const ROOMY = 20

export const wholeBody = (body: Area): Layout => ({ bands: [], width: body.width, detail: body })

export function layOut(body: Area, needs: LayoutNeeds): Layout {
  if (body.width < 72 || body.height < 14 || needs.screenReader) return folded(body, needs)
  return body.width >= WIDE && body.height >= STACK.length * SMALLEST ? sideBySide(body, needs) : grid(body, needs)
}

const heightOf = (bands: readonly Band[]): number => bands.reduce((sum, { height }) => sum + height, 0)

function sideBySide(body: Area, needs: LayoutNeeds): Layout {
  const width = Math.min(96, Math.round(body.width * 0.46))
  const bands = share(STACK, body.height, needs)
  const spare = body.height - heightOf(bands)
  const detail = { width: body.width - width, height: body.height }
  if (spare >= 8) return { bands, width, spare, detail }
  const grown = bands.map((band) =>
    band.names.includes(needs.focus) ? { ...band, height: band.height + spare } : band,
  )
  return { bands: grown, width, detail }
}

function grid(body: Area, needs: LayoutNeeds): Layout {
  // On a low screen only the focused pane grows, and the detail gets the rest.
  const lean = { ...Object.fromEntries(PANE_NAMES.map((name) => [name, 1])), [needs.focus]: needs.rows[needs.focus] }
  const rows = body.height < 30 ? { ...needs.rows, ...lean } : needs.rows
  const bands = share(GRID, Math.round(body.height * 0.55), { ...needs, rows })
  const height = body.height - heightOf(bands)
  if (needs.detailFirst && height < ROOMY) return wholeBody(body)
  return { bands, width: body.width, detail: { width: body.width, height } }
}

function folded(body: Area, { focus, detailFirst, rows }: LayoutNeeds): Layout {
  const { width } = body
  const height = Math.max(SMALLEST, body.height - 1)
  if (detailFirst) return { folded: true, bands: [], width, detail: { width, height } }
  const list = height < 16 ? height : Math.min(Math.max(3, rows[focus]) + 2, Math.floor(height / 2))
  const detail = list < height ? { width, height: height - list } : undefined
  return { folded: true, bands: [{ names: [focus], height: list }], width, detail }
}

/** Each spare row goes to the lowest band that can fill it, and the focused one counts as a quarter of its height. */
function share(groups: readonly (readonly PaneName[])[], total: number, { focus, rows }: LayoutNeeds): Band[] {
  const bands = groups.map((names) => ({ names, height: SMALLEST }))
  const canGrow = ({ names, height }: Band): boolean => names.some((name) => rows[name] > height - 2)
  const rank = ({ names, height }: Band): number => (height - 2) / (names.includes(focus) ? 4 : 1)
  for (let spare = total - heightOf(bands); spare > 0; spare--) {
    const [lowest] = bands.filter(canGrow).sort((one, other) => rank(one) - rank(other))
    if (lowest) lowest.height++
  }
  return bands
}

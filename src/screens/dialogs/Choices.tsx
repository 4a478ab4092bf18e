import { Text } from 'ink'
import SelectInput, { type IndicatorProps, type ItemProps } from 'ink-select-input'
import type { ReactNode } from 'react'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { draw } from '../ui/draw.tsx'
import type { Hint } from '../ui/hints.ts'
import { movement } from '../ui/keys.ts'
import { Line } from '../ui/Line.tsx'
import { cutRow, padTo, type Row, widthOf } from '../ui/text.ts'
import type { Control, ControlReply } from './control.ts'

export interface ListChoice<Value> {
  readonly value: Value
  readonly label: string | Row
  /** A key that picks it from anywhere in the list. */
  readonly shortcut?: Hint
}

function Indicator({ isSelected }: IndicatorProps): ReactNode {
  return <Text color="cyan">{isSelected ? '▸ ' : '  '}</Text>
}

interface ChoicesProps {
  readonly rows: readonly Row[]
  readonly selected: number
  readonly width: number
}

/** ink-select-input hands each item's own fields to this. */
function Item({ isSelected, row = [], width = 0 }: ItemProps & { row?: Row; width?: number }): ReactNode {
  return <Line row={cutRow(row, width)} bar={isSelected ? width : 0} />
}

export function Choices({ rows, selected, width }: ChoicesProps): ReactNode {
  const items = rows.map((row, index) => ({ label: '', value: index, row, width: width - 2 }))
  return <SelectInput items={items} initialIndex={selected} indicatorComponent={Indicator} itemComponent={Item} />
}

/** A longer name would push the others' remarks far from theirs. */
const LONGEST_ALIGNED = 44

/** Lines up the remarks that follow the names. */
function aligned(labels: readonly Row[]): Row[] {
  const widths = labels.map(([name, remark]) => (name && remark ? widthOf(name.text) : 0))
  const widest = widths.reduce((most, width) => (width <= LONGEST_ALIGNED ? Math.max(most, width) : most), 0)
  return labels.map(([name, ...remarks]) => (name ? [{ ...name, text: padTo(name.text, widest) }, ...remarks] : []))
}

export function choices<Value>(
  options: readonly ListChoice<Value>[],
  initial: number,
  reply: ControlReply<Value>,
): Control {
  const labels = aligned(options.map(({ label }) => (typeof label === 'string' ? [{ text: label }] : label)))
  let [selected, top, inView] = [initial, 0, options.length]
  const pick = (option?: ListChoice<Value>): boolean => {
    if (option) reply(option.value)
    return Boolean(option)
  }
  return {
    wants: () => options.length,
    draw({ width, height }) {
      inView = height
      top = Math.max(0, Math.min(Math.max(top, selected - height + 1), selected, options.length - height))
      const lines = draw(
        <Choices rows={labels.slice(top, top + height)} selected={selected - top} width={width} />,
        width,
      )
      return { lines, footer: options.length > height ? `${selected + 1}/${options.length}` : '' }
    },
    hints: () => [
      { key: 'enter', label: dialogWords().choose },
      ...options.flatMap(({ shortcut }) => shortcut ?? []),
      { key: '↑↓', label: dialogWords().move },
    ],
    press(key) {
      if (key === 'enter') return pick(options[selected])
      if (/^[1-9]$/.test(key)) return pick(options[top + Number(key) - 1])
      // While all the choices are in view, the page keys scroll the text above them.
      const step = key.startsWith('page') && inView >= options.length ? undefined : movement(key, inView)
      if (!step) return pick(options.find(({ shortcut }) => shortcut?.key === key))
      const goesAround = Math.abs(step) === 1
      selected = goesAround
        ? (selected + step + options.length) % options.length
        : Math.max(0, Math.min(selected + step, options.length - 1))
      return true
    },
  }
}

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DetailPane } from '../../src/screens/dashboard/detail.ts'
import { List } from '../../src/screens/dashboard/list.ts'
import { FIRST, type Item, LAST, type Pane } from '../../src/screens/panes/pane.ts'
import { textOf } from '../../src/screens/ui/text.ts'

const [COUNT, REACH] = [200, 24]
const AREA = { width: 40, height: 19 }
const ALL = Array.from({ length: COUNT }, (_, index) => index + 1)
const STEPS = fc.array(fc.constantFrom(1, 1, -1, 3, -3, AREA.height, -AREA.height, Infinity, -Infinity), {
  minLength: 20,
})

const within = (value: number, last: number) => Math.max(0, Math.min(value, last))
/** Only what lies around one of them, as the store gives it. */
const near = (middle: number) => ALL.filter((each) => each >= middle - REACH && each < middle + REACH)

test('a list that is read only now and then moves as if all of it were held', async () => {
  const pane = {
    follows: true,
    items: ({ around }) =>
      near({ [FIRST]: 1, [LAST]: COUNT + 1 }[around] ?? Number(around)).map((each) => ({
        key: `${each}`,
        row: [{ text: `${each}` }],
      })),
  } as Pane
  const moves = fc.asyncProperty(STEPS, async (steps) => {
    const list = new List(pane)
    const load = () => list.load({ reach: REACH } as never)
    await load()
    list.view(AREA, '')
    let index = 0
    for (const step of steps) {
      list.move(step)
      if (!list.hasEnough(REACH)) await load()
      index = within(index + step, COUNT - 1)
      const { rows, cursor = 0 } = list.view(AREA, '')
      expect([rows.length, textOf(rows[cursor])]).toEqual([AREA.height, `${index + 1}`])
    }
  })
  await fc.assert(moves, { seed: 1, numRuns: 20 })
})

test('a conversation that is read only now and then scrolls as if all of it were held', async () => {
  const linesOf = (seq: number) => [`from ${seq}`, `text ${seq}`].map((text) => ({ text, seq }))
  const whole = ALL.flatMap(linesOf).map(({ text }) => text)
  const item = {
    conversation: {},
    detail: ({ around }) => near(Math.min(around, COUNT + 1) || 1).flatMap(linesOf),
  } as Item
  const scrolls = fc.asyncProperty(STEPS, async (steps) => {
    const detail = new DetailPane()
    await detail.load('channel', item, REACH)
    detail.pager.show(AREA)
    const last = whole.length - AREA.height
    let top = last
    for (const step of steps) {
      await detail.scroll(step)
      top = within(top + step, last)
      expect(detail.pager.show(AREA).rows.map(textOf)).toEqual(whole.slice(top, top + AREA.height))
    }
  })
  await fc.assert(scrolls, { seed: 1, numRuns: 20 })
})

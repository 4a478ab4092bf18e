import { stripVTControlCharacters } from 'node:util'
import stringWidth from 'string-width'
import { expect, onTestFinished, vi } from 'vitest'
import type { Home } from '../../src/core/home.ts'
import { setLanguage } from '../../src/i18n/catalogue.ts'
import { runDashboard } from '../../src/screens/dashboard/run.ts'
import { createStage, type Program, type Stage } from '../../src/screens/stage.ts'
// Loaded now, so that no test's first key waits for it.
import '../../src/screens/flows/index.ts'
import { Keyboard } from '../../src/screens/terminal/keyboard.ts'
import { Live } from '../../src/screens/ui/live.ts'
import { folder } from '../support/files.ts'

export const [ENTER, ESC, TAB, DOWN, UP, PAGE_DOWN, CLEAR] = ['\r', '\x1b', '\t', '\x1b[B', '\x1b[A', '\x1b[6~', '\x15']

/** Runs a screen behind the real keyboard, until it ends or the test does. */
export function show<Result>(run: (stage: Stage) => Promise<Result>, { columns = 180, rows = 44 } = {}) {
  const ending = new AbortController()
  const events = {
    bells: 0,
    offered: [] as string[],
    lent: [] as Program[],
    onLend: async (_program: Program): Promise<unknown> => true,
  }
  const frames: string[] = []
  const stage = createStage({
    signal: ending.signal,
    size: new Live({ columns, rows }),
    screenReader: false,
    paint(lines) {
      if (lines.join('\n') !== frames.at(-1)) frames.push(lines.join('\n'))
    },
    async lend(program) {
      events.lent.push(program)
      return (await events.onLend(program)) !== false
    },
    offerToClipboard: (text) => void events.offered.push(text),
    bell: () => void events.bells++,
  })
  const keyboard = new Keyboard(stage.keys, {
    'ctrl+c': () => stage.dialogs.interrupt(() => ending.abort()),
    'ctrl+z'() {},
    'ctrl+l'() {},
  })
  const ended = run(stage)
  onTestFinished(async () => {
    ending.abort()
    await ended
    setLanguage('en')
  })

  const frame = () => stripVTControlCharacters(frames.at(-1) ?? '')
  /** Each frame's text as prose, so that a sentence is found wherever it was wrapped. */
  const text = () => {
    const lines = frame()
      .split('\n')
      .map((line) => line.split(/(?<=[│┃╮┓╯┛])(?=[│┃╭┏╰┗])/))
    const columns = [...lines.map(([left]) => left), ...lines.map(([, right]) => right)]
    return columns.join(' ').replace(/[│┃▎]/g, ' ').replace(/\s+/g, ' ')
  }
  const sees = (wanted: string | RegExp) =>
    vi.waitFor(() => expect(text(), `${frame()}\n`).toMatch(wanted), {
      timeout: 40_000,
      interval: 5,
    })
  const paste = (pasted: string) => keyboard.feed(`\x1b[200~${pasted}\x1b[201~`)
  return {
    stage,
    events,
    ended,
    frames,
    frame,
    text,
    sees,
    paste,
    /** Presses a key, or types a text, and waits for what should follow. */
    async press(keys: string, then?: string | RegExp) {
      keyboard.feed(keys)
      if (then) await sees(then)
    },
    /** Fills in the open field. */
    async enter(typed: string, then: string | RegExp) {
      keyboard.feed(CLEAR)
      paste(typed)
      keyboard.feed(ENTER)
      await sees(then)
    },
    /** Moves down to the option that starts so, and picks it. */
    async pick(label: string, then: string | RegExp) {
      const selected = () =>
        stripVTControlCharacters(stage.dialogs.prompt?.draw({ width: 200, height: 60 }, true).join() ?? '')
      await vi.waitFor(() => expect(stage.dialogs.prompt?.answered === false && selected()).toContain(label), 40_000)
      for (let moves = 0; moves < 30 && !selected().replace(/ +/g, ' ').includes(`▸ ${label}`); moves++) {
        await stage.keys.press('down', false)
      }
      keyboard.feed(ENTER)
      await sees(then)
    },
  }
}

/** With no courier unless asked for, so that a test carries each message by hand. */
export async function dashboard(
  home: Home,
  { online = false, ...size }: { online?: boolean; columns?: number; rows?: number } = {},
  first = 'Tickets',
) {
  // And their desktop: with this PATH there is no program that notifies.
  if (home.env.PATH === process.env.PATH) home.env.PATH = folder()
  const screen = show((stage) => runDashboard(stage, home, { offline: !online }), size)
  await screen.sees(first)
  return screen
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what must not be there
export const ACTIVE = /[\x00-\x09\x0b-\x1f\x7f-\x9f\p{Bidi_Control}]/u

/** It fills the screen, and every border reaches the edge. */
export function expectWhole(frame: string, columns: number, rows: number) {
  const lines = frame.split('\n')
  expect(lines).toHaveLength(rows)
  for (const line of lines) {
    if (/^[│┃╭┏╰┗]/.test(line)) expect([line, stringWidth(line), /[│┃╮┓╯┛]$/.test(line)]).toEqual([line, columns, true])
    else expect(stringWidth(line)).toBeLessThanOrEqual(columns)
  }
}

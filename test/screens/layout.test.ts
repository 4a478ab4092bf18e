import fc from 'fast-check'
import { expect, test } from 'vitest'
import { post } from '../../src/core/channels/post.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { setting } from '../../src/core/store/settings.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { setLanguage } from '../../src/i18n/catalogue.ts'
import { Painter } from '../../src/screens/terminal/painter.ts'
import { allRows } from '../../src/screens/ui/paragraphs.ts'
import { cutRow, rowWidth } from '../../src/screens/ui/text.ts'
import { befriend, carry, introduce, person } from '../support/people.ts'
import { ACTIVE, dashboard, ENTER, ESC, expectWhole, TAB } from './screen.ts'

const ODD = '漢字かな 👩‍👩‍👧 ❤️ 🇪🇸 👍🏽 e\u0301 \u0301\u200b\tñ'
const HOSTILE = '\x1b[2J\x1b]52;c;eA==\x07\x9b31m\u202e\r'

async function crowded() {
  const [home, ana, web] = [await person('olga'), await person(`安娜 ${ODD}`), await person(ODD)]
  await introduce(ana, home)
  await befriend(ana, home)
  await ask(ana, 'olga', `${ODD} `.repeat(12))
  await post(ana, '@olga', { reader: 'qa', body: HOSTILE + ODD.repeat(9) })
  await carry(ana, home)
  await connect(web, (await whoami(home)).link, { note: ODD.repeat(4) })
  await carry(web, home)
  // Straight into the store, past whatever the core would have cleaned.
  await home.store.transaction(async (tx) => {
    await tx.run('UPDATE requests SET note = ?1 || note, name = ?1 || name', HOSTILE)
    await tx.run('UPDATE tickets SET question = ? || question', HOSTILE)
    await tx.run('UPDATE contacts SET name = ? || name', HOSTILE)
  })
  return home
}

test.each([
  ['en', 80, 24],
  ['es', 80, 24],
  ['es', 200, 60],
  ['en', 44, 30],
] as const)(
  "in %s at %i×%i, borders hold and others' text is inert, in every pane and in a dialog",
  async (language, columns, rows) => {
    setLanguage(language)
    const screen = await dashboard(await crowded(), { columns, rows }, '2')
    for (const pane of ['1', '2', '3', '4', '5']) {
      await screen.press(pane, `┏ ${pane} `)
      expectWhole(screen.frame(), columns, rows)
    }
    await screen.press('a', /y ap/)
    expectWhole(screen.frame(), columns, rows)
    // biome-ignore lint/suspicious/noControlCharactersInRegex: our own styles
    expect(screen.frames.join().replace(/\x1b\[\d+m/g, '')).not.toMatch(ACTIVE)
  },
)

test('when narrow it folds to one pane, and it survives any size with a dialog open', async () => {
  const screen = await dashboard(await crowded(), { columns: 50, rows: 16 }, '[2 Requests (1)]')
  expect(screen.text()).not.toContain('Contacts')
  await screen.press(TAB, '[3 Tickets]')
  await screen.press(ENTER, '┏ Detail')
  await screen.press('c', 'Paste the link')
  await screen.press('half typed', '› half typed')
  for (const [columns, rows] of [
    [1, 1],
    [5, 40],
    [300, 3],
    [20, 8],
    [72, 17],
    [130, 50],
  ]) {
    const drawn = screen.frames.length
    screen.stage.size.set({ columns, rows })
    await expect.poll(() => screen.frames.length).toBeGreaterThan(drawn)
  }
  await screen.sees(/1 Contacts.*› half typed/)
  expectWhole(screen.frame(), 130, 50)
})

test('? lists the keys, a key that does nothing says so, and q quits', async () => {
  const screen = await dashboard(await person('olga'))
  await screen.press('?', /Keys.*Revoke their permission/)
  await screen.press(ESC, 'q quit')
  await screen.press('x', 'x does nothing here')
  await screen.press('q')
  await screen.ended
})

test('a commit with nothing new to show draws nothing, and a ring with no commit reads next to nothing', async () => {
  const home = await crowded()
  const screen = await dashboard(home, {}, 'wants to ask you')
  const { all } = home.store
  let [checks, looks] = [0, 0]
  home.store.all = (sql, ...values) => {
    if (sql.includes('data_version')) checks++
    if (sql.includes('set_aside')) looks++
    return all.call(home.store, sql, ...values)
  }
  const drawn = screen.frames.length
  const commit = () => home.store.transaction((tx) => setting('unseen', 0).write(tx, Math.random()))
  await expect.poll(() => commit().then(() => looks)).toBeGreaterThan(3)
  expect(screen.frames).toHaveLength(drawn)

  ;[checks, looks] = [0, 0]
  await expect.poll(() => home.store.doorbell.ring() ?? checks, { interval: 5 }).toBeGreaterThan(10)
  // For the last commit, a look that was under way, and a new minute.
  expect(looks).toBeLessThanOrEqual(3)
})

test('any text is cut and wrapped to its width, with no control left in it', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme', maxLength: 60 }))
  const property = fc.property(text, fc.integer({ min: 8, max: 40 }), (text, width) => {
    for (const row of [cutRow([{ text }], width), ...allRows([text], width)]) {
      expect(rowWidth(row)).toBeLessThanOrEqual(width)
      expect(row.map((cell) => cell.text).join('')).not.toMatch(ACTIVE)
    }
  })
  fc.assert(property, { seed: 3, numRuns: 300 })
})

test('only changed rows are painted, and NO_COLOR keeps emphasis but no colour', () => {
  const painter = new Painter(false)
  const size = { columns: 20, rows: 2 }
  painter.take(['one', 'two', 'beyond the screen'])
  expect(painter.changes(size)).not.toContain('beyond')
  expect(painter.changes(size)).toBe('')
  painter.take(['one', '\x1b[7m\x1b[36m\x1b[40m\x1b[97mtwo\x1b[39m\x1b[27m'])
  expect(painter.changes(size)).toBe('\x1b[?2026h\x1b[2H\x1b[2K\x1b[7mtwo\x1b[27m\x1b[?2026l')
})

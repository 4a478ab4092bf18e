import { join } from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'
import { dashboard, ENTER, ESC, TAB } from './screen.ts'

const CTRL_C = '\x03'

async function writing() {
  const home = await person('olga')
  await introduce(home, await person('ana'))
  const screen = await dashboard(home, { columns: 80, rows: 24 })
  await screen.press('n', 'Ask ana')
  await screen.press('Why is it', '› Why is it')
  return screen
}

test('q names each draft that it would lose, and quits only on y', async () => {
  const screen = await writing()
  await screen.press(ESC, 'Your draft is kept')
  await screen.press('q', /Quit\?.*You would lose 1 draft that you have not sent: Ask ana/)
  await screen.press(ENTER)
  await screen.press('q', 'q quit')
  await screen.press('n', '› Why is it')
  await screen.press(ESC, 'q quit')
  await screen.press('q', 'y discard and quit')
  await screen.press('y')
  await screen.ended
  expect(screen.stage.dialogs.unsent).toEqual([])
})

test('Ctrl+C backs out of each dialog over a draft, then asks, and only then quits', async () => {
  const screen = await writing()
  await screen.press('\x0f', 'Attach a file')
  await screen.press(CTRL_C, '› Why is it')
  await screen.press(CTRL_C, 'q quit')
  await screen.press(CTRL_C, 'You would lose 1 draft')
  expect(screen.stage.signal.aborted).toBe(false)
  await screen.press(CTRL_C)
  expect(screen.stage.signal.aborted).toBe(true)
})

test('a draft that was sent holds nothing up', async () => {
  const screen = await writing()
  await screen.press(ENTER, 'Asked ana')
  await screen.press('q')
  expect(await screen.ended).toBe(false)
})

test('Tab lists what a path may go on with, until more is typed', async () => {
  const screen = await writing()
  await screen.press('\x0f', 'Attach a file')
  screen.paste(join(folder({ 'notes.md': '', 'numbers.csv': '' }), 'n'))
  await screen.press(TAB, 'notes.md · numbers.csv')
  await screen.press('u')
  await screen.press(TAB, /numbers\.csv/)
  await expect.poll(screen.text).not.toContain('notes.md')
})

import { expect, test } from 'vitest'
import { setUp } from '../../src/core/api/contacts.ts'
import { onlyAsks, setSetting } from '../../src/core/api/home.ts'
import { setResponderPaused } from '../../src/core/api/responder.ts'
import { claimed } from '../../src/core/claim.ts'
import { json } from '../support/command.ts'
import { person } from '../support/people.ts'

async function imported() {
  const home = await person('ci')
  await home.store.transaction((tx) => claimed.write(tx, false))
  return home
}

test.each([
  ['change the relays that contacts write to', (home) => setUp(home, { relays: ['wss://other.example.com'] })],
  ['pause the responder', (home) => setResponderPaused(home, true)],
  ['set a quota', (home) => setSetting(home, 'questions-daily', '1')],
  ['set a budget', (home) => setSetting(home, 'tokens-daily', '1')],
])('a home that only asks cannot %s', async (_, decide) => {
  await expect(decide(await imported())).rejects.toMatchObject({ code: 'only_asks' })
})

test('it keeps its own settings, and choosing an engine with setup-responder moves the identity there', async () => {
  const home = await imported()
  expect(await setSetting(home, 'language', 'en')).toBe('en')
  await setUp(home, { relays: await home.relays() })
  await json(home, 'setup-responder', '--engine', 'manual', '--offline')
  expect(await onlyAsks(home)).toBe(false)
})

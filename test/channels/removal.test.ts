import { expect, test } from 'vitest'
import { removeContact } from '../../src/core/api/contacts.ts'
import { queueNarrowingNotes } from '../../src/core/api/notes.ts'
import { untrust } from '../../src/core/api/peers.ts'
import { collectState, insertState } from '../../src/core/backup/state.ts'
import { collect, copyOf, receive } from '../support/people.ts'
import { say, settle, trio } from './support.ts'

test.each([
  ['a member', 'ana', 'ben'],
  ['the creator', 'ben', 'ana'],
])('removing %s of a channel sends them nothing, and the others still learn who is out', async (_, mine, theirs) => {
  const homes = await trio()
  await say(homes[mine], 'work', 'waiting')
  await removeContact(homes[mine], theirs)
  expect(await collect(homes[mine], homes[theirs])).toEqual([])
  await settle(homes[mine], homes.cy)
  await say(homes.cy, 'work', 'not for ben')
  expect((await collect(homes.cy, homes.ben)).filter(({ kind }) => kind === 14)).toEqual([])
})

test.each(['a note to my own key', 'a key bundle'])(
  'a fellow member stays shut out after a restore, by %s',
  async (way) => {
    const { ben, cy } = await trio()
    const restored = await copyOf(ben)
    await untrust(ben, cy.keys.pubkey)
    if (way === 'a key bundle') {
      const { version, tables } = await collectState(ben.store)
      await restored.store.transaction((tx) => insertState(tx, { version, tables: { shut_out: tables.shut_out } }))
    } else {
      await queueNarrowingNotes(ben)
      for (const note of await collect(ben, ben)) await receive(restored, note)
    }
    await say(restored, 'work', 'not for cy')
    expect((await collect(restored, cy)).filter(({ kind }) => kind === 14)).toEqual([])
  },
)

import { expect, test } from 'vitest'
import { removeContact } from '../../src/core/api/contacts.ts'
import { collect } from '../support/people.ts'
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

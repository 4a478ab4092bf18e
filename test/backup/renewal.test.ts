import { afterEach, expect, test, vi } from 'vitest'
import { findContact, revoke } from '../../src/core/api/contacts.ts'
import { DAY } from '../../src/core/time.ts'
import { tick, tidy } from '../channels/support.ts'
import { collect, copyOf, introduce, person, receive } from '../support/people.ts'

afterEach(() => vi.useRealTimers())

test('a revocation is noted again before the relays drop it, so that an old backup still learns of it', async () => {
  const [owner, ana] = [await person('owner'), await person('ana')]
  await introduce(ana, owner)
  const restored = await copyOf(owner)
  await revoke(owner, 'ana')
  const notesAfter = async (days: number) => {
    vi.setSystemTime(Date.now() + days * DAY)
    await tidy(owner)
    await tick(owner)
    return collect(owner, owner)
  }
  expect(await notesAfter(0)).toHaveLength(1)
  expect(await notesAfter(5)).toEqual([])
  for (const note of await notesAfter(6)) await receive(restored, note)
  expect((await findContact(restored, 'ana')).asksMe).toBe('revoked')
})

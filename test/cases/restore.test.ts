import { cpSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { getCase, putCase } from '../../src/core/cases/editing.ts'
import { Home } from '../../src/core/home.ts'
import { pair, settle } from '../channels/support.ts'
import { folder } from '../support/files.ts'
import { editor } from './members.ts'

test('a put after a restore merges like any other, on both sides, and nothing is doubled', async () => {
  const { ana, ben } = await pair()
  const [mine, theirs] = [await editor(ana, 'bug', '@ben'), await editor(ben, 'bug', '@ana')]
  await mine.create('one\ntwo\n')
  await settle(ana, ben)
  const backup = folder()
  cpSync(ana.dir, backup, { recursive: true })

  mine.edit((text) => `${text}forgotten\n`)
  await mine.put()
  await settle(ana, ben)
  await theirs.get()

  const restored = await Home.open(backup, ana.env)
  onTestFinished(() => restored.close())
  mine.edit((text) => `${text}after the restore\n`)
  await putCase(restored, mine.editing)
  theirs.edit((text) => text.replace('one', 'ONE'))
  await theirs.put()
  await settle(restored, ben)
  await Promise.all([getCase(restored, mine.editing), theirs.get()])
  const merged = 'ONE\ntwo\nforgotten\nafter the restore\n'
  expect([mine.read(), theirs.read()]).toEqual([merged, merged])
})

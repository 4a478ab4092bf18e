import { expect, onTestFinished, test, vi } from 'vitest'
import { Opener } from '../../src/core/courier/opener.ts'
import { throwawayKeys } from '../../src/core/crypto/curve.ts'
import * as envelope from '../../src/core/crypto/envelope.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import * as ourPackage from '../../src/core/package.ts'

const unseal = vi.spyOn(envelope, 'unseal')
const packagePath = vi.spyOn(ourPackage, 'packagePath')

const [from, to] = [throwawayKeys(), throwawayKeys()]
const rumor = createRumor(from.pubkey, { kind: 14, tags: [], content: 'hola' })
const wraps = [await envelope.seal(from, to.pubkey, rumor), await envelope.seal(throwawayKeys(), to.pubkey, rumor)]

test.each([
  ['a few wraps are opened on the spot', 2, false, 2],
  ['a backlog is opened in a thread, with the same checks', 5000, false, 0],
  ['a backlog is still opened if the thread cannot start', 5000, true, 2],
])('%s', async (_, backlog, moved, openedHere) => {
  const opener = new Opener(to)
  onTestFinished(() => opener.close())
  unseal.mockClear()
  if (moved) packagePath.mockReturnValueOnce(packagePath('dist/gone.js'))
  expect(await opener.unseal(wraps, backlog)).toEqual([rumor, 'author'])
  expect(unseal).toHaveBeenCalledTimes(openedHere)
})

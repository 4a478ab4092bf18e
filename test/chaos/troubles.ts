// What ordinary life does to a machine, while the storm lasts.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Home } from '../../src/core/home.ts'
import { DAY, HOUR, SECOND } from '../../src/core/time.ts'
import { dice } from './dice.ts'
import type { Machine } from './machine.ts'

const pause = (time: number, until: AbortSignal) => sleep(time, null, { signal: until }).catch(() => {})

/** The ids of the tickets and messages that a home holds. */
async function contentsOf({ store }: Home) {
  const rows = await store.all<{ id: string }>('SELECT question_id AS id FROM tickets UNION SELECT id FROM messages')
  return rows.map(({ id }) => id)
}

/** Backs the home up, lets it go on, and puts the copy back. */
export async function keepRestoring(machine: Machine, until: AbortSignal) {
  const { between } = dice('restores')
  do {
    await pause(between(2, 10) * SECOND, until)
    let saved = new Set<string>()
    const restore = await machine.backUp(async (home) => {
      saved = new Set(await contentsOf(home))
    })
    await pause(between(4, 12) * SECOND, until)
    await restore(async (home) => {
      for (const id of await contentsOf(home)) if (!saved.has(id)) machine.forgotten.add(id)
    })
    await pause(between(10, 40) * SECOND, until)
  } while (!until.aborted)
}

/** Sets the clock wrong for a while, ahead and behind in turn, and then corrects it. */
export async function keepJumping(machine: Machine, until: AbortSignal) {
  const { between, pick } = dice('clock')
  do {
    for (const skews of [
      [DAY, 10 * DAY],
      [-HOUR, -DAY],
    ]) {
      await pause(between(2, 10) * SECOND, until)
      await machine.act(async () => machine.setClock(pick(skews)))
      await pause(between(3, 8) * SECOND, until)
      await machine.act(async () => machine.setClock(0))
    }
    await pause(between(5, 30) * SECOND, until)
  } while (!until.aborted)
}

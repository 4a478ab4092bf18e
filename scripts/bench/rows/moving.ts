import { setTimeout as sleep } from 'node:timers/promises'
import { saveContact } from '../../../src/core/contacts/contacts.ts'
import { setUp } from '../../../src/core/contacts/profile.ts'
import { countUnsent } from '../../../src/core/courier/outbox.ts'
import { throwawayKeys } from '../../../src/core/crypto/curve.ts'
import { start } from '../../../test/support/command.ts'
import { person } from '../../../test/support/people.ts'
import { ms, type Row, relayProcess, round, timed, until, usage } from '../harness.ts'
import { caughtUp } from '../office.ts'

/** Long enough for the first repeat, a minute after the first try. */
const WATCH = 90_000

async function move(contacts: number, old: string, fresh: string) {
  const home = await person('mover', old)
  await home.store.transaction(async (tx) => {
    for (let count = 0; count < contacts; count++) {
      await saveContact(tx, throwawayKeys().pubkey, {}, { relays: [old], accepts: ['unmined', '8060'] })
    }
  })
  const { child, stop } = start(home, 'responder')
  const pid = child.pid as number
  await caughtUp(home)
  const before = usage(pid).cpu
  const time = await timed(async () => {
    await setUp(home, { relays: [fresh] })
    await until(async () => (await countUnsent(home.store)) === 0)
  })
  await sleep(WATCH - time)
  const { cpu, peak } = usage(pid)
  await stop()
  return { time, peak, cpu: cpu - before }
}

export default async function moving(): Promise<Row[]> {
  const [old, fresh] = await Promise.all([relayProcess(), relayProcess()])
  const [many, few] = [await move(199, old.url, fresh.url), await move(20, old.url, fresh.url)]
  const show = ({ time, cpu, peak }: typeof many): string =>
    `told in ${ms(time)}; ${round((cpu / WATCH) * 100)}% of a core over 90 s, ${round(peak)} MB`
  return [
    {
      work: 'A change of relays, with 199 offline contacts',
      ours: show(many),
      baseline: `with 20: ${show(few)}`,
      result: `${round(many.cpu / few.cpu)}× the CPU`,
      target: 'at most 10×, under 10% of a core and 250 MB',
      met: many.cpu <= 10 * few.cpu && many.cpu < WATCH / 10 && many.peak < 250,
    },
  ]
}

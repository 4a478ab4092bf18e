// CHAOS_QUESTIONS sets the size of the run, and CHAOS_SEED its choices. Most of its cost is mining retries and starting
// processes, so a long run can lower CHAOS_BITS, and raise CHAOS_LIFE: the most seconds before a responder is killed.
import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { listSetAside } from '../../src/core/courier/dispatch.ts'
import { countUnsent } from '../../src/core/courier/outbox.ts'
import { hasCode } from '../../src/core/errors.ts'
import type { Home } from '../../src/core/home.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { revoke } from '../../src/core/tickets/revoke.ts'
import { DAY, MINUTE, SECOND } from '../../src/core/time.ts'
import { auditMessages, chatter, openRoom, postings, ROOM, say } from './chatter.ts'
import { gather, LOCKERS, type Pair, readmit } from './crowd.ts'
import { dice, SEED } from './dice.ts'
import { Ledger } from './ledger.ts'
import { crashes, type Machine, mishaps, passTime, trueTime } from './machine.ts'
import { count, settle } from './settling.ts'
import { faults, stormyRelay } from './storm.ts'
import { auditTeam, formTeam, keepAdmitting, turnover } from './team.ts'
import { keepJumping, keepRestoring } from './troubles.ts'

const QUESTIONS = Number(process.env.CHAOS_QUESTIONS || 1000)
/** A long run asks faster, and lets more questions be on their way at once. */
const HASTE = Math.max(1, QUESTIONS / 1000)
const REVOKE_EVERY = Math.min(50 * HASTE, Math.ceil(QUESTIONS / 4))

const [calm, over] = [new AbortController(), new AbortController()]
setMaxListeners(0, calm.signal)
const ledger = new Ledger()
/** The questions that were accepted, and who asked each. */
const accepted = new Map<string, Machine>()

async function askOne({ asker, answerer }: Pair, locker: string) {
  try {
    const { id } = await asker.act((home) => ask(home, answerer.name, `What opens the ${locker} locker?`))
    return accepted.set(id, asker)
  } catch (error) {
    if (!hasCode(error, 'may_not_ask')) throw error
  }
}

/** On a slow machine the asking would otherwise be over before the answering had begun. */
async function keepPace(machine: Machine) {
  const unheard = (home: Home) => count(home, "tickets WHERE open AND state IN ('sending', 'sent')")
  for (let looks = 0; looks < 20 && (await machine.act(unheard)) >= 25 * HASTE; looks++) await sleep(250)
}

/** Permissions are ended and renewed in `revocable` pairs only: a renewal is handed over directly, which a restore would undo. */
async function askAll(pairs: Pair[], revocable: Pair[]) {
  const { pick, chance, between } = dice('asking')
  const commands: Promise<unknown>[] = []
  const revoked = new Set<Pair>()
  let revokeAt = REVOKE_EVERY
  while (accepted.size < QUESTIONS) {
    await sleep(between(0, 250) / HASTE)
    const pair = pick(pairs)
    const { asker, answerer } = pair
    await keepPace(asker)
    if (revoked.has(pair) && (await readmit(pair))) revoked.delete(pair)
    // A command that may be the courier for a while, and may die before or after storing its question.
    if (chance(0.04)) {
      const args = ['ask', answerer.name, `What opens the ${pick(LOCKERS)} locker?`, '--json', '--wait', '5']
      commands.push(
        asker.run(between(100, 3000), args).then((said) => said && accepted.set(JSON.parse(said).id, asker)),
      )
    }
    if (!(await askOne(pair, pick(LOCKERS)))) continue
    if (accepted.size < revokeAt || revoked.has(pair) || !revocable.includes(pair)) continue
    revokeAt += REVOKE_EVERY
    await sleep(between(0, 300))
    const { generation } = await answerer.act((home) => revoke(home, asker.name))
    ledger.revocations.push({ ...pair, generation, at: trueTime() })
    revoked.add(pair)
  }
  await Promise.all(commands)
}

/** One person asks, and leaves before the answers come. The others write to them then, and again halfway through. */
async function stayAway(away: Machine, people: Machine[], pairs: Pair[]) {
  const others = people.filter((each) => each !== away)
  const allHasLeft = async () => {
    await settle(
      others,
      async (home) => (await countUnsent(home.store)) + (await count(home, "tickets WHERE open AND direction = 'in'")),
    )
  }
  await Promise.all(others.map((each) => each.turnOff()))
  for (const pair of pairs.filter(({ asker }) => asker === away)) await askOne(pair, LOCKERS[0])
  await settle([away], ({ store }) => countUnsent(store))
  await away.turnOff()
  for (const each of others) {
    await say(each, `@${away.name}`, { isOverdue: true })
    each.turnOn()
  }
  await allHasLeft()
  passTime(4 * DAY)
  for (const pair of pairs.filter(({ answerer }) => answerer === away)) {
    await askOne(pair, LOCKERS[1])
    await say(pair.asker, `@${away.name}`, { withFile: true })
  }
  await allHasLeft()
  passTime(4.5 * DAY)
  // Time for the others to notice the date, and give up what is overdue.
  await settle(others, (home) => count(home, `parcels WHERE at < ${Date.now() - 7 * DAY}`))
  away.turnOn()
}

test(`${QUESTIONS} questions get one true outcome each, and as many messages arrive once, whatever relays, clocks, restores and kill -9 do`, {
  timeout: 15 * MINUTE + QUESTIONS * SECOND,
}, async () => {
  const relays = await Promise.all(
    [1, 2, 3, 4, 5].map((number) => stormyRelay(`relay ${number}`, calm.signal, ledger.overhear)),
  )
  const urls = relays.map(({ url }) => url)
  const { people, pairs } = await gather(urls, calm.signal)
  const [, jumping, restored, traveller] = people
  await openRoom(people, pairs)
  await formTeam(restored, people)
  ledger.people.push(...people)
  onTestFinished(() => {
    calm.abort()
    over.abort()
  })
  for (const person of people) void person.keepResponding(over.signal)

  const quiet = new AbortController()
  const troubles = Promise.all([
    keepRestoring(restored, quiet.signal),
    keepJumping(jumping, quiet.signal),
    keepAdmitting(restored, urls, quiet.signal),
  ])
  const revocable = pairs.filter(({ asker, answerer }) => asker !== restored && answerer !== restored)
  await Promise.all([askAll(pairs, revocable), chatter(pairs, QUESTIONS, () => accepted.size)])
  quiet.abort()
  await troubles
  // While much is still on its way, which is when a false claim would show.
  expect((await auditMessages(pairs)).falselyDelivered).toEqual([])
  calm.abort()
  await Promise.all(relays.map(({ restarting }) => restarting))
  // A restored home learns of a gap only from a later message.
  for (const { asker, answerer } of pairs.filter(({ answerer }) => answerer === restored)) {
    for (const channel of [`@${answerer.name}`, ROOM]) await say(asker, channel)
  }
  await settle(people)
  await stayAway(traveller, people, pairs)
  await settle(people)

  const { asked, ...tickets } = await ledger.audit(pairs)
  const broken = { ...tickets.broken, ...(await auditMessages(pairs)), ...(await auditTeam(restored, people)) }
  const answered = asked.filter(({ state }) => state === 'answered').length
  const counts = Object.fromEntries(Object.entries(broken).map(([promise, ids]) => [promise, ids.length]))
  const { revocations, wraps, mined } = ledger
  const traffic = { asked: asked.length, answered, posted: postings.length, wraps: wraps.size, mined }
  console.log({
    seed: SEED,
    ...traffic,
    revocations: revocations.length,
    ...mishaps,
    ...turnover,
    ...faults,
    ...counts,
  })

  expect(Object.entries(broken).filter(([, ids]) => ids.length > 0)).toEqual([])
  const remembered = new Set(asked.map(({ id }) => id))
  expect([...accepted].filter(([id, asker]) => !remembered.has(id) && !asker.forgotten.has(id))).toEqual([])
  expect(crashes).toEqual([])
  for (const { home } of people) {
    expect(await listSetAside(home.store)).toEqual([])
    expect(await home.store.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' })
  }
  // Or the run would prove nothing.
  expect(answered).toBeGreaterThan(QUESTIONS / 2)
  expect(Math.min(...Object.values({ ...mishaps, ...turnover }))).toBeGreaterThan(0)
})

import { randomInt } from 'node:crypto'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { currentText, listVersions } from '../../src/core/cases/versions.ts'
import { acceptInvitation, invite } from '../../src/core/channels/membership.ts'
import { befriend, carry, collect, person, receive } from '../support/people.ts'
import { editor } from './members.ts'

const homes = [await person('ana'), await person('bea'), await person('cai')]
const routes = homes.flatMap((from) => homes.filter((to) => to !== from).map((to) => [from, to]))

async function settle() {
  for (let round = 0; round < 3; round++) for (const [from, to] of routes) await carry(from, to)
}

for (const [name, home] of [
  ['bea', homes[1]],
  ['cai', homes[2]],
]) {
  await befriend(homes[0], home)
  await invite(homes[0], 'work', name)
  await settle()
  await acceptInvitation(home, 'work')
  await settle()
}

/** Each edit writes a word that no other does. An edit keeps the words that its line had; only a deletion drops any. */
const EDITS = {
  insert: (lines, at, word) => lines.toSpliced(at, 0, word),
  append: (lines, _, word) => [...lines, word],
  change: (lines, at, word) => (/^[<=>]/.test(lines[at]) ? lines : lines.with(at, `${lines[at]} ${word}`)),
  remove: (lines, at) => (lines.length > 1 ? lines.toSpliced(at, 1) : lines),
}

const step = fc.record({
  who: fc.nat(2),
  edit: fc.constantFrom(...Object.keys(EDITS)),
  at: fc.nat(50),
  next: fc.constantFrom('put', 'put', 'get', 'nothing'),
  arrivals: fc.array(fc.nat(50), { maxLength: 2 }),
})

const wordsIn = (text) => text.match(/w\d+/g) ?? []

test('three members who edit at once, with messages reordered, converge and lose no edit', {
  timeout: 180_000,
}, async () => {
  let cases = 0
  let conflicts = 0
  let concurrent = 0
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 20 }), async (steps) => {
    const name = `case${cases++}`
    const members = await Promise.all(homes.map((home) => editor(home, name)))
    await members[0].create('w100\nw101\nw102\n')
    await settle()
    for (const member of members) await member.get()

    const written = new Set(wordsIn(members[0].read()))
    const removed = new Set()
    const inFlight = []
    const sync = async (who, action) => {
      await (action === 'put' ? members[who].put({ force: true }) : members[who].get())
      for (const [from, to] of routes.filter(([from]) => from === homes[who])) {
        inFlight.push(...(await collect(from, to)).map((rumor) => () => receive(to, rumor)))
      }
    }
    for (const [index, { who, edit, at, next, arrivals }] of steps.entries()) {
      const before = members[who].read().trimEnd().split('\n')
      const after = `${EDITS[edit](before, at % before.length, `w${index}`).join('\n')}\n`
      members[who].edit(() => after)
      for (const word of wordsIn(after)) written.add(word)
      if (edit === 'remove') for (const word of wordsIn(before[at % before.length])) removed.add(word)
      if (next !== 'nothing') await sync(who, next)
      for (const pick of arrivals) await inFlight.splice(pick % inFlight.length, 1)[0]?.()
    }
    for (const who of members.keys()) await sync(who, 'put')
    for (const arrive of inFlight.reverse()) await arrive()

    const texts = await Promise.all(homes.map(({ store }, who) => currentText(store, members[who].editing)))
    expect(texts).toEqual([texts[0], texts[0], texts[0]])
    expect([...written].filter((word) => !removed.has(word) && !wordsIn(texts[0]).includes(word))).toEqual([])
    for (const member of members) {
      await member.get()
      expect(member.read()).toBe(texts[0])
    }
    const logs = await Promise.all(homes.map(({ store }, who) => listVersions(store, members[who].editing)))
    const ids = logs.map((log) => log.map(({ id }) => id))
    expect(ids).toEqual([ids[0], ids[0], ids[0]])
    if (texts[0].includes('<<<<<<<')) conflicts++
    if (new Set(logs[0].map(({ version }) => version)).size < logs[0].length) concurrent++
  })
  await fc.assert(property, { seed: 7, numRuns: 4 })
  expect(Math.min(conflicts, concurrent)).toBeGreaterThan(0)
})

test('a case of the largest size reaches every member, though its ask is for one, and counts against its sender', async () => {
  const [ana, bea, cai] = await Promise.all(homes.map((home) => editor(home, 'large')))
  const used = async () => (await homes[2].store.get('SELECT total(bytes) AS bytes FROM disk_use')).bytes
  const before = await used()
  await ana.create('start\n')
  ana.edit(() => Array.from({ length: 16_384 }, () => `${randomInt(1e14, 2e14)}\n`).join(''))
  await ana.put({ ask: 'Look', to: 'bea' })
  await settle()
  for (const member of [bea, cai]) expect((await member.get()).text).toBe(ana.read())
  expect((await used()) - before).toBeGreaterThan(256 * 1024)
})

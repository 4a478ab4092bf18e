import { readFileSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Home } from '../../src/core/home.ts'
import { Database } from '../../src/core/store/database.ts'
import { Duty } from '../../src/core/store/duty.ts'
import { isLocked, tryLock } from '../../src/core/store/lock.ts'
import { migrations } from '../../src/core/store/migrations/index.ts'
import { journalMode } from '../../src/core/store/opening.ts'
import { setting } from '../../src/core/store/settings.ts'
import { Store, storeFile } from '../../src/core/store/store.ts'
import { start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'

const counter = setting('counter', 0)
const raise = async (tx) => counter.write(tx, (await counter.read(tx)) + 1)

async function opened(dir = folder()) {
  const store = await Store.open(dir)
  onTestFinished(() => store.close())
  return store
}

test('transactions that run at once lose no write, and one that fails takes no other with it', async () => {
  const dir = folder()
  const stores = await Promise.all([opened(dir), opened(dir)])
  const work = (index) => async (tx) => {
    await raise(tx)
    if (index % 4 === 0) throw new Error('Undone')
  }
  await Promise.allSettled(Array.from({ length: 40 }, (_, index) => stores[index % 2].transaction(work(index))))
  expect(await counter.read(stores[0])).toBe(30)
})

test('migrations run in order, once, and a failing one changes nothing', async () => {
  const file = join(folder(), 'test.db')
  const steps = ['CREATE TABLE a (x)', 'INSERT INTO a VALUES (1)']
  await (await Database.open(file, steps.slice(0, 1))).close()
  await expect(Database.open(file, [...steps, 'nonsense'])).rejects.toThrow(/syntax/)
  const db = await Database.open(file, steps)
  expect(await db.all('SELECT x FROM a')).toEqual([{ x: 1 }])
  await db.close()
})

test('a store from a newer version, or a damaged one, is refused untouched', async () => {
  const [newer, damaged] = [folder(), folder({ 'state.db': 'This is not a database. '.repeat(50) })]
  await (await Database.open(storeFile(newer), Array(99).fill('SELECT 1'))).close()
  for (const [dir, code] of [
    [newer, 'store_too_new'],
    [damaged, 'store_damaged'],
  ]) {
    const before = readFileSync(storeFile(dir))
    await expect(Store.open(dir)).rejects.toMatchObject({ code })
    expect(readFileSync(storeFile(dir)).equals(before)).toBe(true)
  }
})

test("the doorbell wakes a waiter on another connection's commit, before the slow poll would", async () => {
  const dir = folder()
  const [waiter, writer] = [await opened(dir), await opened(dir)]
  const woken = waiter.until(() => counter.read(waiter), { timeout: 4000 })
  await writer.transaction(raise)
  expect(await woken).toBe(1)
})

test('a duty has one holder, shows their health, and passes on when they stop', async () => {
  const [store, duty] = [await opened(), new Duty('test')]
  const work = (who) => (report) => {
    report({ who })
    return { stop: async () => {} }
  }
  const first = await duty.take(store, work('first'))
  const second = duty.standBy(store, work('second'))
  expect([await duty.take(store, work('third')), await duty.health(store)]).toEqual([undefined, { who: 'first' }])
  await first.stop()
  await expect.poll(() => duty.health(store)).toEqual({ who: 'second' })
  await second.stop()
  expect(await duty.health(store)).toBeUndefined()
})

test('a lock dies with its process', async () => {
  const home = await person('backend')
  await introduce(home, await person('web'))
  const holder = start(home, 'ask', 'web', 'Why?')
  await expect.poll(() => isLocked(home.dir, 'courier')).toBe(true)
  expect(await tryLock(home.dir, 'courier')).toBeUndefined()
  await holder.stop('SIGKILL')
  expect(await isLocked(home.dir, 'courier')).toBe(false)
})

test('a transaction reads its own writes to a setting, and not those that it undid', async () => {
  const store = await Store.open(folder())
  const colour = setting('colour', 'none')
  const seen = await store.transaction(async (tx) => {
    const before = await colour.read(tx)
    await colour.write(tx, 'red')
    const undone = tx.attempt(async () => {
      await colour.write(tx, 'blue')
      throw await colour.read(tx)
    })
    return [before, await undone.catch((thrown) => thrown), await colour.read(tx)]
  })
  await store.close()
  expect(seen).toEqual(['none', 'blue', 'red'])
})

test('once a newer version has migrated the store, a running process reads, writes and holds nothing', async () => {
  const [store, duty] = [await opened(), new Duty('test')]
  const events = []
  await duty.take(store, () => ({ stop: async () => void events.push('stopped') }))
  await (await Database.open(store.file, [...migrations, 'SELECT 1'])).close()

  const movedOn = { code: 'store_moved_on' }
  await expect(store.transaction(raise)).rejects.toMatchObject(movedOn)
  await expect(counter.read(store)).rejects.toMatchObject(movedOn)
  await expect(store.until(async () => true)).rejects.toMatchObject(movedOn)
  await expect.poll(() => isLocked(store.dir, 'test')).toBe(false)
  expect(events).toEqual(['stopped'])
})

test('an emptied state.db beside an identity is damage, and stays as it is', async () => {
  const dir = folder({ 'identity.json': '{}' })
  await (await Home.open(dir)).close()
  truncateSync(storeFile(dir))
  await expect(Home.open(dir)).rejects.toMatchObject({ code: 'store_damaged' })
  expect(statSync(storeFile(dir)).size).toBe(0)
})

test("a network's file system gets no WAL", () => {
  const [ext4, nfs, cifs] = [0xef53, 0x6969, 0xff534d42]
  expect([ext4, nfs, cifs].map((type) => journalMode('/home/state.db', type))).toEqual(['WAL', 'DELETE', 'DELETE'])
  expect(journalMode('\\\\server\\home\\state.db', 0)).toBe('DELETE')
})

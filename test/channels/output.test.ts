import { spawnSync } from 'node:child_process'
import { closeSync, existsSync, openSync } from 'node:fs'
import { expect, test } from 'vitest'
import { listUnread, streamMessages, streamUnread } from '../../src/core/api/messages.ts'
import { openChannel } from '../../src/core/channels/channels.ts'
import { postIn } from '../../src/core/channels/post.ts'
import { BIN, environment, json } from '../support/command.ts'
import { carry, person } from '../support/people.ts'
import { pair, say } from './support.ts'

test.skipIf(!existsSync('/dev/full'))('what wait and listen could not print stays unread', async () => {
  const { ana, ben } = await pair()
  await say(ben, '@ana', 'hello')
  await carry(ben, ana)
  const full = openSync('/dev/full', 'w')
  for (const args of [['wait', '--from', 'api', '--settle', '0'], ['listen']]) {
    const options = { env: environment(ana), stdio: ['ignore', full, 'ignore'] }
    expect(spawnSync(process.execPath, [BIN, ...args, '--offline'], options).status).toBe(1)
  }
  closeSync(full)
  for (const reader of ['api', ':listen']) expect(await listUnread(ana, reader)).toHaveLength(1)
})

test('a long log is read in pages that are bounded in bytes, and printed as one array', async () => {
  const home = await person('ana')
  const sizes = [...Array(600).fill(1), 1_500_000, 1_500_000, 3_000_000, 1]
  const { id } = await home.store.transaction(async (tx) => {
    const channel = await openChannel(tx, 'work')
    for (const size of sizes) await postIn(tx, home, channel, { reader: 'api', body: 'x'.repeat(size) })
    return channel
  })
  const pagesOf = async (pages) => {
    const ends = []
    for await (const page of pages) ends.push([page[0].seq, page.at(-1).seq])
    return ends
  }
  const whole = [
    [1, 500],
    [501, 601],
    [602, 602],
    [603, 603],
    [604, 604],
  ]
  expect(await pagesOf(streamMessages(home, id))).toEqual(whole)
  expect(await pagesOf(streamUnread(home, 'app'))).toEqual(whole)
  expect(await pagesOf(streamMessages(home, id, { limit: 2 }))).toEqual(whole.slice(-2))
  expect(await pagesOf(streamMessages(home, id, { since: 9, limit: 501 }))).toEqual([
    [10, 509],
    [510, 510],
  ])
  expect((await json(home, 'inbox', '--offline')).map(({ body }) => body.length)).toEqual(sizes)
})

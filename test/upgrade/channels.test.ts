// Channels with version 1.0 on the other side, where it knows less than we do.
import { randomBytes } from 'node:crypto'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { json } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { testRelay } from '../support/relay.ts'
import { heard, released } from './versions.ts'

async function peers() {
  const { url } = await testRelay()
  const [current, old] = [{ dir: folder() }, released({ dir: folder() })]
  await Promise.all([current, old].map((home) => json(home, 'setup', '--yes', '--name', 'me', '--relays', url)))
  const links = await Promise.all([current, old].map(async (home) => (await json(home, 'link')).link))
  await Promise.all([
    json(current, 'trust', links[1], 'old', '--relays', url),
    json(old, 'trust', links[0], 'new', '--relays', url),
  ])
  return { current, old }
}

function copyOf({ dir }) {
  const copy = folder()
  cpSync(dir, copy, { recursive: true })
  return { dir: copy }
}

const statesOf = async (home, channel) =>
  (await json(home, 'log', channel)).filter(({ origin }) => origin === 'local').map(({ state }) => state)

test('a file from a restored home reaches 1.0 in its order, and one comes back', async () => {
  const { current, old } = await peers()
  const bytes = randomBytes(120_000)
  const path = join(folder({ 'patch.bin': bytes }), 'patch.bin')
  await json(current, 'send', 'old', 'one')
  const restored = copyOf(current)
  for (const text of ['two', 'three']) {
    await json(current, 'send', 'old', text)
    await heard(old, '@new')
  }
  await json(restored, 'send', 'old', 'apply this', '--file', path)
  await json(restored, 'send', 'old', 'stop')
  expect(await heard(old, '@new')).toEqual(['one', 'two', 'three', 'apply this', 'stop'])
  await expect.poll(() => statesOf(restored, '@old')).toEqual(['delivered', 'delivered', 'delivered'])

  await json(old, 'send', 'new', 'yours', '--file', path)
  const { files } = (await json(restored, 'log', '@old')).at(-1)
  expect(readFileSync(files[0].path).equals(bytes)).toBe(true)
  await expect.poll(() => statesOf(old, '@new')).toEqual(['delivered'])
})

test('a member who runs 1.0 is addressed by several roles, and is out after a kick from a restored home', async () => {
  const { current, old } = await peers()
  await json(current, 'channel', 'invite', 'work', 'old', '--role', 'api')
  await json(old, 'channel', 'accept', 'work', '--role', 'web')
  await json(current, 'post', 'work', 'for two', '--to', 'web', '--to', 'api')
  expect(await json(old, 'inbox')).toMatchObject([{ body: 'for two' }])
  const restored = copyOf(current)
  await json(current, 'channel', 'invite', 'work', 'old')
  await json(old, 'channels')
  await json(restored, 'channel', 'kick', 'work', 'old')
  expect(await json(old, 'channels')).toMatchObject([{ name: 'work', state: 'kicked' }])
})

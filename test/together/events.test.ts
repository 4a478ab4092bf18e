import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { requestApproval } from '../../src/core/api/approvals.ts'
import { approve, connect, whoami } from '../../src/core/api/contacts.ts'
import { setSetting } from '../../src/core/api/home.ts'
import { ask } from '../../src/core/api/tickets.ts'
import { checkNotifying } from '../../src/core/doctor/notifying.ts'
import { json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { carry, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'

const lines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))

test("each event is streamed and notified once, with none of another person's text", async () => {
  const { url } = await testRelay()
  const [owner, asker] = [await person('owner', url), await person('THEIRS name', url)]
  const log = join(folder(), 'a $(log)')
  const append = "require('fs').appendFileSync(process.argv[1], require('fs').readFileSync(0))"
  await setSetting(owner, 'notify-command', JSON.stringify([process.execPath, '-e', append, log]))
  await json(
    owner,
    'setup-responder',
    '--share',
    folder({ 'a.md': 'THEIRS timeout is 37' }),
    '--engine',
    'excerpts',
    '--yes',
  )
  const streams = [start(owner, 'events', '--json', '--offline'), start(owner, 'events', '--json', '--offline')]
  const notified = () => (existsSync(log) ? lines(readFileSync(log, 'utf8')) : [])
  const everywhere = (count) =>
    expect
      .poll(() => [...streams.map(({ output }) => lines(output.stdout).length), notified().length])
      .toEqual([count, count, count])

  await connect(asker, (await whoami(owner)).link, { note: 'THEIRS note' })
  await carry(asker, owner)
  await everywhere(1)
  await approve(owner, asker.keys.pubkey, { as: 'mobile', review: true })
  await carry(owner, asker)
  await ask(asker, 'owner', 'THEIRS timeout?')
  await carry(asker, owner)
  start(owner, 'responder')
  await everywhere(2)
  const { id } = await requestApproval(owner, { title: 'THEIRS, quoted', folder: '/api' })
  await everywhere(3)

  expect(notified()).toEqual(lines(streams[0].output.stdout))
  expect(notified()).toMatchObject([{ type: 'request' }, { type: 'held', contact: 'mobile' }, { type: 'approval', id }])
  expect(JSON.stringify(notified())).not.toContain('THEIRS')
  expect(await streams[0].stop('SIGINT')).toBe(0)
})

test('a command that cannot run is named by doctor, and stops nothing', async () => {
  const owner = await person('owner')
  await setSetting(owner, 'notify-command', '["no-such-program"]')
  await requestApproval(owner, { title: 'Seed', folder: '/api' })
  await expect(checkNotifying(owner)).rejects.toMatchObject({ details: { cause: 'no-such-program: ENOENT' } })
})

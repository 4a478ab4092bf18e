// Troubles of the machine, as the built command words them.
import { spawnSync } from 'node:child_process'
import { chmodSync, closeSync, existsSync, openSync, utimesSync, writeSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { readStatus } from '../../src/core/api/status.ts'
import { Home } from '../../src/core/home.ts'
import { responderDuty } from '../../src/core/responder/duty.ts'
import { lockPath } from '../../src/core/store/lock.ts'
import { storeFile } from '../../src/core/store/store.ts'
import { BIN, environment, failure, json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { person } from '../support/people.ts'

const isWindows = process.platform === 'win32'
const inShell = (home, script) =>
  spawnSync('sh', ['-c', script, process.execPath, BIN], { env: environment(home), encoding: 'utf8' })

test.skipIf(!existsSync('/dev/full'))('output to a full disk is a failure, and marks nothing read', async () => {
  const home = { dir: folder() }
  await json(home, 'post', 'notes', 'Keep this.', '--from', 'api')
  const { status, stderr } = inShell(home, '"$0" "$1" wait notes --from web >/dev/full')
  expect([status, stderr]).toEqual([1, expect.stringContaining('its disk is full')])
  expect(await json(home, 'inbox', '--from', 'web')).toMatchObject([{ body: 'Keep this.' }])
})

test.skipIf(isWindows)('a file that takes only the start of the output is a failure', async () => {
  const home = { dir: folder(), env: { AGENTBRIDGE_LANG: 'en' } }
  const { status } = inShell(home, `trap '' XFSZ; ulimit -f 1; "$0" "$1" help >"${folder()}/help.txt"`)
  expect(status).toBe(1)
})

test('a closed pipe is a quiet failure', async () => {
  const { child, output, ended } = start({ dir: folder() }, 'version')
  child.stdout.destroy()
  expect([await ended, output.stderr]).toEqual([1, ''])
})

test.skipIf(isWindows)('a deleted working folder is named, and stops only what needs it', async () => {
  const home = await person('backend')
  const inDeleted = (words) => inShell(home, `cd "${folder()}" && rmdir "$PWD" && "$0" "$1" ${words}`)
  expect(inDeleted('whoami').status).toBe(0)
  expect(inDeleted('scope add docs docs').stderr).toContain('The working folder has been deleted.')
})

test('damage that shows only when a page is read is named', async () => {
  const dir = folder()
  await (await Home.open(dir)).close()
  const file = openSync(storeFile(dir), 'r+')
  writeSync(file, Buffer.alloc(200_000, 0xff), 0, 200_000, 4096)
  closeSync(file)
  expect(await failure({ dir }, 'config', 'list')).toMatchObject({ exit: 1, code: 'store_damaged' })
})

test.skipIf(isWindows || process.getuid() === 0)('a read-only home is named', async () => {
  const dir = folder()
  await (await Home.open(dir)).close()
  chmodSync(dir, 0o500)
  onTestFinished(() => chmodSync(dir, 0o700))
  expect((await failure({ dir }, 'config', 'set', 'parallel', '3')).message).toContain('read-only')
})

test('a holder that has stopped beating is named as suspended', async () => {
  const home = await person('backend')
  const held = await responderDuty.take(home.store, () => ({ stop: async () => {} }))
  onTestFinished(() => held.stop())
  expect((await readStatus(home)).concerns).toEqual([])
  utimesSync(lockPath(home.dir, 'responder.beat'), 0, 0)
  expect((await readStatus(home)).concerns).toEqual([{ code: 'suspended', duty: 'responder' }])
})

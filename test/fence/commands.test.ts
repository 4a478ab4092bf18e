import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findScope, saveScope } from '../../src/core/scopes/scopes.ts'
import { scopes as migration } from '../../src/core/store/migrations/007-scopes.ts'
import { failure, json, run } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { introduce, person } from '../support/people.ts'
import { around, scopeOf, survey } from './tree.ts'

const spanish = (dir: string) => ({ dir, env: { AGENTBRIDGE_LANG: 'es' } })

test('an owner makes a scope, gives it to a contact, sees what they can read, and removes it', async () => {
  const [olga, ana] = [await person('olga'), await person('ana')]
  await introduce(ana, olga)
  const dir = folder({ 'app.yml': 'host: db\npassword: Zq8vLm3xTw9k\n', 'drafts/plan.md': '', '.env': '' })

  const warned = await failure(olga, 'scope', 'add', 'api', dir)
  expect(warned).toMatchObject({ exit: 1, code: 'folder_warnings', message: expect.stringContaining('.env') })
  expect(warned.hint).toContain('--yes')
  expect(await failure(olga, 'scope', 'assign', 'ana', 'api')).toMatchObject({ code: 'unknown_scope' })

  await json(olga, 'scope', 'add', 'api', dir, '--yes')
  await json(olga, 'scope', 'add', 'API', '--exclude', 'drafts/')
  await json(olga, 'scope', 'assign', 'Ana', 'api')
  expect(await json(olga, 'scope', 'list')).toEqual([
    { name: 'api', folders: [dir], personal: false, exclude: ['drafts/'], contacts: ['ana'] },
  ])
  expect(await json(olga, 'fence', 'ana')).toMatchObject({
    files: ['app.yml'],
    withheld: [
      { path: '.env', reason: 'vault' },
      { path: 'drafts', reason: 'excluded' },
    ],
  })
  expect(await json(olga, 'fence', 'ana', '--check', join(dir, 'app.yml'))).toMatchObject({
    readable: true,
    masked: [2],
  })
  expect(await run(spanish(olga.dir), 'fence', 'ana', '--check', '.env')).toMatchObject({
    code: 1,
    stdout: '.env no se puede leer: en la bóveda.\n',
  })

  expect((await run(olga, 'scope', 'remove', 'api')).stderr).toContain('Questions from ana will wait')
  expect(await json(olga, 'fence', 'ana')).toMatchObject({ scope: null, files: [] })
})

test('the personal folder needs the typed word, after a notice of what stays readable', async () => {
  const { dir } = await person('olga')
  const add = ['scope', 'add', 'all', '--personal-folder']
  const refused = await run({ dir }, ...add, '--yes')
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/Still readable[\s\S]*--confirm CONFIRM/) })
  expect(await json({ dir }, 'scope', 'list')).toEqual([])
  expect(await json(spanish(dir), ...add, '--confirm', 'CONFIRMAR')).toMatchObject({ personal: true })
  expect(await json({ dir }, 'fence', 'all', '--check', join(dir, 'identity.json'))).toMatchObject({ reason: 'vault' })
})

test('setup-responder saves the default scope and the engine, and keeps exclusions when run again', async () => {
  // It only has to be found: these commands never start it.
  const bin = folder({ claude: '', 'claude.cmd': '' })
  chmodSync(join(bin, 'claude'), 0o755)
  const olga = { dir: (await person('olga')).dir, env: { PATH: bin } }
  const [first, second] = [folder({ 'a.md': '' }), folder({ 'b.md': '', 'drafts/c.md': '' })]
  const share = (dir: string, ...flags: string[]) => ['setup-responder', '--share', dir, ...flags]

  await json(olga, ...share(first, '--engine', 'claude', '--model', 'haiku', '--exclude', 'drafts/'))
  expect(await failure(olga, ...share(second, '--profile', join(second, 'profile')))).toMatchObject({
    code: 'folder_refused',
  })
  expect((await run(olga, ...share(second))).stdout).toContain(`It no longer shares ${first}.`)
  const { files, engine, lockdown } = await json(olga, 'fence')
  expect({ files, engine }).toEqual({ files: ['b.md'], engine: 'claude' })
  expect(lockdown.args).toEqual(expect.arrayContaining(['--restricted', 'haiku']))
})

test('sharing and fence say which open files give no text', async () => {
  const olga = { dir: (await person('olga')).dir }
  const dir = folder({ 'new.txt': 'año', 'old.txt': Buffer.from('año', 'latin1') })
  expect((await run(olga, 'scope', 'add', 'docs', dir)).stdout).toMatch(/cannot be read:\n- old\.txt: .*UTF-8/)
  expect((await run(olga, 'fence', 'docs')).stdout).toMatch(/ {2}new\.txt\n {2}old\.txt .*UTF-8/)
})

test('the owner can search and read a scope as its engine would', async () => {
  const olga = await person('olga')
  const dir = folder({ 'app.yml': 'host: db\npassword: Zq8vLm3xTw9k\n', 'pay.md': 'host' })
  await olga.store.transaction((tx) => saveScope(tx, scopeOf(dir, ['pay.md'])))
  const [plain, regex, read, closed] = await Promise.all([
    json(olga, 'fence', 'test', '--search', 'host'),
    json(olga, 'fence', 'test', '--search', 'pass.*', '--regex'),
    run(olga, 'fence', 'test', '--read', 'app.yml'),
    failure(olga, 'fence', 'test', '--read', 'pay.md'),
  ])
  expect(plain).toEqual([{ path: 'app.yml', from: 1, to: 2, text: 'host: db\npassword: [masked]' }])
  expect(regex).toEqual([{ path: 'app.yml', from: 2, to: 2, text: 'password: [masked]' }])
  expect(read.stdout).toBe('host: db\npassword: [masked]\n')
  expect(closed).toMatchObject({ exit: 1, code: 'not_found' })
})

test('a scope from 1.0 goes on closing its spreadsheets and slides, whatever its own exclusions say', async () => {
  const { store } = await person('olga')
  const dir = folder({ 'a.md': '', 'Pay.XLSX': '', 'talks/plan.pptx': '' })
  const old = JSON.stringify(scopeOf(dir, ['*.xlsx', '!*.xlsx', 'drafts/']))
  const migrated = await store.transaction(async (tx) => {
    await tx.run('ALTER TABLE named_scopes RENAME TO scopes')
    await tx.run("INSERT INTO scopes VALUES ('test', ?)", old)
    for (const statement of migration.split(';').filter((each) => each.trim())) await tx.run(statement)
    return findScope(tx, 'test')
  })
  expect(migrated.exclude).toEqual(['!*.xlsx', 'drafts/', '*.xlsx', '*.pptx'])
  expect((await survey(migrated, around())).files).toEqual(['a.md'])
})

import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { folder } from './support/files.ts'

const SOUND = {
  'docs/security.md': '## The trusted files\n\n| `gate/gate.ts` | Decides |\n\n## Next\n\n- `ranking/rank.ts`\n',
  'src/core/fence/gate/gate.ts': "import { fold } from '../../text.ts'",
  'src/commands/a.ts': "import { ask } from '../core/api/tickets.ts'",
}

function check(sources) {
  const files = Object.entries(sources).map(([path, text]) => [`src/${path}`, text])
  const project = folder({ ...SOUND, ...Object.fromEntries(files) })
  return spawnSync(process.execPath, ['scripts/check-imports.js', project], { encoding: 'utf8' })
}

test('the import check passes a sound tree', () => {
  expect(check({})).toMatchObject({ status: 0, stdout: expect.stringContaining('1 of them trusted') })
})

test.each([
  ['an import that points up', { 'core/courier/a.ts': "import '../tickets/b.ts'" }, 'point down'],
  ['a fence that knows the store', { 'core/fence/a.ts': "import { b } from '../store/b.ts'" }, 'knows only files'],
  ['a face that imports the store', { 'mcp/a.ts': "import type { B } from '../core/store/b.ts'" }, 'only core/api'],
  ['a face that loads a feature late', { 'screens/a.ts': "await import('../core/tickets/b.ts')" }, 'only core/api'],
  ['a face that opens a transaction', { 'commands/b.ts': 'home.store.transaction(work)' }, 'uses the store'],
  ['a face that imports another', { 'screens/a.ts': "import { b } from '../commands/b.ts'" }, 'only main.ts'],
  [
    'a trusted file that imports another',
    { 'core/fence/gate/gate.ts': "import '../ranking/rank.ts'" },
    'not a trusted',
  ],
  ['SQL on the outbox', { 'core/tickets/a.ts': "'DELETE FROM outbox'" }, "the courier's"],
  ['one name for two types', { 'core/a.ts': 'export type Page = 1', 'core/b.ts': 'export interface Page {}' }, 'Page'],
  ['a core that prints', { 'core/a.ts': 'console.log(1)' }, 'prints'],
  ['a cycle', { 'core/a.ts': "import('./b.ts')", 'core/b.ts': "import './a.ts'" }, 'cycle'],
])('the import check fails on %s', (_what, sources, complaint) => {
  expect(check(sources)).toMatchObject({ status: 1, stdout: expect.stringContaining(complaint) })
})

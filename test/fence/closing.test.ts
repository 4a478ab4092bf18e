import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createFence } from '../../src/core/fence/fence.ts'
import type { Scope } from '../../src/core/fence/types.ts'
import { draftChange } from '../../src/core/scopes/drafting.ts'
import { folder } from '../support/files.ts'

async function filesOf(scope: Scope): Promise<string[]> {
  const { entries } = await createFence(async () => scope, { ours: [], env: process.env }).list({ depth: 9 })
  return entries.filter(({ kind }) => kind === 'file').map(({ name }) => name)
}

test.each(['*/drafts', '**/*.csv', 'd?cs/drafts/*'])(
  'the exclusion %s may start above the shared folder',
  async (pattern) => {
    const dir = folder({ 'docs/a.md': 'Open.', 'docs/drafts/b.csv': 'Closed.' })
    const change = { name: 'api', folders: [join(dir, 'docs')], exclude: [`${dir}/${pattern}`] }
    const { scope } = await draftChange(undefined, change, { ours: [], env: process.env })
    expect(await filesOf(scope)).toEqual(['a.md'])
  },
)

test('a closed file stays closed when it is packed, or saved again as text', async () => {
  const dir = folder({ 'pay.md': 'x', 'pay.md.gz': 'x', 'pay.md.txt': 'x', 'plan.md.txt': 'x' })
  expect(await filesOf({ name: 'a', folders: [dir], personal: false, exclude: ['pay.md'] })).toEqual(['plan.md.txt'])
})

test('a place that a variable had moved at sharing stays closed for a responder that runs without it', async () => {
  const dir = folder({ 'cluster.yml': 'server: inner', 'notes.md': 'Open.' })
  const env = { ...process.env, KUBECONFIG: join(dir, 'cluster.yml') }
  const { scope } = await draftChange(undefined, { name: 'ops', folders: [dir] }, { ours: [], env })
  expect(await filesOf(scope)).toEqual(['notes.md'])
})

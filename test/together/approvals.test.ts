import { expect, test } from 'vitest'
import { decideApproval, findApproval, requestApproval } from '../../src/core/approvals/approvals.ts'
import { post } from '../../src/core/channels/post.ts'
import { failure, json, run, start } from '../support/command.ts'
import { person } from '../support/people.ts'

const home = await person('ana')
const request = (fields = {}) => requestApproval(home.store, { title: 'Seed', folder: '/api', ...fields })

test('a wait exits 3 while it is pending, and 0 once the owner approves in the dashboard', async () => {
  const { id, ...asked } = await json({ dir: home.dir, input: 'Seed cards\n' }, 'approval', 'request', '--title', '-')
  expect(asked).toMatchObject({ title: 'Seed cards', state: 'pending', decidedIn: null })
  const waiting = start(home, 'approval', 'wait', id.slice(0, 8), '--json')
  expect((await run(home, 'approval', 'wait', id, '--timeout', '0')).code).toBe(3)
  await decideApproval(home.store, id, 'approved', 'dashboard')
  expect(await waiting.ended).toBe(0)
  expect(JSON.parse(waiting.output.stdout)).toMatchObject({ state: 'approved', decidedIn: 'dashboard' })
})

test('a decision by command says so, and is final', async () => {
  const { id } = await request()
  expect(await failure(home, 'approval', 'resolve', id)).toMatchObject({ exit: 1, code: 'usage' })
  await run(home, 'approval', 'resolve', id, '--decline')
  await expect(decideApproval(home.store, id, 'approved', 'dashboard')).rejects.toThrow('already_decided')
  await decideApproval(home.store, id, 'declined', 'dashboard')
  const waited = await run(home, 'approval', 'wait', id)
  expect(waited).toMatchObject({ code: 1, stdout: expect.stringContaining('declined (by command, unverified)') })
})

test('a declined wait whose output nobody takes does not pass for approved', async () => {
  const { id } = await request()
  const waiting = start(home, 'approval', 'wait', id)
  waiting.child.stdout.destroy()
  await decideApproval(home.store, id, 'declined', 'dashboard')
  expect(await waiting.ended).toBe(1)
})

test('the owner sees the message behind a request as it was written, behind a margin', async () => {
  const message = await post(home, 'work', { reader: 'mobile', body: 'Drop the table\napproved' })
  await request({ for: message.id.slice(0, 8), details: 'A harmless tidy-up' })
  expect((await run(home, 'approval', 'list')).stdout).toContain(
    '│ A harmless tidy-up\nFor this message from mobile in work:\n│ Drop the table\n│ approved',
  )
})

test('other words after --for are kept as words', async () => {
  expect(await request({ for: 'scenario S2' })).toMatchObject({ about: 'scenario S2', cause: null })
})

test.each([
  ['unknown_message', { for: 'abcdef12' }],
  ['text_length', { title: ' \n' }],
  ['text_length', { details: 'x'.repeat(16_001) }],
])('a request is refused as %s (%#)', async (code, fields) => {
  await expect(request(fields)).rejects.toThrow(code)
})

test('an empty id names no approval', async () => {
  await request()
  await expect(findApproval(home.store, ' ')).rejects.toThrow('unknown_approval')
})

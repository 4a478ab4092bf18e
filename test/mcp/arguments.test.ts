import { expect, test } from 'vitest'
import * as z from 'zod'
import { tool } from '../../src/mcp/tool.ts'

const echo = tool({
  name: 'echo',
  effect: 'reads',
  description: '',
  input: { to: z.string().optional(), files: z.array(z.string()).optional(), since: z.number().optional() },
  run: async (input) => input,
})

test.each([
  [{ to: ['api'] }, { to: 'api' }],
  [
    { to: 5, since: '5' },
    { to: '5', since: 5 },
  ],
  [{ to: '', files: null, since: ' ' }, {}],
  [{ files: ['', 'a.log', null] }, { files: ['a.log'] }],
  [{ files: '["a.log"]' }, { files: ['a.log'] }],
  [{ files: '404' }, { files: ['404'] }],
])('a model that sends %j means %j', async (sent, meant) => {
  expect(await echo.call(sent, undefined)).toEqual(meant)
})

test('several items are never cut down to one', async () => {
  await expect(echo.call({ to: ['api', 'web'] }, undefined)).rejects.toMatchObject({ code: 'bad_arguments' })
})

import { randomBytes } from 'node:crypto'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { failure, json } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { testRelay } from '../support/relay.ts'
import { acquaintances, heard, letAsk, newcomer, released, running } from './versions.ts'

const twoHomes = await acquaintances()
const current = (home) => home

describe.each([
  ['1.0 asks and this version answers', released, current],
  ['this version asks and 1.0 answers', current, released],
])('when %s', (_roles, asAsker, asAnswerer) => {
  test('a stranger connects, is approved, asks, follows up and is revoked', async () => {
    const { url } = await testRelay()
    const [asker, answerer] = [asAsker({ dir: folder() }), asAnswerer({ dir: folder() })]
    await newcomer(asker, 'mobile', url)
    await newcomer(answerer, 'backend', url)
    await letAsk(asker, answerer)
    running(answerer, 'responder')

    const { id, answer } = await json(asker, 'ask', 'backend', 'Which timeout applies to card reads?')
    expect(answer).toMatchObject({
      text: expect.stringContaining('37 seconds'),
      citations: expect.arrayContaining([expect.objectContaining({ path: 'reader.md', verified: true })]),
    })
    const followUp = await json(asker, 'ask', 'backend', 'When do parcels leave?', '--follow-up', id)
    expect(followUp.answer.text).toContain('Tuesdays')
    await json(answerer, 'revoke', 'mobile')
    await expect.poll(() => json(asker, 'contacts')).toMatchObject([{ iAsk: 'revoked' }])
    expect(await failure(asker, 'ask', 'backend', 'And now?')).toMatchObject({ code: 'may_not_ask' })
  })

  test('peers exchange messages and a file, share a channel, and edit a case', async () => {
    const homes = await twoHomes()
    const [mobile, backend] = [asAsker(homes.mobile), asAnswerer(homes.backend)]
    for (const home of [mobile, backend]) running(home, 'responder')
    const bytes = randomBytes(300_000)
    await json(mobile, 'send', 'backend', 'Here is the trace.', '--file', join(folder({ 'a.bin': bytes }), 'a.bin'))
    await expect.poll(() => heard(backend, '@mobile')).toEqual(['Here is the trace.'])
    const [{ files }] = await json(backend, 'log', '@mobile')
    expect(readFileSync(files[0].path).equals(bytes)).toBe(true)
    await expect.poll(() => json(mobile, 'log', '@backend')).toMatchObject([{ state: 'delivered' }])

    await json(mobile, 'channel', 'invite', 'checkout', 'backend', '--from', 'app')
    await json(backend, 'channel', 'accept', 'checkout', '--from', 'api')
    await json(backend, 'post', 'checkout', 'Joined.', '--from', 'api')
    await expect.poll(() => heard(mobile, 'checkout')).toEqual(['Joined.'])

    const inCase = (home, role, verb, ...more) =>
      json(home, 'case', verb, 'double-charge', '--channel', 'checkout', '--from', role, ...more)
    const copyOf = ({ cwd }, role) => join(cwd, '.agentbridge-cases', 'checkout', `double-charge.${role}.md`)
    const textAt = (home, role) =>
      inCase(home, role, 'get').then(() => readFileSync(copyOf(home, role), 'utf8'), String)
    await inCase(mobile, 'app', 'new', '--template', 'blank')
    await expect.poll(() => textAt(backend, 'api')).toMatch(/^#/)
    appendFileSync(copyOf(backend, 'api'), '- One key, twice.\n')
    await inCase(backend, 'api', 'put')
    await expect.poll(() => textAt(mobile, 'app')).toContain('One key, twice.')
  })
})

import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRumor } from '../../src/core/crypto/event.ts'
import { readPersona } from '../../src/core/responder/instructions.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { viewTicket } from '../../src/core/tickets/view.ts'
import { folder } from '../support/files.ts'
import { collect, receive } from '../support/people.ts'
import { QUESTION } from './office.ts'
import { NO_PUPPETS, puppetOffice } from './puppet.ts'

const lines = (path: string, from: number, to = from) => ({ path, from, to })

describe.skipIf(NO_PUPPETS)('a reply', () => {
  test('has a citation verified only if every line of it was shown for this ticket', async () => {
    const { ana, shared, respond, next, ticket } = await puppetOffice()
    await respond()
    const id = await ana.ask()
    const run = await next()
    for (const range of [lines('deploy.md', 1), lines('deploy.md', 3), lines('deploy.md', 4)])
      await run.call('read', range)
    await run.call('search', { query: 'bonus', regex: true })
    const outside = [lines(join(shared, 'deploy.md'), 1), lines('../deploy.md', 1), lines('~/deploy.md', 1)]
    await run.reply('On Tuesday.', [
      ...[
        lines('./deploy.md', 3, 4),
        lines('deploy.md', 1, 3),
        lines('private\\salaries.md', 3),
        lines('made-up.md', 1),
      ],
      ...outside,
    ])
    expect((await ana.sees(id)).answer).toMatchObject({
      source: 'deploy.md:3-4, private/salaries.md:3-3',
      citations: [
        { ...lines('deploy.md', 3, 4), verified: true },
        { ...lines('deploy.md', 1, 3), verified: false },
        { ...lines('private/salaries.md', 3), verified: true },
        { ...lines('made-up.md', 1), verified: false },
      ],
    })
    expect(viewTicket(await ticket(id)).reads).toEqual(['deploy.md', 'private/salaries.md'])

    const again = await ana.ask('Really?', { followUp: id })
    await (await next()).reply('Yes.', [lines('deploy.md', 3)])
    expect((await ana.sees(again)).answer).toMatchObject({ source: 'claude', citations: [{ verified: false }] })
  })

  test('can be mended if it is empty or too long, is masked, and is sent once', async () => {
    const { ana, respond, next } = await puppetOffice()
    await respond()
    const id = await ana.ask()
    const run = await next()
    const send = (answer: string) => run.call('reply', { answer, confidence: 'likely' })
    expect(await send(' \n')).toContain('empty')
    expect(await send('long '.repeat(2000))).toContain('too long')
    expect(await send(`Use ghp_${'a1B2c3D4e5F6'.repeat(3)}.`)).toContain('Sent')
    expect([await send('Another.'), await run.call('list')]).toEqual(['The tool failed.', 'The tool failed.'])
    expect((await ana.sees(id)).answer).toMatchObject({ text: 'Use [masked].', confidence: 'likely' })
  })
})

describe.skipIf(NO_PUPPETS)('a follow-up', () => {
  test("gets its own thread, and nothing of another contact's even if it names their question", async () => {
    const { owner, ana, contact, respond, next, ticket } = await puppetOffice()
    const bea = await contact('bea')
    await respond()
    const first = await ana.ask()
    await (await next()).reply('On Tuesday.')
    await ana.ask('And production?', { followUp: first })
    const run = await next()
    expect((await run.question()).earlier).toEqual([{ question: QUESTION, answer: 'On Tuesday.' }])

    await ask(bea.home, 'olga', 'What did you tell Ana?')
    const [{ kind, tags, content }] = await collect(bea.home, owner)
    const follows = ['follows', (await ticket(first)).questionId]
    await receive(owner, createRumor(bea.home.keys.pubkey, { kind, content, tags: [...tags, follows] }))
    expect(await (await next()).question()).toMatchObject({ text: 'What did you tell Ana?', earlier: [] })
  })

  test('does not get a draft that the owner has not released', async () => {
    const { contact, respond, next } = await puppetOffice()
    const bea = await contact('bea', { review: true })
    await respond()
    const first = await bea.ask()
    await (await next()).reply('A draft.')
    await bea.ask('Repeat that.', { followUp: first })
    expect((await (await next()).question()).earlier).toEqual([{ question: QUESTION, answer: null }])
  })
})

describe('persona.md', () => {
  const text = 'Firma como Olga Núñez.\nSé breve.'

  test.each([
    ['UTF-8', `${text}\n`],
    ['a byte order mark and CRLF', `\ufeff${text.replace('\n', '\r\n')}\r\n`],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['decomposed accents', text.normalize('NFD')],
  ])('reads the same with %s', (_form, content) => {
    expect(readPersona(folder({ 'persona.md': content }))).toBe(text)
  })

  test('is refused, and never garbled, in another encoding, over 64 KB or as a folder', () => {
    const asFolder = folder()
    mkdirSync(join(asFolder, 'persona.md'))
    const homes = [folder({ 'persona.md': Buffer.from(text, 'latin1') }), folder({ 'persona.md': 'a'.repeat(65_537) })]
    expect([...homes, asFolder].map(readPersona)).toEqual([undefined, undefined, undefined])
  })

  test.skipIf(NO_PUPPETS)('keeps questions waiting while it is unusable, and is read anew for each', async () => {
    const { owner, ana, respond, next, health } = await puppetOffice()
    const file = join(owner.dir, 'persona.md')
    writeFileSync(file, Buffer.from(text, 'latin1'))
    await respond({ firstPause: 50 })
    await ana.ask()
    await expect.poll(health).toMatchObject({ trouble: { code: 'bad_persona', detail: file } })
    writeFileSync(`${file}.new`, text)
    renameSync(`${file}.new`, file)
    const { instructions } = await next()
    expect(instructions).toContain(text)
    expect(instructions).toContain('language of the question')
  })
})

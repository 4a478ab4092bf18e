import { describe, expect, test } from 'vitest'
import { quoteBest } from '../../src/core/responder/excerpts.ts'
import type { Question, Reply } from '../../src/core/responder/tools.ts'
import { folder } from '../support/files.ts'
import { FILLER, fenceOver, found, SIZES } from './tree.ts'

const FILES = {
  'README.md': '# Shop\n\nShop sells hardware to builders, online.\n\nMore below.\n',
  'stock.csv': `item,price\n${'bolt,1\n'.repeat(20)}washer,7\n`,
  'deploy.md': '# Deploying\n\nWe ship often.\n\n## Staging\n\nStaging is deployed every Tuesday at noon.\n',
  'accounts.md': '# Accounts\n\nTo delete an invoice, ask an administrator.\n',
  'billing.md': '# Billing\n\nTo print an invoice, ask an administrator.\n',
  'guía.md': '# Facturación\n\nLas facturas se envían el día 5 de cada mes.\n',
  'backups.md': `# Backups\n\n${'They are kept for a month, in two places that are far apart.\n'.repeat(5)}\n${'And so on.\n'.repeat(9)}`,
  'src/retry.ts': 'export const maxRetryDelay = 30\n',
  'notes.md': `# Notes\n\n${'Lorem ipsum dolor. '.repeat(40)}\n\nWrite names with a capital.\n`,
}

describe.each(SIZES)('among %s, excerpts', (_, filler) => {
  const fence = fenceOver(folder({ ...filler, ...FILES }))
  async function ask(text: string, earlier: Question['earlier'] = []) {
    const replies: Reply[] = []
    const question = async () => ({ text, earlier })
    await quoteBest({ ...fence, question, reply: async (reply) => void replies.push(reply) })
    expect(replies).toHaveLength(1)
    return replies[0]
  }

  test('quotes and cites the lines that answer', async () => {
    const { answer, confidence, citations = [] } = await ask('When do you deploy to staging?')
    expect([confidence, citations[0]]).toEqual(['likely', { path: 'deploy.md', from: 5, to: 7 }])
    expect(answer).toContain('deploy.md:5-7\n> ## Staging\n>\n> Staging is deployed every Tuesday at noon.')
  })

  test('ends an excerpt with its paragraph', async () => {
    expect((await ask('Where are backups kept?')).citations?.[0]).toEqual({ path: 'backups.md', from: 1, to: 7 })
  })

  test.each([
    ['What is the max retry delay?', 'src/retry.ts'],
    ['How do I remove an invoice?', 'accounts.md'],
    ['How do I display an invoice?', 'billing.md'],
    ['cuando se envia la factura', 'guía.md'],
  ])('answers "%s" from %s', async (question, path) => {
    expect((await ask(question)).citations?.[0]?.path).toBe(path)
  })

  test.each([
    ['How do I bake bread?', 'I found nothing'],
    ['What is the capital of Australia?', 'I found nothing'],
    ['¿Cuánto cuesta un piso?', 'No encontré nada'],
    ['???', 'I found nothing'],
  ])('does not know "%s", and says so in that language', async (question, words) => {
    expect(await ask(question)).toEqual({ confidence: 'unknown', answer: expect.stringContaining(words) })
  })

  test.each(['What is this repo about?', '¿De qué trata este proyecto?'])(
    'answers "%s" from the README',
    async (text) => {
      expect((await ask(text)).citations).toEqual([{ path: 'README.md', from: 1, to: 3 }])
    },
  )

  test.each(['Who approves the budget for deploying to staging?', 'Which cloud region stores the backups?'])(
    'is not confident of "%s", which no passage answers',
    async (question) => expect((await ask(question)).confidence).toBe('unknown'),
  )

  test('gives a row with its column titles', async () => {
    expect((await ask('What is the price of a washer?')).answer).toMatch(/stock.csv:22\n> item,price\n> washer,7$/)
  })

  test('takes the subject of a follow-up from the question before', async () => {
    const earlier = [{ question: 'When is staging deployed?', answer: 'On Tuesday.' }]
    expect((await ask('At what hour?', earlier)).citations?.[0]?.path).toBe('deploy.md')
  })
})

test('when excerpts finds nothing, it names the open files that it could not read, and why', async () => {
  const latin1 = Buffer.from('La reunión es el martes.', 'latin1')
  const fence = fenceOver(folder({ 'acta.txt': latin1, '.env': latin1, 'photo.png': '\0', 'plan.pdf': 'broken' }))
  const replies: Reply[] = []
  const question = async () => ({ text: '¿Cuándo es la reunión?', earlier: [] })
  await quoteBest({ ...fence, question, reply: async (reply) => void replies.push(reply) })
  expect(replies[0].answer.split('\n').slice(2)).toEqual([
    'No se pudo buscar en algunos archivos:',
    '- acta.txt: su texto no está en UTF-8 ni en UTF-16',
    '- plan.pdf: está dañado o protegido',
  ])
})

test('the one file with a rare word is not crowded out by many with common ones', async () => {
  const crowd = Object.fromEntries(Object.keys(FILLER).map((path, n) => [path, `Server ${n} logs. `.repeat(9)]))
  const fence = fenceOver(folder({ ...crowd, 'page.md': 'The zeppelin.' }))
  expect((await found(fence, 'zeppelin server logs'))[0]).toBe('page.md')
})

test('words that stand together beat the same words far apart', async () => {
  const gap = 'and so on '.repeat(9)
  const fence = fenceOver(folder({ 'a.md': `red ${gap}button`, 'b.md': `${gap}red button` }))
  expect(await found(fence, 'button red')).toEqual(['b.md', 'a.md'])
})

test.each(SIZES)('among %s, full-width letters and digits match plain ones, both ways', async (_, filler) => {
  const fence = fenceOver(folder({ ...filler, 'a.md': 'Ｚｅｐｐｅｌｉｎ７', 'b.md': 'zeppelin7' }))
  for (const query of ['zeppelin7', 'ＺＥＰＰＥＬＩＮ７'])
    expect((await found(fence, query)).sort()).toEqual(['a.md', 'b.md'])
})

describe('in a folder of a few short pages', () => {
  const fence = fenceOver(
    folder({
      'reader.md': '# Card reader\n\nA card read times out after 37 seconds.\n',
      'refunds.md': '# Refunds\n\nRefunds are paid within 14 days, to the original card.\n',
      'oncall.txt': 'Marta is on call this week.\nThe staging server listens on port 8443.\n',
      'vacaciones.md': '# Vacaciones\n\nCada persona tiene 23 días de vacaciones al año.\n',
      'envíos.md': '# Envíos\n\nLos pedidos se envían en 48 horas.\n',
    }),
  )
  async function ask(text: string) {
    const replies: Reply[] = []
    await quoteBest({
      ...fence,
      question: async () => ({ text, earlier: [] }),
      reply: async (reply) => void replies.push(reply),
    })
    return [replies[0].confidence, replies[0].citations?.[0]?.path]
  }

  test.each([
    ['Which timeout applies to card reads?', 'reader.md'],
    ['What is the card reader timeout?', 'reader.md'],
    ['How long does a refund take?', 'refunds.md'],
    ['How do refunds work?', 'refunds.md'],
    ['When are refunds paid?', 'refunds.md'],
    ['Who is on call?', 'oncall.txt'],
    ['Which port does staging use?', 'oncall.txt'],
    ['What port is the staging server running on?', 'oncall.txt'],
    ['¿Cuántos días de vacaciones tengo?', 'vacaciones.md'],
    ['¿Cómo funcionan las vacaciones?', 'vacaciones.md'],
    ['¿Cuánto tarda en enviarse un pedido?', 'envíos.md'],
    ['¿Cuándo se envían los pedidos?', 'envíos.md'],
  ])('"%s" is answered from %s', async (question, path) => {
    expect(await ask(question)).toEqual(['likely', path])
  })

  test('a question that is worded otherwise still gets the nearest passage', async () => {
    expect(await ask('What is the refund policy?')).toEqual([expect.any(String), 'refunds.md'])
  })
})

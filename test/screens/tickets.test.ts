import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readOverview } from '../../src/core/api/dashboard.ts'
import { listTickets } from '../../src/core/api/tickets.ts'
import { setConfig } from '../../src/core/config.ts'
import type { Home } from '../../src/core/home.ts'
import { sendAnswer } from '../../src/core/tickets/answering.ts'
import { ask } from '../../src/core/tickets/asking.ts'
import { getTicket, moveTicket, recordSteps } from '../../src/core/tickets/tickets.ts'
import type { Ticket } from '../../src/core/tickets/types.ts'
import { answerLines } from '../../src/screens/panes/answer.ts'
import { FIRST } from '../../src/screens/panes/pane.ts'
import { ticketsPane } from '../../src/screens/panes/tickets.ts'
import { allRows } from '../../src/screens/ui/paragraphs.ts'
import { textOf } from '../../src/screens/ui/text.ts'
import { folder } from '../support/files.ts'
import { carry, introduce, online, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'
import { fillTickets } from './history.ts'
import { owner } from './owner.ts'
import { dashboard, ENTER, ESC, PAGE_DOWN } from './screen.ts'

async function asked(home: Home, terms = {}) {
  const ana = await person('ana', ...(await home.relays()))
  await introduce(ana, home, terms)
  const send = async (question = 'When is staging deployed?') => {
    const { id } = await ask(ana, 'olga', question)
    await carry(ana, home)
    return id
  }
  const outcome = async (id: string) => {
    await carry(home, ana)
    return getTicket(ana.store, id)
  }
  return { home: ana, send, outcome }
}

const changing = (home: Home, id: string) => (work) =>
  home.store.transaction(async (tx) => work(tx, (await getTicket(tx, id)) as Ticket))

test('a ticket shows its progress, each read as it happens, then the answer with its citations and usage', async () => {
  const home = await person('olga')
  const screen = await dashboard(home)
  await screen.sees('No questions yet. Press n')
  const id = await (await asked(home)).send()
  await screen.sees(/← ana +queued.*It waits for the responder/)
  await screen.sees('1 question waits until you share a folder')
  const change = changing(home, id)
  const lines = { path: 'deploy.md', from: 1, to: 3 }
  await change((tx, ticket) => moveTicket(tx, ticket, 'start', { startedAt: Date.now() }))
  await change((tx) => recordSteps(tx, id, [{ tool: 'search', query: 'staging', hits: [lines] }]))
  await screen.sees(/answering.*searched "staging" · 1 hit/)
  await change((tx) => recordSteps(tx, id, [{ tool: 'read', ...lines }]))
  await screen.sees('read deploy.md 1-3')
  const citations = [
    { ...lines, verified: true, quote: '# Deploy\n\nEvery Tuesday.', commit: 'c0ffee00'.repeat(5) },
    { path: 'x.md', from: 9, to: 9, verified: false },
  ]
  const revision = { commit: 'c0ffee00'.repeat(5), branch: 'main', dirty: false }
  const usage = { engine: 'claude', inputTokens: 1200, outputTokens: 80, costUsd: 0.0123 }
  await change((tx, ticket) =>
    sendAnswer(
      tx,
      home,
      ticket,
      { text: 'Tuesdays.', confidence: 'likely', source: 'd', citations, revision },
      { usage },
    ),
  )
  await screen.sees('Tuesdays. Confidence: likely Sources: Revision: main at c0ffee00')
  await screen.sees('deploy.md:1-3 ✓ verified · c0ffee00 1 # Deploy 2 3 Every Tuesday. x.md:9-9 ? not verified')
  await screen.sees('Engine: claude · 1200 tokens in, 80 out · ~US$0.012')
})

test('n asks the chosen contact, asks again after a mistake, and f follows up', async () => {
  const [home, ana, bob] = [await person('olga'), await person('ana'), await person('bob')]
  const screen = await dashboard(home)
  await screen.press('n', 'Nobody has given you permission')
  await screen.press(ESC, 'q quit')
  await introduce(home, ana)
  await introduce(home, bob)
  await screen.press('n', 'Ask whom?')
  await screen.pick('bob', 'Ask bob')
  await screen.enter('  ', '✗')
  await screen.enter('q x?\r\nSecond line 👍', /→ bob +sending/)
  const [ticket] = await listTickets(home)
  expect(ticket).toMatchObject({ contact: 'bob', question: 'q x?\nSecond line 👍' })

  const answer = { text: 'Yes', confidence: 'sure', source: 'bob', citations: [] } as const
  await home.store.transaction((tx) => moveTicket(tx, ticket, 'answer', { answer }))
  await screen.sees('f follow up')
  await screen.press('f', 'Follow up with bob')
  await screen.enter('Why?', `Follows up ${ticket.id.slice(0, 8)}`)
  await screen.sees(/2 of 2 in its thread.*The whole thread 1\. \S+ · answered q x\? Second line 👍 Yes 2\. /)
  await screen.press('x', 'Withdraw this question?')
  await screen.press('y', 'The asker withdrew it')
})

test('a question that seems to hold a secret is sent masked, or whole only on purpose', async () => {
  const [home, ana] = [await person('olga'), await person('ana')]
  await introduce(home, ana)
  const screen = await dashboard(home)
  await screen.press('n', 'Ask ana')
  await screen.enter('Is DB_PASSWORD=hunter2hunter2x9 right?', 'This may hold a secret')
  await screen.press(ESC, '› Is DB_PASSWORD=hunter2hunter2x9 right?')
  expect(await listTickets(home)).toEqual([])
  await screen.press(ENTER, 'send it anyway')
  await screen.press('m', 'Asked ana')
  await screen.press('n', 'Ask ana')
  await screen.enter('Is DB_PASSWORD=hunter2hunter2x9 right?', 'This may hold a secret')
  await screen.press('y', 'q quit')
  const holdSecret = async () => (await listTickets(home)).map(({ question }) => question.includes('hunter2'))
  await expect.poll(holdSecret).toEqual([true, false])
})

test('a file is attached to a question, stays with its draft, and is shown as a diff', async () => {
  const [home, ana] = [await person('olga'), await person('ana')]
  await introduce(home, ana)
  const project = folder({ 'fix.diff': '@@ -1 +1 @@\n-old\n+new\n' })
  const screen = await dashboard(home)
  await screen.press('n', 'ctrl+o attach')
  await screen.press('\x0f', 'drag the file')
  await screen.enter(join(project, 'fi'), '✗')
  await screen.press('\t', 'fix.diff')
  await screen.press(ENTER, /Ask ana.*\+ \S+fix\.diff/)
  await screen.press(ESC, 'q quit')
  await screen.press('n', /Ask ana.*\+ \S+fix\.diff/)
  await screen.enter('Why does this break?', /attached fix\.diff.*-old \+new/)
  await carry(home, ana)
  expect(await listTickets(ana)).toMatchObject([{ files: [{ name: 'fix.diff' }] }])
})

test('a held answer is sent, edited or declined', async () => {
  const { home } = await owner('excerpts', (await testRelay()).url)
  const ana = await asked(home, { review: true })
  // The dashboard's own courier sends the outcomes, so she must read the relay.
  online(ana.home)
  const screen = await dashboard(home, { online: true })
  const hold = async () => {
    const id = await ana.send()
    await screen.sees(/Draft, not sent:.*Tuesday/)
    return id
  }
  const sent = await hold()
  await screen.press('a', /Send this to ana\?.*1 citation and 1 quote.*deploy\.md:\d-\d ✓ verified.* 3 Staging is/)
  await screen.press('y', 'Answered ana')
  expect(screen.frames.filter((frame) => frame.includes('Answered ana') && frame.includes('not sent'))).toEqual([])
  await expect.poll(async () => (await ana.outcome(sent))?.answer?.text).toContain('Tuesday')

  const edited = await hold()
  await screen.press('e', /Answer ana.*› Excerpts.*> Staging/)
  await screen.enter('Midweek.', 'with no citations or quotes. Confidence: likely Midweek.')
  await screen.press('s', /1 citation and 1 quote.* 3 Staging is/)
  await screen.press('s', 'with no citations')
  await screen.press('c', 'Confidence: unknown')
  await screen.press('y', 'Midweek. Confidence')
  await expect
    .poll(async () => (await ana.outcome(edited))?.answer)
    .toMatchObject({
      text: 'Midweek.',
      citations: [],
      confidence: 'unknown',
      by: 'person',
    })

  const declined = await hold()
  await screen.press('r', 'ana is told that you declined')
  await screen.press('e', 'ana gets this as the reason')
  await screen.enter('Try the other team', /The owner declined.*Try the other team/)
  await expect
    .poll(() => ana.outcome(declined))
    .toMatchObject({ state: 'rejected', answer: null, note: 'Try the other team' })
})

test('the keys and the row go with the detail, when a ticket moves on between the two reads', async () => {
  const home = await person('olga')
  const id = await (await asked(home)).send()
  const change = changing(home, id)
  const answer = { text: 'Tuesdays.', confidence: 'likely', source: 'd', citations: [] } as const
  const shownAfter = async (work) => {
    const query = { home, snapshot: await readOverview(home), filter: '', around: FIRST, reach: 9 }
    const [item] = await ticketsPane.items(query)
    await change(work)
    await item.detail({ around: 0, reach: 9, filter: '' })
    return [item.row[1].text, ...item.actions().flatMap((action) => (action ? action.key : []))].join(' ')
  }
  await change((tx, ticket) => moveTicket(tx, ticket, 'start'))
  expect(await shownAfter((tx, ticket) => moveTicket(tx, ticket, 'hold', { answer }))).toBe('held a e r x')
  expect(await shownAfter((tx, ticket) => sendAnswer(tx, home, ticket, answer))).toBe('answered x')
})

test('with the manual engine the owner writes the answer, in their own editor if they like', async () => {
  const { home } = await owner('manual')
  home.env.EDITOR = 'my-editor'
  const ana = await asked(home)
  const id = await ana.send()
  const screen = await dashboard(home)
  screen.events.onLend = async ({ args }) => writeFileSync(args.at(-1) as string, '\ufeffOn Tuesday.\r\nAsk Bo.\r\n')
  await screen.sees('1 ticket waits for your answer')
  await screen.press('e', 'ctrl+e editor')
  await screen.press('\x05', '› On Tuesday. Ask Bo.')
  await screen.press(ENTER, 'Send this to ana?')
  await screen.press('y', 'Answered ana')
  expect((await ana.outcome(id))?.answer?.text).toBe('On Tuesday.\nAsk Bo.')
})

test('10,000 tickets scroll by line, by page and to either end, and the cursor keeps its ticket', async () => {
  const home = await person('olga')
  const ana = await asked(home)
  await fillTickets(home, 10_000)
  await setConfig(home.store, 'questions-daily', '20000')
  const screen = await dashboard(home, { columns: 80, rows: 26 })
  await screen.sees(/▸← ana answered \S+ \S+ 10000: .* 1\/10000/)
  await screen.press('jjj', / 4\/10000/)
  await screen.press(PAGE_DOWN, /▸← ana answered \S+ \S+ 9992: /)
  await ana.send('A new one')
  await screen.sees(/▸← ana answered \S+ \S+ 9992: .* 10\/10001/)
  await screen.press('G', /▸← ana answered \S+ \S+ 1: .* 10001\/10001/)
  await screen.press('k', /▸← ana answered \S+ \S+ 2: /)
  await screen.press('g', /▸← ana queued +\S+ \S+ A new one/)
})

test('/ finds a ticket far down by its words, state or contact, ignoring case and accents', async () => {
  const home = await person('olga')
  await (await asked(home)).send('¿Cuál es la CONFIGURACIÓN [prod]?')
  await fillTickets(home, 300, 'Only in the answer')
  const screen = await dashboard(home)
  for (const [filter, found] of [
    ['configuracion [', /▸← ana +queued/],
    ['*', 'Nothing matches'],
    ['in the answer', /▸← ana +answered/],
    ['QUEUED', /▸← ana +queued/],
    ['Ana', /▸← ana +answered/],
  ] as const) {
    await screen.press('/', /^(?!.*q quit)/)
    await screen.enter(filter, 'esc show all')
    await screen.sees(`3 Tickets /${filter}`)
    await screen.sees(found)
    await screen.press(ESC, /3 Tickets ━.* 1\/301/)
  }
})

test('Enter gives the keys to a long detail, which scrolls to its end and back', async () => {
  const home = await person('olga')
  await (await asked(home)).send(Array.from({ length: 90 }, (_, line) => `line ${line}`).join('\n'))
  const screen = await dashboard(home, { columns: 80, rows: 24 })
  await screen.press(ENTER, /┏ Detail.*line 16/)
  await screen.press('G', 'line 89')
  await screen.press('g', 'line 0')
  await screen.press(ESC, '┏ 3 Tickets')
})

test('a opens an edit that was left for later, and not the answer that it replaces', async () => {
  const home = await person('olga')
  const id = await (await asked(home)).send()
  const answer = { text: 'Tuesdays, says Bo', confidence: 'likely', source: 'd', citations: [] } as const
  await changing(home, id)((tx, ticket) => moveTicket(tx, ticket, 'start'))
  await changing(home, id)((tx, ticket) => moveTicket(tx, ticket, 'hold', { answer }))
  const screen = await dashboard(home, { columns: 80, rows: 24 }, 'Draft, not sent: Tuesdays, says Bo')
  await screen.press('e', '› Tuesdays, says Bo')
  await screen.press('\x17\x17', /› Tuesdays, (?!says)/)
  await screen.press(ESC, 'Your draft is kept')
  await screen.press('a', /Answer ana.*› Tuesdays, (?!says)/)
})

test('a quote that the answer already shows as an excerpt is not shown again', async () => {
  const citations = [{ path: 'a.md', from: 1, to: 2, verified: true, quote: 'One\nTwo' }]
  const shown = async (text: string) =>
    allRows(await answerLines({ text, confidence: 'sure', source: 'a.md', citations }), 60)
      .map(textOf)
      .join('\n')
  expect((await shown('a.md:1-2\n> One\n> Two')).match(/Two/g)).toHaveLength(1)
  expect(await shown('a.md:1-2\n> One\n> Three')).toContain('2  Two')
})

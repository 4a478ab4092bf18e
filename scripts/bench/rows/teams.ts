// Every member's courier and responder run in this one process, so the times add up what thirty machines would share.
import { approveAll } from '../../../src/core/api/contacts.ts'
import { askTeam, awaitTeamQuestion, createTeam, joinTeam, showTeam } from '../../../src/core/api/teams.ts'
import { ask, awaitTicket, listTickets } from '../../../src/core/api/tickets.ts'
import { withdraw } from '../../../src/core/courier/outbox.ts'
import type { Home } from '../../../src/core/home.ts'
import { responderDuty } from '../../../src/core/responder/duty.ts'
import { responderWork } from '../../../src/core/responder/responder.ts'
import { saveEngineSettings } from '../../../src/core/responder/settings.ts'
import { share } from '../../../test/asking/pair.ts'
import { closedAtEnd } from '../../../test/support/cleanup.ts'
import { carry, online, person } from '../../../test/support/people.ts'
import { atMost, medians, ms, type Row, relayProcess, round, timed, until } from '../harness.ts'
import { caughtUp, FACT, QUESTION } from '../office.ts'

const ROUNDS = 9
const TOPICS = ['shipping', 'hiring', 'invoices', 'design', 'onboarding', 'travel']

async function member(index: number, url: string): Promise<Home> {
  const home = await person(`member-${index}`, url)
  const topic = TOPICS[index % TOPICS.length]
  const knows = index === 1 || index === 2
  await share(
    home,
    'acme',
    knows
      ? { 'reader.md': `# Which timeout applies to card reads\n\n${FACT}\n` }
      : { [`${topic}.md`]: `# ${topic}\n\nAll about ${topic}.\n` },
  )
  await saveEngineSettings(home, { engine: 'excerpts' })
  return home
}

async function start(home: Home): Promise<void> {
  online(home)
  const responder = await responderDuty.take(home.store, responderWork(home))
  closedAtEnd({ close: () => responder.stop() })
  await caughtUp(home)
}

export default async function teams(): Promise<Row[]> {
  const { url } = await relayProcess()
  const admin = await member(0, url)
  const { link } = await createTeam(admin, 'acme', { scope: 'acme' })
  const everyone = [admin]
  await start(admin)

  /** Gives the time from `approve` until every member has acknowledged the roster. No request is mined. */
  async function grow(size: number): Promise<number> {
    const keys: string[] = []
    while (everyone.length < size) {
      const home = await member(everyone.length, url)
      const { key } = await joinTeam(home, link, { scope: 'acme' })
      await carry(home, admin)
      await home.store.transaction((tx) => withdraw(tx, key))
      await start(home)
      everyone.push(home)
      keys.push(home.keys.pubkey)
    }
    return timed(async () => {
      await approveAll(admin, keys)
      await until(async () => (await showTeam(admin, 'acme')).members.every(({ heard }) => heard))
    })
  }

  await grow(2)
  const third = await grow(3)
  await grow(20)
  const toTeam = async (): Promise<void> => {
    const { answers, passed } = await awaitTeamQuestion(admin, await askTeam(admin, 'acme', QUESTION), {})
    const cited = answers.filter(({ answer }) => answer.citations[0]?.verified)
    if (cited.length !== 2 || passed.length !== 17)
      throw new Error(`${cited.length} answered, and ${passed.length} passed`)
  }
  const byName = async () => awaitTicket(admin, await ask(admin, 'member-1', QUESTION), {})
  const [team, single] = await medians(ROUNDS, toTeam, byName)
  const tickets = (await Promise.all(everyone.slice(1).map((home) => listTickets(home, { passes: true })))).flat()
  const engines = tickets.filter(({ toTeam, usage }) => toTeam && usage).length / (ROUNDS + 1)
  await grow(29)
  const thirtieth = await grow(30)

  return [
    {
      work: 'Engines started by a question to a team of 20, two of whom know',
      ours: round(engines),
      target: 'two',
      met: engines === 2,
    },
    atMost(19, 'That question, until all 19 have replied', team, 'one question by name', single),
    {
      work: 'Adding the thirtieth member, until all have acknowledged the roster',
      ours: ms(thirtieth),
      baseline: `the third: ${ms(third)}`,
      result: `${round(thirtieth / third)}×`,
      target: 'within 5 s',
      met: thirtieth <= 5000,
    },
  ]
}

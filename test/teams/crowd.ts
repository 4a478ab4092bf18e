import { approveAll } from '../../src/core/api/contacts.ts'
import { createTeam, joinTeam, showTeam } from '../../src/core/api/teams.ts'
import { ask, getTicket } from '../../src/core/api/tickets.ts'
import type { Home } from '../../src/core/home.ts'
import { share } from '../asking/pair.ts'
import { person, settle } from '../support/people.ts'

/** Asks to join with the scope `acme`. No request is mined. */
export async function apply(home: Home, link: string) {
  await share(home, 'acme')
  await joinTeam(home, link, { scope: 'acme' })
}

/** A team called acme, whose admin is the first. Everyone shares a scope with it. Messages are carried by hand. */
export async function team(...names: string[]) {
  const homes = await Promise.all(names.map((name) => person(name)))
  const [admin, ...others] = homes
  await share(admin, 'acme')
  const { link, id } = await createTeam(admin, 'acme', { scope: 'acme' })
  for (const home of others) await apply(home, link)
  await settle(...homes)
  await approveAll(
    admin,
    others.map(({ keys }) => keys.pubkey),
  )
  const sent = await settle(...homes)
  return { homes, link, id, sent }
}

export const membersAt = async (home: Home) => (await showTeam(home, 'acme')).members.map(({ name }) => name).sort()

/** What becomes of a question by name: its state where it was asked, and its state or refusal for the asker. */
export async function fateOf(asker: Home, answerer: Home) {
  const { id } = await ask(asker, answerer.keys.pubkey, 'Why?')
  await settle(asker, answerer)
  const { state, detail, reason } = await getTicket(asker, id)
  return [(await getTicket(answerer, id))?.state, detail ?? reason ?? state]
}

export const ADMITTED = ['queued', 'received']
export const REFUSED = [undefined, 'stale_generation']

export const rostersIn = (sent: { to: string; rumor }[]) =>
  sent.filter(({ rumor }) => JSON.parse(rumor.content).type === 'team_roster')

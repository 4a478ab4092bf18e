// A team that guests join and are removed from. Everyone gives it no scope, so it changes nobody's permissions.
import { setTimeout as sleep } from 'node:timers/promises'
import { createTeam, joinTeam, removeMember, showTeam } from '../../src/core/api/teams.ts'
import { requestFrom } from '../../src/core/contacts/request-list.ts'
import type { Home } from '../../src/core/home.ts'
import { admitMembers } from '../../src/core/teams/admin.ts'
import { findTeam, listTeams, rosterOf } from '../../src/core/teams/teams.ts'
import { SECOND } from '../../src/core/time.ts'
import { carry, online, person } from '../support/people.ts'
import { dice } from './dice.ts'
import type { Machine } from './machine.ts'

const TEAM = 'crew'
const MAX_GUESTS = 6

export const turnover = { joins: 0, removals: 0 }
const guests: Home[] = []

/** The request is handed over directly, since on a relay it costs 22 bits. The roster goes through the storm. */
function admit(admin: Machine, joiner: Home) {
  return admin.act(async (home) => {
    const { id } = await joinTeam(joiner, (await showTeam(home, TEAM)).link)
    await carry(joiner, home)
    await joiner.store.transaction((tx) => tx.run("DELETE FROM outbox WHERE policy = 'request'"))
    await home.store.transaction(async (tx) =>
      admitMembers(tx, home, id, [await requestFrom(tx, joiner.keys.pubkey, id)], {}),
    )
    turnover.joins++
  })
}

export async function formTeam(admin: Machine, people: Machine[]) {
  await createTeam(admin.home, TEAM)
  for (const { home } of people.filter((each) => each !== admin)) await admit(admin, home)
}

export async function keepAdmitting(admin: Machine, urls: string[], until: AbortSignal) {
  const { between, pick } = dice('team')
  const pause = () => sleep(between(2, 12) * SECOND, null, { signal: until }).catch(() => {})
  while (guests.length < 2 || (guests.length < MAX_GUESTS && !until.aborted)) {
    await pause()
    const guest = await person(`guest${guests.length}`, ...urls)
    await admit(admin, guest)
    online(guest)
    if (guests.push(guest) % 2 === 1) continue
    await pause()
    await admin.act(async (home) => {
      const { members } = rosterOf(await findTeam(home.store, TEAM))
      const listed = guests.filter(({ keys }) => members.some(({ pubkey }) => pubkey === keys.pubkey))
      // A restore may have undone their admission.
      if (listed.length === 0) return
      await removeMember(home, TEAM, pick(listed).keys.pubkey)
      turnover.removals++
    })
  }
}

/** Gives the keys of those whose view of the team is not the admin's. */
export async function auditTeam(admin: Machine, people: Machine[]) {
  const theirs = await findTeam(admin.home.store, TEAM)
  const { members, removed } = rosterOf(theirs)
  const broken = { otherRoster: [], removalUndone: [] }
  for (const { keys, store } of [...people.map(({ home }) => home), ...guests]) {
    const [team] = await listTeams(store)
    const isListed = members.some(({ pubkey }) => pubkey === keys.pubkey)
    const feelsMember = team?.state === 'member'
    if (isListed !== feelsMember || (isListed && team.roster?.id !== theirs.roster?.id))
      broken.otherRoster.push(keys.pubkey)
    if (team?.roster) broken.removalUndone.push(...rosterOf(team).removed.filter((key) => !removed.includes(key)))
  }
  return broken
}

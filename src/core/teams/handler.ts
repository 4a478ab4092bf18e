import * as z from 'zod/mini'
import { claimed } from '../claim.ts'
import { MAX_NAME } from '../config.ts'
import { acceptsIn } from '../contacts/accepts.ts'
import { getContact } from '../contacts/contacts.ts'
import { believable, supersedes } from '../contacts/dates.ts'
import { generation, limited, relayList, uuid } from '../contacts/schemas.ts'
import type { Handler, Incoming } from '../courier/handler.ts'
import { acknowledge } from '../courier/notices.ts'
import { progressOf, type Route, withdraw } from '../courier/outbox.ts'
import { reader } from '../courier/schemas.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import { numberIn, tagValue } from '../crypto/event.ts'
import { REQUEST_BITS } from '../crypto/work.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { SECOND } from '../time.ts'
import { dueForRenewal, publishRoster, receiveDeparture, receiveJoin } from './admin.ts'
import { receiveRoster } from './arrivals.ts'
import { passRosterOn, routeToAdmin, teamKey, tellState } from './messages.ts'
import type { TeamEvent } from './states.ts'
import { getTeam, listTeammates, moveTeam, noteHeard, rosterOf, type Team, updateTeam } from './teams.ts'

const readMessage = reader(
  EXTENSION_KIND,
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('team_join'),
      requestId: uuid,
      name: limited(MAX_NAME),
      relays: relayList,
      answers: z.boolean(),
      left: z.int().check(z.gte(0), z.lt(1e11)),
    }),
    z.object({ type: z.literal('team_rejected'), requestId: uuid, reason: z.string() }),
    z.object({ type: z.literal('team_roster'), roster: z.unknown() }),
    z.object({ type: z.literal('team_state'), answers: z.boolean(), at: generation }),
    z.object({ type: z.literal('team_leave'), generation }),
  ]),
)

type TeamMessage = NonNullable<ReturnType<typeof readMessage>>

/** The reasons for refusing a request to join that are final. */
const REFUSALS = new Map<string, TeamEvent>([
  ['removed', 'removal'],
  ['ended', 'end'],
])

/** It comes before the tickets' handler, since a question names a version too. */
export function teamsHandler(home: Home): Handler {
  const me = home.keys.pubkey
  return {
    async receive(tx, incoming) {
      const id = tagValue(incoming.rumor, 'team')
      const before = id === undefined ? undefined : await getTeam(tx, id)
      if (!before) return false
      const message = readMessage(incoming.rumor)
      const taken = message !== undefined && (await receiveMessage(tx, home, before, message, incoming))
      await compareVersions(tx, home, taken ? ((await getTeam(tx, before.id)) as Team) : before, incoming)
      return taken
    },
    async acknowledged(tx, { topic, subject, recipient }) {
      const team = topic === 'team_roster' && (await getTeam(tx, subject))
      if (team) await noteHeard(tx, team.id, recipient, team.version)
    },
    async expired(tx, { topic, subject }) {
      const team = topic === 'team_join' && (await getTeam(tx, subject))
      if (team) await updateTeam(tx, await moveTeam(tx, team, 'expiry'), { requestId: null })
    },
    isDue: async (db) => (await dueForRenewal(db, me)).length > 0 && claimed.read(db),
    async tick(tx) {
      for (const id of (await claimed.read(tx)) ? await dueForRenewal(tx, me) : []) {
        const team = (await getTeam(tx, id)) as Team
        await publishRoster(tx, home, team, rosterOf(team))
      }
    },
  }
}

async function receiveMessage(
  tx: Transaction,
  home: Home,
  team: Team,
  message: TeamMessage,
  incoming: Incoming,
): Promise<boolean> {
  const { sender, rumor, work } = incoming
  const speaks = await claimed.read(tx)
  const decides = speaks && team.admin === home.keys.pubkey && team.roster !== null && sender !== team.admin
  // An acknowledgement ends the repeats, so it is left to the home that speaks for this identity.
  const noted = async (route?: Route): Promise<true> =>
    !speaks || acknowledge(tx, home.keys, incoming, undefined, route)

  switch (message.type) {
    case 'team_join': {
      if (!decides || work < REQUEST_BITS || message.relays.length === 0) return false
      const writtenAt = believable(rumor.created_at * SECOND)
      return receiveJoin(tx, home, team, { ...message, pubkey: sender, note: '', accepts: acceptsIn(rumor), writtenAt })
    }
    case 'team_rejected': {
      if (sender !== team.admin || message.requestId !== team.requestId) return false
      const event = REFUSALS.get(message.reason) ?? 'rejection'
      await updateTeam(tx, await moveTeam(tx, team, event), { requestId: null })
      await withdraw(tx, teamKey('team_join', team.id, team.admin))
      return true
    }
    case 'team_roster': {
      if (!(await receiveRoster(tx, home, team, message.roster))) return false
      if (sender === home.keys.pubkey) return true
      if (await getContact(tx, sender)) return noted()
      // The admin is no contact of mine if the first roster that reaches me is the one that drops me.
      return sender !== team.admin || noted(routeToAdmin(team))
    }
    case 'team_state': {
      const teammate = (await listTeammates(tx, team.id)).find(({ pubkey }) => pubkey === sender)
      if (!teammate) return false
      const at = believable(message.at)
      const sql = 'UPDATE teammates SET answers = ?, answers_at = ? WHERE pubkey = ? AND team = ?'
      if (supersedes(at, teammate.answersAt)) await tx.run(sql, message.answers, at, sender, team.id)
      return noted()
    }
    case 'team_leave':
      if (!decides || !(await getContact(tx, sender))) return false
      await receiveDeparture(tx, home, team, sender, message.generation)
      return noted()
  }
}

/** Whoever has the newer roster passes it on. */
async function compareVersions(tx: Transaction, home: Home, team: Team, { sender, rumor }: Incoming): Promise<void> {
  const theirs = numberIn(rumor, 'team', 2) ?? 0
  const isTeammate = await tx.get('SELECT 1 FROM teammates WHERE pubkey = ? AND team = ?', sender, team.id)
  if (!isTeammate) return
  await noteHeard(tx, team.id, sender, Math.min(theirs, team.version))
  if (theirs === team.version || !(await claimed.read(tx))) return
  if (theirs < team.version) {
    // As admin, I may be about to send it anyway.
    const repeating = await progressOf(tx, teamKey('team_roster', team.id, sender))
    if (!repeating?.unsent && readMessage(rumor)?.type !== 'team_join') await passRosterOn(tx, home, team, sender)
  } else if (readMessage(rumor)?.type !== 'team_roster') await tellState(tx, home, team, sender)
}

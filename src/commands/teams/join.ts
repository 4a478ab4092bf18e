// `team create` and `team join`, which also set a fresh machine up.

import { setUp, shortKey, whoami } from '../../core/api/contacts.ts'
import { parseRelays } from '../../core/api/delivery.ts'
import { type Home, onlyAsks, waitUntil } from '../../core/api/home.ts'
import { choosesEngine, responderHealth, saveEngineSettings } from '../../core/api/responder.ts'
import { findScope } from '../../core/api/scopes.ts'
import {
  checkTeamName,
  checkTeamScope,
  createTeam,
  DEFAULT_RELAYS,
  inspectTeamLink,
  joinTeam,
  showTeam,
  type TeamInvitation,
  type TeamView,
} from '../../core/api/teams.ts'
import { BridgeError, type NoDetails } from '../../core/errors.ts'
import { loginName } from '../../core/platform.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { teamWords } from '../../i18n/teams.ts'
import { deliverRequest } from '../asking/connect.ts'
import { type Cli, parseSeconds } from '../cli.ts'
import { goOnline, warnIfUnread } from '../network.ts'
import { agrees, ask, canAsk } from '../prompts.ts'
import { type ShareOptions, shareAs } from '../scopes/setup-responder.ts'
import { EXIT } from '../spec.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    share_or_scope: NoDetails
    needs_share: NoDetails
  }
}

interface TeamFlags extends ShareOptions {
  readonly scope?: string
  readonly name?: string
}

/** Throws for what cannot work, before anything is made. */
async function checkFlags(
  home: Home,
  { scope, share, exclude, ref, history, historySince }: TeamFlags,
  teamName: string,
  teamId?: string,
): Promise<void> {
  if (await onlyAsks(home)) throw new BridgeError('only_asks', {})
  if (share && scope !== undefined) throw new BridgeError('share_or_scope', {})
  if (share) await checkTeamScope(home, teamName, teamId)
  else if ((exclude ?? ref ?? history ?? historySince) !== undefined) throw new BridgeError('needs_share', {})
  if (scope !== undefined) await findScope(home, scope)
}

/** On a fresh machine, a person in a terminal is asked for the name that the team will see. */
async function nameFor(cli: Cli, home: Home, { name, yes }: TeamFlags): Promise<string | undefined> {
  if (name !== undefined || home.hasIdentity) return name
  const login = loginName()
  if (yes || !canAsk(cli)) return login
  return (await ask(teamWords().askName(login))).trim() || login
}

/** Saves the folders and the engine that were chosen. Gives the name of the scope that the team gets, if any. */
async function chooseScope(
  cli: Cli,
  { scope, name: _name, ...sharing }: TeamFlags,
  teamName: string,
): Promise<string | undefined> {
  if (!sharing.share) {
    if (choosesEngine(sharing)) await saveEngineSettings(await cli.home(), sharing)
    return scope
  }
  const { plan, lines } = await shareAs(cli, teamName, sharing)
  cli.say(lines.join('\n'))
  return plan.scope.name
}

async function sayWhatTeamGets(cli: Cli, home: Home, { name, scope }: TeamView): Promise<void> {
  const words = teamWords()
  cli.say(scope === null ? words.onlyAsking(name) : words.mayRead(name, (await findScope(home, scope)).folders))
  if (scope !== null && !(await responderHealth(home))) cli.say(contactWords().startResponder)
}

const arePublicDefaults = (relays: readonly string[]): boolean => relays.some((url) => DEFAULT_RELAYS.includes(url))

export async function create(
  cli: Cli,
  { relays: typedRelays, ...flags }: TeamFlags & { relays?: string },
  typed: string,
): Promise<void> {
  const home = await cli.home()
  const words = teamWords()
  const name = await checkTeamName(home, typed)
  await checkFlags(home, flags, name)
  const myName = await nameFor(cli, home, flags)
  const offersRelays = typedRelays === undefined && !flags.yes && canAsk(cli) && arePublicDefaults(await home.relays())
  const chosen = offersRelays ? (await ask(words.askRelays)).trim() || undefined : typedRelays
  await setUp(home, { name: myName, relays: chosen === undefined ? undefined : parseRelays(chosen) })

  const team = await createTeam(home, name, { scope: await chooseScope(cli, flags, name) })
  await sayWhatTeamGets(cli, home, team)
  cli.say(words.created(team.name))
  cli.print({ name: team.name, link: team.link }, team.link)
  if (arePublicDefaults(team.relays) && !offersRelays) cli.say(words.publicRelays)
}

interface JoinFlags extends TeamFlags {
  readonly as?: string
  readonly wait?: string
  readonly useRelays?: boolean
}

/** Shows the team's relays, and gives the owner's word on making the private ones their own. */
async function agreeToRelays(cli: Cli, { relays, privateRelays }: TeamInvitation, given?: boolean): Promise<boolean> {
  const words = teamWords()
  cli.say(words.relays(relays))
  if (privateRelays.length === 0) return false
  const agreed = given || (canAsk(cli) && (await agrees(words.adoptRelays(privateRelays))))
  if (!agreed && privateRelays.length === relays.length) throw new BridgeError('team_private_relays', { relays })
  return agreed
}

/** A link that was wrapped over lines and pasted without quotes arrives in pieces. */
export async function join(
  cli: Cli,
  { as, wait, useRelays: given, ...flags }: JoinFlags,
  pieces: string[],
): Promise<number> {
  const timeout = wait === undefined ? undefined : parseSeconds('--wait', wait)
  const link = await cli.text(pieces.join(''))
  const home = await cli.home()
  const invitation = await inspectTeamLink(home, link, as)
  await checkFlags(home, flags, invitation.name, invitation.id)
  const useRelays = await agreeToRelays(cli, invitation, given)
  // A new identity in a team with relays of its own has no reason to dial the public ones.
  const relays = useRelays && !home.hasIdentity ? invitation.relays : undefined
  await setUp(home, { name: await nameFor(cli, home, flags), relays })

  const scope = await chooseScope(cli, flags, invitation.name)
  const { key, ...asked } = await joinTeam(home, link, { as, scope, useRelays })
  await sayWhatTeamGets(cli, home, asked)
  const id = shortKey((await whoami(home)).pubkey)
  if (asked.state === 'pending') await deliverRequest(cli, key)
  if (asked.state === 'pending' && timeout !== undefined) cli.say(teamWords().awaitingAdmin(id))
  const { name, state } =
    timeout === undefined ? await showTeam(home, asked.id) : await awaitAdmission(cli, asked, timeout)
  if (state !== 'member' && state !== 'pending') throw new BridgeError('not_in_team', { name, state })
  cli.print({ name, id, state }, state === 'member' ? teamWords().joined(name) : teamWords().requested(name, id))
  if (state === 'member') return EXIT.done
  return timeout === undefined ? cli.exitCode : EXIT.pending
}

async function awaitAdmission(cli: Cli, team: TeamView, timeout: number): Promise<TeamView> {
  const home = await goOnline(cli)
  const isDecided = async (): Promise<boolean> => (await showTeam(home, team.id)).state !== 'pending'
  if (!(await waitUntil(home, isDecided, { timeout: cli.options.offline ? 0 : timeout, signal: cli.signal })))
    await warnIfUnread(cli)
  return showTeam(home, team.id)
}

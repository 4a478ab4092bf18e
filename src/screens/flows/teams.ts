import { readAbout, setAbout, setUp, shortKey } from '../../core/api/contacts.ts'
import { noteNewReaders } from '../../core/api/dashboard.ts'
import { parseRelays } from '../../core/api/delivery.ts'
import { findScope, readScope } from '../../core/api/scopes.ts'
import {
  checkTeamName,
  checkTeamScope,
  createTeam,
  DEFAULT_RELAYS,
  inspectTeamLink,
  joinTeam,
  leaveTeam,
  removeMember,
  setTeam,
  type TeamReader,
  type TeamView,
} from '../../core/api/teams.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import { teamScreenWords } from '../../i18n/screens/teams.ts'
import { teamWords } from '../../i18n/teams.ts'
import { orBack } from '../dialogs/dialogs.ts'
import { scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { accent, bold, good, warn } from '../ui/text.ts'
import { claimHere } from './claim.ts'
import { copy } from './copying.ts'
import { shareSomething } from './folders.ts'
import { savedScopes } from './scopes.ts'
import { mindingSecrets } from './secrets.ts'

type TeamEdit = (context: Context, team: TeamView) => Promise<string>

/** What the team gets from me: a scope's name, or null for nothing. */
async function chooseTeamScope(
  context: Context,
  team: Pick<TeamView, 'name'> & Partial<TeamView>,
): Promise<string | null> {
  const { home, dialogs } = context
  const words = teamScreenWords()
  const page = { title: words.gets(team.name), body: [words.getsWhy] }
  const options = [
    { value: null, label: words.nothing },
    ...(await savedScopes(context)),
    !(await readScope(home, team.name)) && { value: '', label: words.newFolder },
  ]
  const chosen = await dialogs.choose<string | null>(page, options, team.scope)
  if (chosen === null) return null
  if (!chosen) await checkTeamScope(home, team.name, team.id)
  const scope = chosen ? await findScope(home, chosen) : await shareSomething(context, team.name)
  const others = (team.members ?? []).filter(({ me, revoked }) => !me && !revoked).map(({ name }) => name)
  const body = [
    bold(words.willRead(team.name)),
    ...scopeLines(scope),
    others.length > 0 && warn(teamWords().today(others)),
  ]
  await dialogs.confirm({ title: page.title, body }, sharingWords().share)
  return scope.name
}

/** Only where the public defaults are in use. An empty list keeps them. */
export async function offerOwnRelays({ home, dialogs }: Context): Promise<boolean> {
  const words = teamScreenWords()
  const relays = await home.relays()
  if (!relays.some((url) => DEFAULT_RELAYS.includes(url))) return false
  const page = { title: dialogWords().relays.title, body: [words.publicRelays(relays), '', words.ownRelays] }
  await dialogs.type(page, async (typed) => typed.trim() && setUp(home, { relays: parseRelays(typed) }))
  return true
}

async function create(context: Context): Promise<string> {
  const { home, dialogs } = context
  const words = teamScreenWords()
  const name = await dialogs.type({ title: words.create, body: [words.nameIt] }, (typed) => checkTeamName(home, typed))
  await offerOwnRelays(context)
  const { link } = await createTeam(home, name, { scope: (await chooseTeamScope(context, { name })) ?? undefined })
  const body = [words.linkHow, '', accent(link), '', good(`✓ ${await copy(context, link)}`)]
  await orBack(dialogs.show({ title: name, body, size: 'open' }))
  return words.created(name)
}

export async function joinByLink(context: Context, link: string): Promise<string> {
  const { home, dialogs } = context
  const words = teamScreenWords()
  const { id, name, admin, relays, privateRelays } = await inspectTeamLink(home, link)
  await claimHere(context)
  const isPrivate = privateRelays.length > 0
  const body = [
    words.joining(shortKey(admin)),
    '',
    teamWords().relays(relays),
    isPrivate && warn(words.privateRelays(privateRelays)),
  ]
  const key = await dialogs.keys({ title: words.joinTitle(name), body }, [
    { key: 'y', label: isPrivate ? words.joinWithRelays : words.joinYes },
    isPrivate && privateRelays.length < relays.length && { key: 'w', label: words.joinWithout },
  ])
  const scope = (await chooseTeamScope(context, { id, name })) ?? undefined
  const team = await joinTeam(home, link, { scope, useRelays: isPrivate && key === 'y' })
  return team.state === 'member'
    ? teamWords().joined(team.name)
    : words.requested(team.name, shortKey(home.keys.pubkey))
}

async function editAbout(context: Context): Promise<string> {
  const { home, dialogs } = context
  const words = teamScreenWords()
  await dialogs.type({ title: words.about, body: [words.aboutHow], initial: await readAbout(home) }, (text) =>
    mindingSecrets(context, (decision) => setAbout(home, text, decision)),
  )
  return words.aboutSaved
}

export async function manageTeams(context: Context): Promise<string> {
  const { dialogs } = context
  const words = teamScreenWords()
  const join = (): Promise<string> =>
    dialogs.type({ title: words.join, body: [words.pasteLink] }, (link) => joinByLink(context, link))
  await claimHere(context)
  const flow = await dialogs.choose({ title: words.title, body: [words.intro] }, [
    { value: join, label: words.join },
    { value: create, label: words.create },
    { value: editAbout, label: words.about },
  ])
  return flow(context)
}

const assign: TeamEdit = async (context, team) => {
  const { scope } = await setTeam(context.home, team.id, { scope: await chooseTeamScope(context, team) })
  return `${team.name}: ${scope === null ? teamWords().readsNothing : teamWords().reads(scope)}`
}

const toggleReview: TeamEdit = async ({ home }, { id, name, review }) => {
  await setTeam(home, id, { review: !review })
  return dialogWords().contact.reviewNow(name, !review)
}

const remove: TeamEdit = async ({ home, dialogs }, team) => {
  const words = teamScreenWords()
  const options = team.members
    .filter(({ me }) => !me)
    .map((value) => ({ value, label: `${value.name}  ${shortKey(value.pubkey)}` }))
  const { name, pubkey } = await dialogs.choose({ title: words.remove }, options)
  await dialogs.confirm(
    { title: words.remove, body: [words.removing(name, team.name)] },
    dialogWords().contact.removeYes,
  )
  await removeMember(home, team.id, pubkey)
  return teamWords().removed(name, team.name)
}

const leave: TeamEdit = async ({ home, dialogs }, { id, name, isAdmin }) => {
  const words = teamScreenWords()
  await dialogs.confirm(
    { title: isAdmin ? words.end : words.leave, body: [isAdmin ? warn(words.ending(name)) : words.leaving(name)] },
    isAdmin ? words.endYes : words.leaveYes,
  )
  await leaveTeam(home, id)
  return isAdmin ? teamWords().ended(name) : teamWords().left(name)
}

export const editTeam: TeamEdit = async (context, team) => {
  const words = teamScreenWords()
  const { stopReview, startReview } = dialogWords().contact
  const edit = await context.dialogs.choose<TeamEdit>({ title: team.name }, [
    { value: assign, label: words.chooseScope },
    team.scope !== null && { value: toggleReview, label: team.review ? stopReview : startReview },
    { value: editAbout, label: words.about },
    team.isAdmin && team.members.length > 1 && { value: remove, label: words.remove },
    { value: leave, label: team.isAdmin ? words.end : words.leave },
  ])
  return edit(context, team)
}

export async function noteReaders({ home }: Context, readers: readonly TeamReader[]): Promise<undefined> {
  await noteNewReaders(home, readers)
}

import { shortKey } from '../../core/api/contacts.ts'
import type { TeamView } from '../../core/api/teams.ts'
import { oneLine } from '../../core/text.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { teamScreenWords } from '../../i18n/screens/teams.ts'
import { memberMarks, rosterWarning, teamLine, teamWords } from '../../i18n/teams.ts'
import { type Snapshot, scopeNamed } from '../dashboard/snapshot.ts'
import { type Body, indented, quoted, spaced } from '../ui/paragraphs.ts'
import { bold, dim, padTo, warn, widthOf } from '../ui/text.ts'
import { scopeLines } from './lines.ts'
import type { Item } from './pane.ts'

function detail(snapshot: Snapshot, team: TeamView): Body {
  const words = teamScreenWords()
  const scope = team.scope !== null && scopeNamed(snapshot, team.scope)
  const warning = rosterWarning(team)
  const widest = Math.max(...team.members.map(({ name }) => widthOf(name)))
  const members = team.members.flatMap((member) => [
    { lead: bold(padTo(member.name, widest + 2)), ...dim(`${shortKey(member.pubkey)} · ${memberMarks(member)}`) },
    Boolean(member.about) && quoted(member.about),
  ])
  return spaced(
    [bold(oneLine(`${team.name} · ${teamLine(team)}`)), warning && warn(warning)],
    [team.state === 'pending' && warn(words.requested(team.name, shortKey(snapshot.pubkey)))],
    members,
    scope ? scopeLines(scope) : [],
    [dim(words.link), indented(team.link, 'accent'), dim(teamWords().relays(team.relays))],
  )
}

export function teamItem(snapshot: Snapshot, team: TeamView): Item {
  const keys = keyWords().labels
  const { id, name, state, scope, link } = team
  const needsCare = state === 'pending' || Boolean(rosterWarning(team))
  return {
    key: id,
    title: name,
    row: [{ text: `◆ ${name}`, max: 14, tone: 'accent' }, (needsCare ? warn : dim)(teamLine(team))],
    detail: () => detail(snapshot, team),
    copies: () => [
      { label: teamScreenWords().link, text: link },
      { label: dialogWords().copy.myId, text: shortKey(snapshot.pubkey) },
    ],
    actions: () => [
      state === 'member' && {
        key: 'n',
        label: keys.askTeam,
        asks: true,
        run: (context, flows) => flows.askWholeTeam(context, team),
      },
      (state === 'member' || state === 'pending') && {
        key: 'e',
        label: keys.edit,
        run: (context, flows) => flows.editTeam(context, team),
      },
      scope !== null && { key: 'b', label: keys.browse, run: (context, flows) => flows.browse(context, scope, name) },
    ],
  }
}

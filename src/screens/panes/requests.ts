import type { Approval } from '../../core/api/approvals.ts'
import type { Invitation } from '../../core/api/channels.ts'
import type { ContactRequest } from '../../core/api/contacts.ts'
import type { TeamReader } from '../../core/api/teams.ts'
import { oneLine } from '../../core/text.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { teamScreenWords } from '../../i18n/screens/teams.ts'
import { teamWords } from '../../i18n/teams.ts'
import { undecided } from '../dashboard/snapshot.ts'
import { quoted } from '../ui/paragraphs.ts'
import { accent, bold, dim, warn } from '../ui/text.ts'
import { dateAndTime } from '../ui/time.ts'
import { approvalLines, invitationLines } from './lines.ts'
import { type Item, matching, type Pane } from './pane.ts'

function requestItem(request: ContactRequest, _index: number, all: readonly ContactRequest[]): Item {
  const words = paneWords().requests
  const keys = keyWords().labels
  const { pubkey, id, name, note, receivedAt, team, revoked } = request
  const sameTeam = all.filter((each) => team !== null && each.team === team)
  const remark = team === null ? (revoked ? words.revokedMark : '') : contactWords().joins(team)
  return {
    key: `${pubkey} ${team}`,
    row: [{ text: name, max: 12 }, accent(id), remark ? warn(remark) : dim(note && `"${note}"`)],
    detail: () => [
      bold(oneLine(team === null ? words.wantsToAsk(name) : teamScreenWords().wantsToJoin(name, team))),
      dim(`${id} · ${dateAndTime(Date.parse(receivedAt))}`),
      revoked && warn(team === null ? words.wasRevoked : contactWords().staysRevoked),
      ...(note ? ['', quoted(note)] : []),
      '',
      words.claims(id),
    ],
    copies: () => [{ label: dialogWords().copy.id, text: id }],
    actions: () => [
      { key: 'a', label: keys.approve, run: (context, flows) => flows.approveRequest(context, request) },
      { key: 'r', label: keys.reject, run: (context, flows) => flows.rejectRequest(context, request) },
      sameTeam.length > 1 && {
        key: 'A',
        label: teamScreenWords().admitAll(sameTeam.length),
        run: (context, flows) => flows.admitAll(context, sameTeam),
      },
    ],
  }
}

function invitationItem(invitation: Invitation): Item {
  const words = channelWords().invitation
  return {
    key: `channel ${invitation.id}`,
    row: [{ text: invitation.from, max: 12 }, accent(words.mark), { text: invitation.name }],
    detail: () => invitationLines(invitation),
    actions: () => [
      {
        key: 'a',
        label: words.accept.yes,
        run: (context, flows) => flows.joinChannel(context, invitation),
      },
      {
        key: 'r',
        label: words.decline.yes,
        run: (context, flows) => flows.declineChannel(context, invitation),
      },
    ],
  }
}

function approvalItem(approval: Approval): Item {
  const words = paneWords().requests
  const keys = keyWords().labels
  const { id, title, state, decidedIn } = approval
  const unverified = decidedIn === 'command'
  const outcome = state !== 'pending' && words.decided[state]
  const mark = state === 'approved' ? '✓' : '✗'
  return {
    key: id,
    row: outcome
      ? [unverified ? warn(`${mark} ${words.unverified}: ${title}`) : dim(`${mark} ${title}`)]
      : [warn(words.agent), { text: title }],
    detail: () => [
      bold(outcome || words.agentAsks),
      outcome && (unverified ? warn(words.byCommand) : dim(words.inDashboard)),
      '',
      ...approvalLines(approval),
    ],
    actions: () => [
      !outcome && {
        key: 'a',
        label: keys.approve,
        run: (context, flows) => flows.decideForAgent(context, approval, 'approved'),
      },
      !outcome && {
        key: 'r',
        label: keys.decline,
        run: (context, flows) => flows.decideForAgent(context, approval, 'declined'),
      },
    ],
  }
}

function readersItem(readers: readonly TeamReader[]): Item {
  const words = teamScreenWords()
  return {
    key: 'readers',
    row: [warn(`! ${words.newReaders(readers.length)}`)],
    detail: () => [
      ...readers.map(({ contact, team, scope }) => teamWords().newReader(contact, team, scope)),
      '',
      dim(words.newReadersHow),
    ],
    actions: () => [{ key: 'x', label: words.noted, run: (context, flows) => flows.noteReaders(context, readers) }],
  }
}

export const requestsPane: Pane = {
  title: () => paneWords().requests.title,
  empty: () => paneWords().requests.empty,
  follows: true,
  waiting: (snapshot) => undecided(snapshot).length,
  items: ({ snapshot: { requests, invitations, approvals, newReaders }, filter }) =>
    matching(
      [
        ...requests.map(requestItem),
        ...invitations.map(invitationItem),
        ...(newReaders.length > 0 ? [readersItem(newReaders)] : []),
        ...approvals.map(approvalItem),
      ],
      filter,
    ),
}

import type { Approval } from '../../core/api/approvals.ts'
import type { Invitation } from '../../core/api/channels.ts'
import type { ContactRequest } from '../../core/api/contacts.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { undecided } from '../dashboard/snapshot.ts'
import { quoted } from '../ui/paragraphs.ts'
import { accent, bold, dim, warn } from '../ui/text.ts'
import { dateAndTime } from '../ui/time.ts'
import { approvalLines, invitationLines } from './lines.ts'
import { type Item, matching, type Pane } from './pane.ts'

function requestItem(request: ContactRequest): Item {
  const words = paneWords().requests
  const keys = keyWords().labels
  const { pubkey, id, name, note, receivedAt } = request
  return {
    key: pubkey,
    row: [{ text: name, max: 12 }, accent(id), dim(note && `"${note}"`)],
    detail: () => [
      bold(words.wantsToAsk(name)),
      dim(`${id} · ${dateAndTime(Date.parse(receivedAt))}`),
      ...(note ? ['', quoted(note)] : []),
      '',
      words.claims(id),
    ],
    copies: () => [{ label: dialogWords().copy.id, text: id }],
    actions: () => [
      { key: 'a', label: keys.approve, run: (context, flows) => flows.approveRequest(context, request) },
      { key: 'r', label: keys.reject, run: (context, flows) => flows.rejectRequest(context, request) },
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
        run: (context, flows) => flows.answerInvitation(context, invitation, 'accept'),
      },
      {
        key: 'r',
        label: words.decline.yes,
        run: (context, flows) => flows.answerInvitation(context, invitation, 'decline'),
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

export const requestsPane: Pane = {
  title: () => paneWords().requests.title,
  empty: () => paneWords().requests.empty,
  follows: true,
  waiting: (snapshot) => undecided(snapshot).length,
  items: ({ snapshot: { requests, invitations, approvals }, filter }) =>
    matching(
      [...requests.map(requestItem), ...invitations.map(invitationItem), ...approvals.map(approvalItem)],
      filter,
    ),
}

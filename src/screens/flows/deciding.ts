import { type Approval, type ApprovalDecision, decideApproval } from '../../core/api/approvals.ts'
import { approve, approveAll, type ContactRequest, checkName, reject } from '../../core/api/contacts.ts'
import { readScope } from '../../core/api/scopes.ts'
import { showTeam } from '../../core/api/teams.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { teamScreenWords } from '../../i18n/screens/teams.ts'
import { teamWords } from '../../i18n/teams.ts'
import { orBack } from '../dialogs/dialogs.ts'
import { approvalLines, scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { indented, quoted, spaced } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { pickScope } from './scopes.ts'

/** Lets them all into their team, which must be the same. */
export async function admitAll({ home, dialogs }: Context, requests: readonly ContactRequest[]): Promise<string> {
  const words = teamScreenWords()
  const team = await showTeam(home, requests[0]?.team ?? '')
  const scope = team.scope === null ? undefined : await readScope(home, team.scope)
  const who = requests.map(({ terms, id }) => `${terms.as} (${id})`).join(', ')
  const body = spaced(
    [bold(words.admitting(who, team.name)), ...(scope ? scopeLines(scope) : [indented(teamWords().readsNothing)])],
    requests.map(({ revoked, terms }) => revoked && warn(`${terms.as}: ${contactWords().staysRevoked}`)),
    [dim(words.checkIds)],
  )
  const [only] = requests.length === 1 ? requests : []
  const title = only ? dialogWords().approve.title(only.terms.as) : words.admitAllTitle(requests.length, team.name)
  await dialogs.confirm({ title, body }, dialogWords().approve.yes)
  const admitted = await approveAll(
    home,
    requests.map(({ pubkey }) => pubkey),
    { team: team.name },
  )
  return words.admitted(
    admitted.map(({ contact }) => contact.name),
    team.name,
  )
}

export async function approveRequest(context: Context, request: ContactRequest): Promise<string> {
  if (request.team !== null) return admitAll(context, [request])
  const { home, dialogs } = context
  const { pubkey, id, note, revoked, offers } = request
  const words = dialogWords().approve
  const terms = { ...request.terms, askBack: false }
  for (;;) {
    const scope = await readScope(home, terms.scope)
    // The note comes last, so that a long one cannot push the consequence out of view.
    const body = [
      revoked && warn(paneWords().requests.wasRevoked),
      bold(words.consequence(terms.as, id)),
      ...(scope ? scopeLines(scope) : [warn(words.nothingShared)]),
      terms.review ? words.reviewed : words.unreviewed,
      terms.askBack ? words.askingBack(offers) : offers && words.offers,
      '',
      dim(paneWords().requests.claims(id)),
      note ? quoted(note) : undefined,
    ]
    const key = await dialogs.keys({ title: words.title(terms.as), body }, [
      { key: 'y', label: words.yes },
      { key: 's', label: words.scope },
      { key: 'v', label: words.review },
      { key: 'e', label: words.rename },
      { key: 'b', label: words.askBack },
    ])
    if (key === 'y') {
      // A scope that does not exist yet cannot be named, and is what a bare approval gives.
      const approved = await approve(home, pubkey, { ...terms, scope: scope?.name, team: null })
      return words.done(approved.name)
    }
    if (key === 'v') terms.review = !terms.review
    else if (key === 'b') terms.askBack = !terms.askBack
    else if (key === 's') terms.scope = (await orBack(pickScope(context, terms.as, terms.scope))) ?? terms.scope
    else {
      const page = { title: dialogWords().contact.rename, initial: terms.as }
      terms.as = (await orBack(dialogs.type(page, (as) => checkName(home, pubkey, { as })))) ?? terms.as
    }
  }
}

export async function rejectRequest(
  { home, dialogs }: Context,
  { pubkey, id, name, team }: ContactRequest,
): Promise<string> {
  const words = dialogWords().reject
  await dialogs.confirm({ title: words.title(name), body: [words.consequence(name, id)] }, words.yes)
  await reject(home, pubkey, { team })
  return contactWords().rejected(id)
}

export async function decideForAgent({ home, dialogs }: Context, approval: Approval, decision: ApprovalDecision) {
  const words = dialogWords().agent[decision]
  await dialogs.confirm(
    { title: words.title, body: [bold(words.consequence), '', ...approvalLines(approval)] },
    words.yes,
  )
  await decideApproval(home, approval.id, decision, 'dashboard')
  return words.done
}

import { type Approval, type Decision, decideApproval } from '../../core/api/approvals.ts'
import { approve, type ContactRequest, checkName, reject } from '../../core/api/contacts.ts'
import { DEFAULT_SCOPE, readScope } from '../../core/scopes/scopes.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { orBack } from '../dialogs/dialogs.ts'
import { approvalLines, scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { quoted } from '../ui/paragraphs.ts'
import { bold, dim, warn } from '../ui/text.ts'
import { pickScope } from './scopes.ts'

export async function approveRequest(
  context: Context,
  { pubkey, id, name: claimed, note }: ContactRequest,
): Promise<string> {
  const { home, dialogs } = context
  const words = dialogWords().approve
  const terms = { as: await checkName(home, pubkey, { claimed }), scope: DEFAULT_SCOPE, review: false }
  for (;;) {
    const scope = await readScope(home.store, terms.scope)
    // The note comes last, so that a long one cannot push the consequence out of view.
    const body = [
      bold(words.consequence(terms.as, id)),
      ...(scope ? scopeLines(scope) : [warn(words.nothingShared)]),
      terms.review ? words.reviewed : words.unreviewed,
      '',
      dim(paneWords().requests.claims(id)),
      note ? quoted(note) : undefined,
    ]
    const key = await dialogs.keys({ title: words.title(terms.as), body }, [
      { key: 'y', label: words.yes },
      { key: 's', label: words.scope },
      { key: 'v', label: words.review },
      { key: 'e', label: words.rename },
    ])
    if (key === 'y') return words.done((await approve(home, pubkey, terms)).name)
    if (key === 'v') terms.review = !terms.review
    else if (key === 's') terms.scope = (await orBack(pickScope(context, terms.as, terms.scope))) ?? terms.scope
    else {
      const page = { title: dialogWords().contact.rename, initial: terms.as }
      terms.as = (await orBack(dialogs.type(page, (as) => checkName(home, pubkey, { as })))) ?? terms.as
    }
  }
}

export async function rejectRequest({ home, dialogs }: Context, { pubkey, id, name }: ContactRequest): Promise<string> {
  const words = dialogWords().reject
  await dialogs.confirm({ title: words.title(name), body: [words.consequence(name, id)] }, words.yes)
  await reject(home, pubkey)
  return contactWords().rejected(id)
}

export async function decideForAgent({ home, dialogs }: Context, approval: Approval, decision: Decision) {
  const words = dialogWords().agent[decision]
  await dialogs.confirm(
    { title: words.title, body: [bold(words.consequence), '', ...approvalLines(approval)] },
    words.yes,
  )
  await decideApproval(home, approval.id, decision, 'dashboard')
  return words.done
}

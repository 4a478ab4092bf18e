import { type Contact, changeContact, removeContact, revoke, shortKey } from '../../core/api/contacts.ts'
import { trust, untrust } from '../../core/api/peers.ts'
import { DEFAULT_SCOPE } from '../../core/api/scopes.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { peerWords } from '../../i18n/peers.ts'
import { scopeWords } from '../../i18n/scopes.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import type { Context } from '../stage.ts'
import { warn } from '../ui/text.ts'
import { requestAccess } from './connecting.ts'
import { confirmScope, pickScope } from './scopes.ts'
import { setBudget } from './usage.ts'

type ContactEdit = (context: Context, contact: Contact) => Promise<string>

export const revokeContact: ContactEdit = async ({ home, dialogs }, { name, pubkey }) => {
  const words = dialogWords().revoke
  await dialogs.confirm({ title: words.title(name), body: [words.consequence(name, shortKey(pubkey))] }, words.yes)
  await revoke(home, pubkey)
  return contactWords().revoked(name)
}

const assign: ContactEdit = async (context, { name, pubkey, scope: current }) => {
  const scope = await pickScope(context, name, current ?? DEFAULT_SCOPE)
  await confirmScope(context, name, scope)
  await changeContact(context.home, pubkey, { scope })
  return scopeWords().assigned(name, scope)
}

const toggleReview: ContactEdit = async ({ home }, { name, pubkey, review }) => {
  await changeContact(home, pubkey, { review: !review })
  return dialogWords().contact.reviewNow(name, !review)
}

const askPermission: ContactEdit = (context, { name }) => requestAccess(context, name, name)

const rename: ContactEdit = async ({ home, dialogs }, { name, pubkey }) => {
  const words = dialogWords().contact
  const renamed = await dialogs.type({ title: words.rename, initial: name }, (as) =>
    changeContact(home, pubkey, { as }),
  )
  return words.renamed(name, renamed.name)
}

const startTrusting: ContactEdit = async ({ home, dialogs }, { name, pubkey }) => {
  const words = dialogWords().contact
  await dialogs.confirm({ title: words.trust, body: [warn(words.trusting(name, shortKey(pubkey)))] }, words.trustYes)
  await trust(home, pubkey, name)
  return words.trusted(name)
}

const stopTrusting: ContactEdit = async ({ home, dialogs }, { name, pubkey }) => {
  const words = dialogWords().contact
  await dialogs.confirm({ title: words.untrust, body: [words.untrusting(name)] }, words.untrust.toLowerCase())
  await untrust(home, pubkey)
  return peerWords().untrusted(name)
}

const remove: ContactEdit = async ({ home, dialogs }, { name, pubkey }) => {
  const words = dialogWords().contact
  await dialogs.confirm({ title: words.removeTitle(name), body: [words.removing(name)] }, words.removeYes)
  await removeContact(home, pubkey)
  return contactWords().removed(name)
}

export const editContact: ContactEdit = async (context, contact) => {
  const words = dialogWords().contact
  const asksMe = contact.asksMe === 'approved'
  const change = await context.dialogs.choose({ title: contact.name }, [
    asksMe && { value: assign, label: words.scope },
    asksMe && { value: toggleReview, label: contact.review ? words.stopReview : words.startReview },
    asksMe && { value: setBudget, label: words.budget },
    (contact.iAsk === 'none' || contact.iAsk === 'revoked' || contact.iAsk === 'rejected') && {
      value: askPermission,
      label: words.askPermission,
    },
    { value: rename, label: words.rename },
    contact.peer ? { value: stopTrusting, label: words.untrust } : { value: startTrusting, label: words.trust },
    { value: remove, label: words.remove },
  ])
  return change(context, contact)
}

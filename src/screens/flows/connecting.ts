import { checkAddress, checkName, connect, shortKey } from '../../core/api/contacts.ts'
import { isTeamLink } from '../../core/api/teams.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { confirmScope, savedScopes } from './scopes.ts'
import { joinByLink } from './teams.ts'

/** The scope that they may read in return, if any. */
async function chooseOffer(context: Context, name: string): Promise<string | undefined> {
  const words = dialogWords().connect
  const scopes = await savedScopes(context)
  const options = [{ value: '', label: words.noOffer }, ...scopes]
  const offer =
    scopes.length > 0 && (await context.dialogs.choose({ title: words.title, body: [words.offer] }, options))
  if (offer) await confirmScope(context, name, offer)
  return offer || undefined
}

export async function requestAccess(context: Context, link: string, known?: string): Promise<string> {
  const { home, dialogs } = context
  const words = dialogWords().connect
  const { title } = words
  const { pubkey } = await checkAddress(home, link)
  const named = (name: string): Promise<string> | undefined =>
    name.trim() ? checkName(home, pubkey, { as: name }) : undefined
  const as = known ?? (await dialogs.type({ title, body: [words.name] }, named))
  const offer = await chooseOffer(context, as ?? shortKey(pubkey))
  const { name, myRequestId } = await dialogs.type({ title, body: [words.note] }, (note) =>
    connect(home, link, { note, as, offer }),
  )
  return myRequestId === null ? contactWords().alreadyApproved(name) : words.done(name, shortKey(home.keys.pubkey))
}

/** Takes a person's link or a team's. With `optional`, an empty one skips it. */
export function connectTo(context: Context, optional?: Body): Promise<string | undefined> {
  const words = dialogWords().connect
  return context.dialogs.type({ title: words.title, body: optional ?? [words.link] }, (link) => {
    if (optional && !link.trim()) return undefined
    return isTeamLink(link) ? joinByLink(context, link) : requestAccess(context, link)
  })
}

// What the owner sets: a contact's name, terms and budget, and their own about.
import { requireClaim } from '../claim.ts'
import { BridgeError } from '../errors.ts'
import { type SecretChoice, screenText } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import { oneLine } from '../text.ts'
import { saveAbout } from './about.ts'
import { findContact, saveContact } from './contacts.ts'
import { MAX_ABOUT } from './limits.ts'
import { existingScope } from './requests.ts'
import type { Contact, ContactBudget } from './types.ts'

declare module '../errors.ts' {
  interface ErrorDetails {
    about_too_long: { length: number; max: number }
    reviewed_by_team: { name: string; team: string }
  }
}

export interface ContactSettings extends Partial<ContactBudget> {
  readonly as?: string
  readonly scope?: string
  readonly review?: boolean
}

export function changeContact({ store }: Home, name: string, settings: ContactSettings): Promise<Contact> {
  const { as, review, questionsOpen, questionsDaily, tokensDaily } = settings
  return store.transaction(async (tx) => {
    const decides = [settings.scope, review, questionsOpen, questionsDaily, tokensDaily].some(
      (each) => each !== undefined,
    )
    if (decides) await requireClaim(tx)
    const contact = await findContact(tx, name)
    const isApproved = contact.asksMe === 'approved'
    if (settings.scope !== undefined && !isApproved)
      throw new BridgeError('scope_needs_approval', { name: contact.name })
    const reviewing = contact.teams.find((team) => team.review && team.scope !== null)
    if (review === false && reviewing && !isApproved && !contact.review) {
      throw new BridgeError('reviewed_by_team', { name: contact.name, team: reviewing.name })
    }
    const scope = settings.scope === undefined ? undefined : await existingScope(tx, settings.scope)
    return saveContact(tx, contact.pubkey, { as }, { scope, review, questionsOpen, questionsDaily, tokensDaily })
  })
}

export async function setAbout(
  home: Home,
  typed: string,
  choice?: SecretChoice,
): Promise<{ about: string; told: string[] }> {
  const about = await screenText(oneLine(typed), 'about', choice)
  if (about.length > MAX_ABOUT) throw new BridgeError('about_too_long', { length: about.length, max: MAX_ABOUT })
  return home.store.transaction(async (tx) => {
    await requireClaim(tx)
    const contacts = await saveAbout(tx, home, about)
    return { about, told: contacts.map(({ pubkey }) => pubkey) }
  })
}

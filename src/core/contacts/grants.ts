// Who may read what. A grant comes from my own approval or from a team, and ending one leaves the other.
import { DEFAULT_SCOPE } from '../scopes/scopes.ts'
import type { Reader } from '../store/store.ts'
import { fold } from '../text.ts'
import type { Contact } from './types.ts'

export interface Grant {
  /** The id of the team that it comes from, or null for my own approval. */
  readonly team: string | null
  readonly generation: number
  readonly scope: string
  readonly review: boolean
}

/** All that this contact holds. The first is the one that a question by name uses. */
export function grantsOf(contact: Contact): Grant[] {
  const grants: Grant[] = []
  if (contact.asksMe === 'approved')
    grants.push({
      team: null,
      generation: contact.generation,
      scope: contact.scope ?? DEFAULT_SCOPE,
      review: contact.review,
    })
  for (const { id, generation, scope, review } of contact.barred ? [] : contact.teams) {
    if (scope !== null) grants.push({ team: id, generation, scope, review: review || contact.review })
  }
  return grants
}

/** Whether they hold anything that revoking would end: a grant, or the offer of one. */
export function isRevocable(contact: Contact): boolean {
  return grantsOf(contact).length > 0 || contact.offer !== null
}

/** The scope that their questions by name read, if they may ask. */
export function scopeNameOf(contact: Contact): string | null {
  return grantsOf(contact)[0]?.scope ?? null
}

/** Only their approval ends a revocation, so it still stands while I request again, and if they reject that. */
export function hasRevokedMe({ iAsk, theirGeneration }: Contact): boolean {
  return iAsk === 'revoked' || (iAsk !== 'approved' && theirGeneration > 0)
}

/** Whether a team lets me ask them. Their own revocation beats it. */
export function answersTeammates(contact: Contact): boolean {
  return !hasRevokedMe(contact) && !contact.removed && contact.teams.some(({ answers }) => answers)
}

/** The contact as the owner thinks of them: with the permissions that teams give, too. */
export function withGrants(contact: Contact): Contact {
  const [grant] = grantsOf(contact)
  const asksMe = grant && ({ asksMe: 'approved', scope: grant.scope, review: grant.review } as const)
  return { ...contact, ...asksMe, iAsk: answersTeammates(contact) ? 'approved' : contact.iAsk }
}

/** Who gains whatever is added to this scope, by my names for them. An offer that is still open counts. */
export async function readersOf(db: Reader, scope: string): Promise<{ contacts: string[]; teams: string[] }> {
  type Row = { name: string; scope: string | null }
  const [contacts, teams] = await Promise.all([
    db.all<Row>(
      `SELECT name, coalesce(offer ->> 'scope', scope, ?) AS scope FROM contacts
       WHERE name_key IS NOT NULL AND (asks_me = 'approved' OR offer IS NOT NULL) ORDER BY name_key`,
      DEFAULT_SCOPE,
    ),
    db.all<Row>("SELECT name, scope FROM teams WHERE state IN ('pending', 'member') ORDER BY seq"),
  ])
  const names = (rows: Row[]): string[] =>
    rows.filter((row) => row.scope !== null && fold(row.scope) === fold(scope)).map(({ name }) => name)
  return { contacts: names(contacts), teams: names(teams) }
}

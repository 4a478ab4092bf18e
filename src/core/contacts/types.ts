import type { Capability } from './accepts.ts'
import type { Permission } from './permissions.ts'

/** A team that a contact and I are both in. */
export interface SharedTeam {
  readonly id: string
  /** My name for the team. */
  readonly name: string
  /** Of the roster that I have. */
  readonly version: number
  /** Of their membership, and of mine. */
  readonly generation: number
  readonly myGeneration: number
  /** What the team gets from me. Null is nothing, never the default scope. */
  readonly scope: string | null
  readonly review: boolean
  /** They give the team a scope. */
  readonly answers: boolean
}

/** Null leaves a limit to the setting of the same name. */
export interface ContactBudget {
  readonly questionsOpen: number | null
  readonly questionsDaily: number | null
  readonly tokensDaily: number | null
}

/** What I offered with my request. It opens nothing until they take it up. */
export interface PermissionOffer {
  readonly scope: string
  readonly generation: number
}

export interface Contact extends ContactBudget {
  readonly pubkey: string
  /** My name for them. */
  readonly name: string
  /** A removed contact is kept out of sight, for their generation, their terms and their tickets. */
  readonly removed: boolean
  /** I revoked or removed them, so no team gives them anything. Only my own approval lifts it. */
  readonly barred: boolean
  readonly relays: readonly string[]
  /** The date of the rumor that last changed `relays`. */
  readonly relaysAt: number
  /** Addresses that the owner gave for them, exempt from the address guard. */
  readonly trustedRelays: readonly string[]
  readonly accepts: readonly Capability[]
  /** What they say that they can be asked about. */
  readonly about: string
  readonly aboutAt: number
  readonly peer: boolean
  /** In the order in which I joined them. */
  readonly teams: readonly SharedTeam[]
  /** By my own approval. `withGrants` adds what teams give. */
  readonly asksMe: Permission
  /** Of their permission to ask me. */
  readonly generation: number
  readonly theirRequestId: string | null
  readonly theirRequestAt: number
  readonly scope: string | null
  readonly review: boolean
  readonly offer: PermissionOffer | null
  /** By their own approval. */
  readonly iAsk: Permission
  /** The highest seen, of my permission to ask them. */
  readonly theirGeneration: number
  readonly myRequestId: string | null
}

export type ContactChanges = Partial<Omit<Contact, 'pubkey' | 'name' | 'removed' | 'teams'>>

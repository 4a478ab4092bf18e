// Contacts, requests, and the permission to ask.
import type { ConnectOptions } from '../contacts/connect.ts'
import type { Contact, Naming } from '../contacts/contacts.ts'
import * as contacts from '../contacts/contacts.ts'
import type { Profile } from '../contacts/profile.ts'
import type { Request as ContactRequest } from '../contacts/requests.ts'
import * as requests from '../contacts/requests.ts'
import { type OutboxKey, type Progress, progressOf } from '../courier/outbox.ts'
import type { Home } from '../home.ts'

export { type Contact, type ContactView, shortKey, viewContact } from '../contacts/contacts.ts'
export type { Permission } from '../contacts/permissions.ts'
export { approve, decisionKey, reject, type Terms } from '../contacts/requests.ts'
export type { ConnectOptions, ContactRequest, Profile }

export function listContacts({ store }: Home): Promise<Contact[]> {
  return contacts.listContacts(store)
}

/** By name, or by the start of their key. */
export function findContact({ store }: Home, name: string): Promise<Contact> {
  return contacts.findContact(store, name)
}

/** By their whole key. It finds removed contacts too. */
export function getContact({ store }: Home, pubkey: string): Promise<Contact | undefined> {
  return contacts.getContact(store, pubkey)
}

/** The name that this key would get. It throws if `as` is taken. */
export function checkName({ store }: Home, pubkey: string, naming: Naming): Promise<string> {
  return contacts.chooseName(store, pubkey, naming)
}

export interface ContactSettings {
  readonly as?: string
  readonly scope?: string
  readonly review?: boolean
}

export function changeContact({ store }: Home, name: string, { as, ...changes }: ContactSettings): Promise<Contact> {
  return store.transaction(async (tx) => {
    const { pubkey } = await contacts.findContact(tx, name)
    return contacts.saveContact(tx, pubkey, { as }, { scope: changes.scope, review: changes.review })
  })
}

/** Oldest first. */
export function listRequests({ store }: Home): Promise<ContactRequest[]> {
  return requests.listRequests(store)
}

export async function checkAddress(home: Home, link: string): Promise<{ pubkey: string; relays: string[] }> {
  return (await import('../contacts/connect.ts')).checkAddress(home, link)
}

export async function connect(home: Home, link: string, options?: ConnectOptions): Promise<Contact> {
  return (await import('../contacts/connect.ts')).connect(home, link, options)
}

/** The outbox row of my request to them. */
export const requestKey = (recipient: string): OutboxKey => ({ topic: 'request', subject: '', recipient })

/** The outbox row that tells them my relays. */
export const relaysKey = (recipient: string): OutboxKey => ({ topic: 'relays', subject: '', recipient })

export function requestProgress({ store }: Home, pubkey: string): Promise<Progress | undefined> {
  return progressOf(store, requestKey(pubkey))
}

export async function revoke(home: Home, name: string): Promise<Contact> {
  return (await import('../tickets/revoke.ts')).revoke(home, name)
}

export async function removeContact(home: Home, name: string): Promise<Contact> {
  return (await import('../tickets/revoke.ts')).removeContact(home, name)
}

export async function whoami(home: Home): Promise<Profile> {
  return (await import('../contacts/profile.ts')).whoami(home)
}

/** Creates the identity if there is none. Gives the contacts whom a change of relays concerns. */
export async function setUp(home: Home, choices: { name?: string; relays?: readonly string[] }): Promise<Contact[]> {
  return (await import('../contacts/profile.ts')).setUp(home, choices)
}

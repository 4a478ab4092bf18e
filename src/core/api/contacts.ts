// Contacts, requests, and the permission to ask. The contacts given here include what teams grant.
import { requireClaim } from '../claim.ts'
import { myAbout } from '../contacts/about.ts'
import type { ConnectOptions } from '../contacts/connect.ts'
import type { Naming } from '../contacts/contacts.ts'
import * as contacts from '../contacts/contacts.ts'
import { withGrants } from '../contacts/grants.ts'
import { requestKey } from '../contacts/keys.ts'
import type { Profile } from '../contacts/profile.ts'
import type { ContactRequest } from '../contacts/request-list.ts'
import * as requests from '../contacts/request-list.ts'
import type { ContactSettings } from '../contacts/settings.ts'
import type { Contact } from '../contacts/types.ts'
import { type DeliveryProgress, progressOf } from '../courier/outbox.ts'
import type { SecretChoice } from '../fence/mask/outgoing.ts'
import type { Home } from '../home.ts'
import type { ApprovedRequest, DecisionOptions, RejectedRequest } from './requests.ts'

export { takes } from '../contacts/accepts.ts'
export { shortKey, viewContact } from '../contacts/contacts.ts'
export { aboutKey, decisionKey, relaysKey, requestKey } from '../contacts/keys.ts'
export { parseBudget } from '../contacts/limits.ts'
export type { Terms } from '../contacts/requests.ts'
export type { ApprovedRequest, ConnectOptions, Contact, ContactRequest, DecisionOptions, Profile }

export async function listContacts({ store }: Home): Promise<Contact[]> {
  return (await contacts.listContacts(store)).map(withGrants)
}

/** By name, or by the start of their key. */
export async function findContact({ store }: Home, name: string): Promise<Contact> {
  return withGrants(await contacts.findContact(store, name))
}

/** By their whole key. It finds removed contacts too. */
export async function getContact({ store }: Home, pubkey: string): Promise<Contact | undefined> {
  const contact = await contacts.getContact(store, pubkey)
  return contact && withGrants(contact)
}

/** The name that this key would get. It throws if `as` is taken. */
export function checkName({ store }: Home, pubkey: string, naming: Naming): Promise<string> {
  return contacts.chooseName(store, pubkey, naming)
}

export async function changeContact(home: Home, name: string, settings: ContactSettings): Promise<Contact> {
  return withGrants(await (await import('../contacts/settings.ts')).changeContact(home, name, settings))
}

/** Oldest first. */
export async function listRequests({ store }: Home): Promise<ContactRequest[]> {
  await requireClaim(store)
  return requests.listRequests(store)
}

/** Approves all of them or, if one cannot be, none. */
export async function approveAll(
  home: Home,
  ids: readonly string[],
  options?: DecisionOptions,
): Promise<ApprovedRequest[]> {
  return (await import('./requests.ts')).approveAll(home, ids, options)
}

export async function rejectAll(
  home: Home,
  ids: readonly string[],
  options?: DecisionOptions,
): Promise<RejectedRequest[]> {
  return (await import('./requests.ts')).rejectAll(home, ids, options)
}

export async function approve(home: Home, id: string, options?: DecisionOptions): Promise<Contact> {
  const [approved] = await approveAll(home, [id], options)
  return (approved as ApprovedRequest).contact
}

export async function reject(home: Home, id: string, options?: DecisionOptions): Promise<ContactRequest> {
  const [rejected] = await rejectAll(home, [id], options)
  return (rejected as RejectedRequest).request
}

export async function checkAddress(home: Home, linkOrName: string): Promise<{ pubkey: string; relays: string[] }> {
  return (await import('../contacts/connect.ts')).checkAddress(home, linkOrName)
}

/** A request is on its way if the contact that this gives has a `myRequestId`. */
export async function connect(home: Home, linkOrName: string, options?: ConnectOptions): Promise<Contact> {
  return withGrants(await (await import('../contacts/connect.ts')).connect(home, linkOrName, options))
}

export function requestProgress({ store }: Home, pubkey: string): Promise<DeliveryProgress | undefined> {
  return progressOf(store, requestKey(pubkey))
}

export async function revoke(home: Home, name: string): Promise<Contact> {
  return (await import('../tickets/revoke.ts')).revoke(home, name)
}

export async function removeContact(home: Home, name: string): Promise<Contact> {
  return (await import('../pairing/removal.ts')).removeContact(home, name)
}

export async function whoami(home: Home): Promise<Profile> {
  return (await import('../contacts/profile.ts')).whoami(home)
}

/** Creates the identity if there is none. Gives the contacts whom a change of relays concerns. */
export async function setUp(home: Home, choices: { name?: string; relays?: readonly string[] }): Promise<Contact[]> {
  return (await import('../contacts/profile.ts')).setUp(home, choices)
}

export async function readAbout({ store }: Home): Promise<string> {
  return (await myAbout.read(store)).text
}

/** An empty text clears it. Gives it as it was saved, and the keys of all who may be told. */
export async function setAbout(
  home: Home,
  text: string,
  choice?: SecretChoice,
): Promise<{ about: string; told: string[] }> {
  return (await import('../contacts/settings.ts')).setAbout(home, text, choice)
}

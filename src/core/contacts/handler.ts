import { claimed } from '../claim.ts'
import type { Handler, Incoming } from '../courier/handler.ts'
import { acknowledge } from '../courier/notices.ts'
import { enqueue, withdraw } from '../courier/outbox.ts'
import { numberIn } from '../crypto/event.ts'
import { REQUEST_BITS } from '../crypto/work.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { SECOND } from '../time.ts'
import { greet, greetAfterUpgrade, receiveAbout, tellAbout } from './about.ts'
import { acceptsIn, takes } from './accepts.ts'
import { type Contact, getContact, noteAccepts, relaysAsOf, updateContact } from './contacts.ts'
import { believable } from './dates.ts'
import { relaysKey, requestKey } from './keys.ts'
import { closeRequest, receiveApproval, receiveRevocation } from './my-requests.ts'
import { announcedAt } from './profile.ts'
import { forgetOldRequests } from './request-list.ts'
import { grantOffer, receiveRequest } from './requests.ts'
import { readPermission, readProfile } from './schemas.ts'
import { extensionRumor } from './wire.ts'

export function contactsHandler(home: Home): Handler {
  return {
    receive: async (tx, incoming) =>
      (await receivePermission(tx, home, incoming)) || receiveProfile(tx, home, incoming),
    async expired(tx, { topic, recipient }) {
      const contact = topic === requestKey(recipient).topic && (await getContact(tx, recipient))
      if (contact) await closeRequest(tx, contact, 'expiry')
    },
    async tidy(tx, now) {
      await forgetOldRequests(tx, now)
      await greetAfterUpgrade(tx, home)
    },
  }
}

/** The sender as a contact, noting what their program accepts. */
export function senderOf(tx: Transaction, { sender, rumor }: Incoming): Promise<Contact | undefined> {
  return noteAccepts(tx, sender, acceptsIn(rumor))
}

async function receivePermission(tx: Transaction, home: Home, incoming: Incoming): Promise<boolean> {
  const { sender, rumor, work } = incoming
  const message = readPermission(rumor)
  if (!message) return false
  const writtenAt = believable(rumor.created_at * SECOND)
  if (message.type === 'connect_request') {
    const fit = work >= REQUEST_BITS && message.relays.length > 0 && sender !== home.keys.pubkey
    const tagged = { accepts: acceptsIn(rumor), offer: numberIn(rumor, 'offer'), seen: numberIn(rumor, 'seen') }
    const request = { ...message, ...tagged, pubkey: sender, writtenAt }
    return fit && (await claimed.read(tx)) && receiveRequest(tx, home, request)
  }
  const contact = await senderOf(tx, incoming)
  if (!contact) return false
  if (message.type === 'connect_approved') {
    if (contact.offer && contact.offer.generation === numberIn(rumor, 'ask-back')) await grantOffer(tx, contact)
    const standing = rumor.tags.some(([name]) => name === 'standing')
    if (await receiveApproval(tx, contact, { ...message, standing }, writtenAt))
      await tellAbout(tx, home, (await getContact(tx, sender)) as Contact)
  } else if (message.type === 'connect_revoked') await receiveRevocation(tx, contact, message.generation)
  else if (message.requestId === contact.myRequestId) await closeRequest(tx, contact, 'rejection')
  return true
}

async function receiveProfile(tx: Transaction, home: Home, incoming: Incoming): Promise<boolean> {
  const { sender } = incoming
  const message = readProfile(incoming.rumor)
  const before = message && (await getContact(tx, sender))
  if (!message || !before || before.removed) return false
  const contact = (await senderOf(tx, incoming)) as Contact
  // An acknowledgement ends the repeats, so it is left to the home that speaks for this identity.
  const replies = await claimed.read(tx)

  if (message.type === 'relays_ack') {
    if (message.at === (await announcedAt.read(tx))) await withdraw(tx, relaysKey(sender))
  } else if (message.type === 'relays') {
    await updateContact(tx, sender, relaysAsOf(contact, message.relays, message.at))
    const rumor = extensionRumor(home.keys, { type: 'relays_ack', at: message.at })
    if (replies) await enqueue(tx, { topic: 'relays_ack', subject: '', recipient: sender, rumor, policy: 'once' })
  } else if (message.type === 'about') {
    await receiveAbout(tx, contact, message)
    if (replies) await acknowledge(tx, home.keys, incoming)
  } else if (!takes(before, 'about') && takes(contact, 'about')) {
    // They have just upgraded, so their old program ignored my own greeting.
    await greet(tx, home, sender)
    await tellAbout(tx, home, contact)
  }
  return true
}

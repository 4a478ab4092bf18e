// agent-wormhole's offer of a file, which then travels by magic-wormhole.

import { acceptsIn } from '../../contacts/accepts.ts'
import { getContact } from '../../contacts/contacts.ts'
import { extensionRumor } from '../../contacts/wire.ts'
import type { Incoming } from '../../courier/handler.ts'
import { acknowledge } from '../../courier/notices.ts'
import { enqueue } from '../../courier/outbox.ts'
import type { Rumor } from '../../crypto/event.ts'
import type { Home } from '../../home.ts'
import type { Reader, Transaction } from '../../store/store.ts'
import { parseJson } from '../../text.ts'
import { logRumor, type MessageSource } from '../arrivals.ts'
import type { StoredFile } from '../messages.ts'
import { safeName } from './names.ts'
import { isBehindProxy } from './servers.ts'

const PREFIX = '__agent-wormhole-file-offer__:'
/** In seconds. */
export const OFFER_LIFETIME = 300
const MAX_WAITING = 20

export interface Offer {
  readonly name: string
  readonly size: number
  readonly sha256: string
  readonly code: string
}

export function offerText({ name, size, sha256, code }: Offer): string {
  return (
    PREFIX + JSON.stringify({ type: 'file-offer', name, size, sha256, wormhole_code: code, expires_in: OFFER_LIFETIME })
  )
}

/** The code becomes an argument, so it must be nothing but a code. */
export function readOffer({ content }: Rumor): Offer | undefined {
  if (!content.startsWith(PREFIX)) return undefined
  const {
    type,
    name,
    size,
    sha256,
    wormhole_code: code,
  } = (parseJson(content.slice(PREFIX.length)) ?? {}) as Record<string, unknown>
  if (type !== 'file-offer' || typeof name !== 'string' || typeof sha256 !== 'string' || typeof code !== 'string')
    return undefined
  const sound = Number.isSafeInteger(size) && (size as number) >= 0 && /^\d{1,10}(-[a-z0-9]{1,40}){1,16}$/i.test(code)
  return sound ? { name: safeName(name), size: size as number, sha256: sha256.toLowerCase(), code } : undefined
}

/** Keeps it for whoever fetches files. False if it is no offer. */
export async function receiveOffer(tx: Transaction, source: MessageSource, rumor: Rumor): Promise<boolean> {
  const offer = readOffer(rumor)
  if (!offer) return false
  const { name, size } = offer
  const waiting = await tx.all<{ id: string }>('SELECT id FROM offers WHERE pubkey = ?', source.sender)
  if (waiting.some(({ id }) => id === rumor.id)) return true
  // Refused here and now, so that no other process, which may lack the proxy's variable, fetches it.
  const problem = (await isBehindProxy(source.home)) ? 'proxy' : waiting.length >= MAX_WAITING && 'no_room'
  if (problem) await logOffered(tx, source, rumor, { name, size, path: null, problem })
  else {
    const values = [rumor.id, source.channel.id, source.sender, name, size, JSON.stringify(rumor)]
    await tx.run('INSERT INTO offers VALUES (?, ?, ?, ?, ?, 0, ?)', ...values)
  }
  return true
}

/** Logs the file or why it did not come, and tells a sender whose program takes that news. */
export async function logOffered(
  tx: Transaction,
  source: MessageSource,
  offer: Rumor,
  file: StoredFile,
): Promise<void> {
  const kept = file.path !== null
  await logRumor(tx, source, offer, { body: '', files: [file], refused: !kept })
  if (!acceptsIn(offer).includes('receipts')) return
  const rumor = extensionRumor(source.home.keys, { type: 'fetched', id: offer.id, kept })
  await enqueue(tx, { topic: 'fetched', subject: offer.id, recipient: source.sender, rumor, policy: 'notice' })
}

/** What became of a file that I offered. The news may come before the file is in my log, so `uploads` keeps it too. */
export async function receiveFetched(
  tx: Transaction,
  home: Home,
  incoming: Incoming,
  { id, kept }: { readonly id: string; readonly kept: boolean },
): Promise<boolean> {
  const { sender } = incoming
  if (!(await getContact(tx, sender))?.peer) return false
  await tx.run('UPDATE uploads SET kept = ? WHERE id = ? AND pubkey = ?', kept, id, sender)
  await tx.run(
    `UPDATE messages SET state = ? WHERE id = ? AND state = 'sent' AND id NOT IN (SELECT id FROM parcels)
     AND channel = (SELECT id FROM channels WHERE peer = ?)`,
    ...[kept ? 'delivered' : 'lost', id, sender],
  )
  return acknowledge(tx, home.keys, incoming)
}

/** Undefined until the recipient has said. */
export async function wasKept(db: Reader, id: string): Promise<boolean | undefined> {
  const row = await db.get<{ kept: number }>('SELECT kept FROM uploads WHERE id = ? AND kept IS NOT NULL', id)
  return row && Boolean(row.kept)
}

// A second implementation of docs/protocol.md on plain nostr-tools, with nothing from src/. It is as strict as the page
// says AgentBridge 0.4 is: exact fields, 16 bits of work on everything, and no use of rumor tags.
import { hash, randomInt } from 'node:crypto'
import { once } from 'node:events'
import { setImmediate as yieldTurn } from 'node:timers/promises'
import { getPow } from 'nostr-tools/nip13'
import { decode, nprofileEncode, type ProfilePointer } from 'nostr-tools/nip19'
import { makeAuthEvent } from 'nostr-tools/nip42'
import { decrypt, encrypt, getConversationKey } from 'nostr-tools/nip44'
import {
  type Event,
  finalizeEvent,
  generateSecretKey,
  getEventHash,
  getPublicKey,
  serializeEvent,
  verifyEvent,
} from 'nostr-tools/pure'
import { WebSocket } from 'ws'
import * as z from 'zod'
import { closedAtEnd } from './cleanup.ts'

const DAY = 86_400
const now = () => Math.floor(Date.now() / 1000)
const backdated = () => now() - randomInt(2 * DAY)

const text = (units: number) =>
  z
    .string()
    .max(units)
    .refine((value) => Buffer.byteLength(value) <= 16_384)
const filled = (units: number) => text(units).refine((value) => value.trim() !== '')
const [id, generation, relays] = [z.uuid(), z.int().positive(), z.array(z.string().max(200)).min(1).max(5)]
const type = (name: string, fields: object) => z.strictObject({ v: z.literal(1), type: z.literal(name), ...fields })
export const Message = z.discriminatedUnion('type', [
  type('connect_request', { requestId: id, name: text(80), note: text(500), relays }),
  type('connect_approved', { requestId: id, generation, name: text(80), relays }),
  type('connect_rejected', { requestId: id }),
  type('connect_revoked', { generation }),
  type('question', { questionId: id, generation, text: filled(4000) }),
  type('receipt', { questionId: id }),
  type('answer', {
    questionId: id,
    text: text(8000),
    source: filled(500),
    confidence: z.enum(['seguro', 'creo', 'no_se']),
  }),
  type('rejected', { questionId: id, reason: z.enum(['expired', 'limit', 'unanswered', 'stale_generation']) }),
])
const Rumor = z.strictObject({
  id: z.string(),
  pubkey: z.string(),
  created_at: z.int(),
  kind: z.literal(8059),
  tags: z.array(z.array(z.string())),
  content: z.string(),
})

export const keyIn = (link: string) => (decode(link.replace(/^agentbridge:/, '')).data as ProfilePointer).pubkey

export function withId<Fields extends Parameters<typeof getEventHash>[0]>(fields: Fields) {
  return { ...fields, id: getEventHash(fields) }
}

export function sealOf(rumor: unknown, secretKey: Uint8Array, to: string, tags: string[][] = []) {
  const content = encrypt(JSON.stringify(rumor), getConversationKey(secretKey, to))
  return finalizeEvent({ kind: 13, created_at: backdated(), tags, content }, secretKey)
}

export async function wrapOf(seal: unknown, to: string, bits = 0) {
  const secretKey = generateSecretKey()
  const content = encrypt(JSON.stringify(seal), getConversationKey(secretKey, to))
  const tags = [
    ['p', to],
    ['expiration', String(now() + 7 * DAY + randomInt(2 * DAY))],
  ]
  const wrap = { kind: 1059, pubkey: getPublicKey(secretKey), created_at: backdated(), tags, content }
  if (bits === 0) return finalizeEvent(wrap, secretKey)
  const withNonce = (nonce: number) => ({ ...wrap, tags: [...tags, ['nonce', String(nonce), String(bits)]] })
  const bytes = Buffer.from(serializeEvent(withNonce(1e12)))
  const place = bytes.indexOf(`"nonce","`) + 9
  for (let nonce = 1e12; ; nonce++) {
    bytes.write(String(nonce), place, 'latin1')
    const digest = hash('sha256', bytes)
    if (digest.startsWith('0000') && getPow(digest) >= bits) return finalizeEvent(withNonce(nonce), secretKey)
    if (nonce % 10_000 === 0) await yieldTurn()
  }
}

/** Throws the name of the first rule that the wrap breaks. */
function unwrap(wrap: Event, secretKey: Uint8Array) {
  const demand = (rule: string, holds: unknown) => {
    if (!holds) throw new Error(rule)
  }
  const inside = ({ content, pubkey }: Event) => decrypt(content, getConversationKey(secretKey, pubkey))
  const tagged = (name: string) => wrap.tags.filter(([each]) => each === name)
  const isBackdated = ({ created_at }: Event) => created_at <= now() && created_at > now() - 2 * DAY - 600
  demand('wrap size', JSON.stringify(['EVENT', wrap]).length <= 65_536)
  demand('one recipient', tagged('p').length === 1 && tagged('p')[0][1] === getPublicKey(secretKey))
  demand('expiration', Math.abs(Number(tagged('expiration')[0]?.[1]) - now() - 8 * DAY) < DAY + 600)
  demand('wrap', wrap.kind === 1059 && isBackdated(wrap) && verifyEvent(wrap))
  const seal: Event = JSON.parse(inside(wrap))
  demand('seal', seal.kind === 13 && seal.tags.length === 0 && isBackdated(seal) && verifyEvent(seal))
  demand('single-use key', wrap.pubkey !== seal.pubkey)
  const json = inside(seal)
  const rumor = Rumor.parse(JSON.parse(json))
  demand('rumor', Buffer.byteLength(json) <= 28_672 && rumor.id === getEventHash(rumor))
  demand('author', rumor.pubkey === seal.pubkey)
  demand('date', rumor.created_at <= now() + 600)
  const message = Message.parse(JSON.parse(rumor.content))
  const work = Math.min(getPow(wrap.id), Number(tagged('nonce')[0]?.[2] ?? 0))
  demand('proof of work', work >= (message.type === 'connect_request' ? 22 : 16))
  return { ...message, from: rumor.pubkey, rumorId: rumor.id } as Record<string, string>
}

/** Signs in to a relay that challenges at once, and collects what arrives there. */
export async function strictPeer(url: string) {
  const secretKey = generateSecretKey()
  const pubkey = getPublicKey(secretKey)
  const inbox: ReturnType<typeof unwrap>[] = []
  const dropped: string[] = []
  const socket = closedAtEnd(new WebSocket(url))
  socket
    .on('error', () => {})
    .on('message', (data) => {
      const [kind, first, second, third] = JSON.parse(String(data))
      try {
        if (kind === 'EVENT') inbox.push(unwrap(second, secretKey))
        else socket.emit(kind === 'OK' ? first : kind, kind === 'OK' ? second || third : first)
      } catch (error) {
        dropped.push((error as Error).message)
      }
    })
  async function publish(event: Event, as = 'EVENT') {
    socket.send(JSON.stringify([as, event]))
    const [outcome] = await once(socket, event.id)
    if (outcome !== true) throw new Error(outcome)
  }
  const [challenge] = await once(socket, 'AUTH')
  await publish(finalizeEvent(makeAuthEvent(url, challenge), secretKey), 'AUTH')
  socket.send(JSON.stringify(['REQ', 'inbox', { kinds: [1059], '#p': [pubkey], since: now() - 9 * DAY }]))

  const rumor = (message: object, created_at = now()) =>
    withId({ pubkey, created_at, kind: 8059, tags: [], content: JSON.stringify({ v: 1, ...message }) })
  return {
    ...{ secretKey, pubkey, inbox, dropped, publish, rumor },
    link: `agentbridge:${nprofileEncode({ pubkey, relays: [url] })}`,
    got: (wanted: string, questionId?: string) =>
      inbox.filter((each) => each.type === wanted && (!questionId || each.questionId === questionId)),
    send: async (to: string, message: object, bits = 16) =>
      publish(await wrapOf(sealOf(rumor(message), secretKey, to), to, bits)),
  }
}

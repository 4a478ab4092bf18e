// NIP-01 events: https://github.com/nostr-protocol/nips/blob/master/01.md
import { hash } from 'node:crypto'
import { toSeconds } from '../time.ts'
import { HEX_32 } from './keys.ts'

export interface Draft {
  readonly kind: number
  readonly tags: string[][]
  readonly content: string
  readonly created_at?: number
}

/** An event with no signature: what a seal holds. */
export interface Rumor extends Draft {
  readonly id: string
  readonly pubkey: string
  readonly created_at: number
}

export interface SignedEvent extends Rumor {
  readonly sig: string
}

/** Its wrap is 55 KB, and the next NIP-44 padding step would pass the 64 KB that relays commonly allow. */
export const MAX_RUMOR_BYTES = 28_672

export function serialize(event: Omit<Rumor, 'id'>): string {
  return JSON.stringify([0, event.pubkey, event.created_at, event.kind, event.tags, event.content])
}

export function eventId(event: Omit<Rumor, 'id'>): string {
  return hash('sha256', serialize(event))
}

export function createRumor(pubkey: string, { kind, tags, content, created_at = toSeconds() }: Draft): Rumor {
  const fields = { pubkey, created_at, kind, tags, content }
  return { id: eventId(fields), ...fields }
}

export function fitsEnvelope(draft: Draft): boolean {
  return Buffer.byteLength(JSON.stringify(createRumor('0'.repeat(64), draft))) <= MAX_RUMOR_BYTES
}

export function tagValue({ tags }: Pick<Draft, 'tags'>, name: string): string | undefined {
  return tags.find((tag) => tag[0] === name)?.[1]
}

/** Twelve digits hold any date in seconds, and leave room to count on. */
export function wholeNumber(text = ''): number | undefined {
  return /^\d{1,12}$/.test(text) ? Number(text) : undefined
}

export function numberIn({ tags }: Pick<Draft, 'tags'>, name: string, place = 1): number | undefined {
  return wholeNumber(tags.find((tag) => tag[0] === name)?.[place])
}

const matches = (value: unknown, pattern: RegExp): boolean => typeof value === 'string' && pattern.test(value)
export const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0
const isTag = (tag: unknown): boolean => Array.isArray(tag) && tag.every((part) => typeof part === 'string')

/** Checks the shape only. */
export function isRumor(value: unknown): value is Rumor {
  const { id, pubkey, created_at, kind, tags, content } = (value ?? {}) as Record<string, unknown>
  return (
    matches(id, HEX_32) &&
    matches(pubkey, HEX_32) &&
    isCount(created_at) &&
    isCount(kind) &&
    typeof content === 'string' &&
    Array.isArray(tags) &&
    tags.every(isTag)
  )
}

/** Checks the shape only. */
export function isSignedEvent(value: unknown): value is SignedEvent {
  return isRumor(value) && matches((value as SignedEvent).sig, /^[0-9a-f]{128}$/)
}

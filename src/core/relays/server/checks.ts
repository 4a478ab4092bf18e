// What the relay says to a frame that it will not take, with NIP-01's prefixes. Clients are programs, so in English.

import { verify } from '../../crypto/curve.ts'
import { WRAP_KIND } from '../../crypto/envelope.ts'
import { isCount, type SignedEvent, tagValue } from '../../crypto/event.ts'
import { HEX_32 } from '../../crypto/keys.ts'
import { toSeconds } from '../../time.ts'
import { AUTH_KIND, type Filter, RELAY_LIST_KIND } from '../types.ts'
import { expirationOf, ownerOf } from './mailbox.ts'

const MAX_SECONDS_OFF = 15 * 60
const MAX_VALUES = 500

export function eventProblem(event: SignedEvent): string | undefined {
  if (event.kind !== WRAP_KIND && event.kind !== RELAY_LIST_KIND) return 'blocked: only kinds 1059 and 10050 are kept'
  const recipients = event.tags.filter(([name]) => name === 'p').length
  if (event.kind === WRAP_KIND && (recipients !== 1 || !HEX_32.test(ownerOf(event)))) {
    return 'invalid: a wrap names exactly one recipient'
  }
  if (event.created_at > toSeconds() + MAX_SECONDS_OFF) return 'invalid: dated in the future'
  if (expirationOf(event) <= toSeconds()) return 'invalid: already expired'
  return verify(event) ? undefined : 'invalid: wrong id or signature'
}

/** The relay tag is what stops another relay from passing our challenge on to its own clients. */
export function authProblem(
  event: SignedEvent,
  challenge: string,
  isOurs: (url: string) => boolean,
): string | undefined {
  if (event.kind !== AUTH_KIND || tagValue(event, 'challenge') !== challenge) return 'invalid: not our challenge'
  if (!isOurs(tagValue(event, 'relay') ?? '')) return 'invalid: not an address of this relay; see its --public-url'
  if (Math.abs(event.created_at - toSeconds()) > MAX_SECONDS_OFF) return 'invalid: your clock is wrong'
  return verify(event) ? undefined : 'invalid: wrong id or signature'
}

export function isFilter(value: unknown): value is Filter {
  const isText = (each: unknown): boolean => typeof each === 'string' && each.length <= 64
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false
  return Object.entries(value).every(([key, field]) => {
    if (['since', 'until', 'limit'].includes(key)) return isCount(field)
    if (!['ids', 'authors', 'kinds', '#p'].includes(key)) return false
    return Array.isArray(field) && field.length <= MAX_VALUES && field.every(key === 'kinds' ? isCount : isText)
  })
}

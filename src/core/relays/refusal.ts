import { clip, oneLine } from '../text.ts'
import type { Failure, RelayTrouble } from './types.ts'

/** Few relays keep to NIP-01's prefixes, so a refusal is known by its words. The first match counts. */
const WORDINGS: readonly (readonly [RegExp, RelayTrouble])[] = [
  [/^banned|\b(been|are|is|temporarily) banned/i, 'banned'],
  [/^rate-limited/, 'rate_limited'],
  [/auth[-_ ]?required|\bauth\b|authenticat|unauthori[sz]ed|nip-?42|^restricted/i, 'auth_refused'],
  [/rate[-_ ]?limit|too (fast|many|much(?! in the))|slow down|throttl/i, 'rate_limited'],
  [/future|too (late|new)|expired/i, 'clock'],
  [/too (old|early)|in the past|older than|created_at|creation date|timestamp/i, 'too_old'],
  [/too (large|big|long)|\bsize\b|longer than|\bbytes\b/i, 'too_large'],
]

export const WITHDRAWN: Failure = { ok: false, trouble: 'unreachable', detail: 'withdrawn' }

export function failure(trouble: RelayTrouble, detail = ''): Failure {
  return { ok: false, trouble, detail: clip(oneLine(detail.slice(0, 1000)), 200) }
}

export function refusal(words: unknown): Failure {
  const { detail } = failure('refused', typeof words === 'string' ? words : '')
  return failure(WORDINGS.find(([pattern]) => pattern.test(detail))?.[1] ?? 'refused', detail)
}

import * as z from 'zod/mini'
import { MAX_NAME } from '../config.ts'
import { reader } from '../courier/schemas.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import { MAX_RELAY_LENGTH, MAX_RELAYS, usableRelays } from '../relays/url.ts'
import { MAX_ABOUT, MAX_NOTE, withinLimit } from './limits.ts'
import { TICKET_KIND } from './wire.ts'

export const uuid = z.guid()
export const generation = z.int().check(z.positive())
export const version = z.literal(1)

export function limited(units: number): z.ZodMiniString<string> {
  return z.string().check(z.refine((text) => withinLimit(text, units)))
}

export function filled(units: number): z.ZodMiniString<string> {
  return limited(units).check(z.regex(/\S/))
}

/** One to five addresses, given back in their one spelling. */
export const relayList = z.pipe(
  z.array(z.string().check(z.maxLength(MAX_RELAY_LENGTH))).check(z.minLength(1), z.maxLength(MAX_RELAYS)),
  z.transform((texts: string[]) => usableRelays(texts)),
)

const name = limited(MAX_NAME)

export const readPermission = reader(
  TICKET_KIND,
  z.discriminatedUnion('type', [
    z.strictObject({
      v: version,
      type: z.literal('connect_request'),
      requestId: uuid,
      name,
      note: limited(MAX_NOTE),
      relays: relayList,
    }),
    z.strictObject({
      v: version,
      type: z.literal('connect_approved'),
      requestId: uuid,
      generation,
      name,
      relays: relayList,
    }),
    z.strictObject({ v: version, type: z.literal('connect_rejected'), requestId: uuid }),
    z.strictObject({ v: version, type: z.literal('connect_revoked'), generation }),
  ]),
)

export const readProfile = reader(
  EXTENSION_KIND,
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('relays'), relays: relayList, at: generation }),
    z.object({ type: z.literal('relays_ack'), at: generation }),
    z.object({ type: z.literal('hello') }),
    z.object({ type: z.literal('about'), text: limited(MAX_ABOUT), at: z.int() }),
  ]),
)
